// Eigen's solvers, in the problem's own precision.
#include "reference/methods.hpp"
#include "solvers/cpu/csr_operand.hpp"
#include "solvers/cpu/threaded_solver.hpp"

namespace solverbench {
namespace {

enum class Kind { sparse_lu, ldlt, triangular, cg, bicgstab };
constexpr auto names(Kind) {
  return std::array{"sparse_lu", "ldlt", "triangular", "cg", "bicgstab"};
}

template <class T>
class EigenSolver final : public ThreadedSolver {
 public:
  EigenSolver(const Operands& operands, Kind kind) : ThreadedSolver(operands) {
    for (Index system = 0; system < in.batch; ++system) systems_.push_back(make(kind));
  }

  void analyze() override {
    parallel_for(in.batch, factor_cost * in.n, [&](Index s) { systems_[s]->analyze(a_[s]); });
  }

  void factor() override {
    parallel_for(in.batch, factor_cost * in.n, [&](Index s) {
      if (const auto row = systems_[s]->factor(a_[s])) report_zero_pivot(*row);
    });
  }

  void solve() override {
    if (is_singular()) return;
    for_each_tile(solve_cost, [&](Tile tile) {
      const Outcome found =
          systems_[tile.system]->solve(arrays_.b() + tile.offset, arrays_.x() + tile.offset,
                                       tile.count, in.layout.column_stride);
      if (tile.offset == 0) first_ = found;
    });
  }

  Outcome outcome() override { return is_singular() ? ThreadedSolver::outcome() : first_; }

 private:
  static constexpr Index factor_cost = 20, solve_cost = 3;

  MethodPointer<T> make(Kind kind) const {
    if (kind == Kind::sparse_lu) return make_sparse_lu<T>();
    if (kind == Kind::ldlt) return make_ldlt<T>();
    if (kind == Kind::triangular) return make_substitution<T>(in.options);
    return (kind == Kind::cg ? make_cg<T> : make_bicgstab<T>)(tolerance_for(in.type, in.options),
                                                              in.options.max_iterations);
  }

  Arrays<T> arrays_{in};
  CsrOperand<T> a_{in};
  std::vector<MethodPointer<T>> systems_;
  Outcome first_;  // Only an iteration has anything to say, and it has one column.
};

Description describe_eigen(Kind kind, const char* routine, Family family, Needs needs = {}) {
  const bool iterative = kind == Kind::cg || kind == Kind::bicgstab;
  return {.name = "eigen_" + std::string(name_of(kind)),
          .routine = routine,
          .example = "examples/calls/eigen.cpp",
          .library = Library::eigen,
          .family = family,
          .device = Processor::cpu,
          .takes = {.format = Format::csr, .many_rhs = !iterative},
          .pivots = !iterative && !needs.dominant,
          .iterative = iterative,
          .needs = needs,
          .phases = {Phase::factor, Phase::solve},
          .make = factory<EigenSolver>(kind)};
}

Description direct(Description solver, Factorization factorization, Ordering ordering) {
  // The factors take about 450 bytes a row, even of a tridiagonal matrix.
  solver.limits = {.max_unknowns = Index{1} << 20,
                   .fill_in = FillInLimit{factorization, ordering, Index{1} << 30}};
  solver.algorithm = {factorization, ordering};
  solver.phases = three_phases;
  return solver;
}

Description iterating(Description solver, Iteration iteration) {
  solver.algorithm.iteration = iteration;
  return solver;
}

Description sparse_lu(Family family) {
  Description solver = direct(describe_eigen(Kind::sparse_lu, "SparseLU", family),
                              Factorization::lu, Ordering::by_columns);
  solver.takes.layout = Layout::strided;
  if (has_fixed_width(family)) solver.takes.corners = Corners::too;
  solver.reports_zero_column = true;
  return solver;
}

KnownFault overflowing_complex_pivot() {
  return {"it squares a complex pivot to divide by it, and the square leaves the range of the type",
          {"eigen", {3, 0}, {4, 0}},
          [](const ProblemKey& key, const Traits& traits) {
            return has_imaginary_part(key.type) && traits.extreme_scale;
          },
          [](const ProblemKey&, const Verdict& verdict) {
            return verdict.symptom == Symptom::large_residual ||
                   verdict.symptom == Symptom::non_finite;
          }};
}

}  // namespace

Catalog cpu_eigen() {
  constexpr Family general = Family::general;
  Description ldlt = direct(
      describe_eigen(Kind::ldlt, "SimplicialLDLT", general, {.dominant = true, .hermitian = true}),
      Factorization::ldlt, Ordering::minimum_degree);
  ldlt.faults = {overflowing_complex_pivot()};
  return {
      sparse_lu(Family::gtsv),
      sparse_lu(Family::gpsv),
      sparse_lu(Family::gbsv),
      sparse_lu(general),
      ldlt,
      iterating(describe_eigen(Kind::cg, "ConjugateGradient", general, {.positive_definite = true}),
                Iteration::cg),
      iterating(describe_eigen(Kind::bicgstab, "BiCGSTAB", general), Iteration::bicgstab),
      describe_eigen(Kind::triangular, "triangularView", Family::trsv, {.full_diagonal = true})};
}

}  // namespace solverbench
