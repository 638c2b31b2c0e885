// CG with incomplete Cholesky and BiCGStab with incomplete LU, on SpMV and a triangular solver.
#include "solvers/cusparse/generic.hpp"
#include "solvers/part.hpp"

#if SOLVERBENCH_HAS_INCOMPLETE_FACTORS
#include "solvers/cublas/vector_space.hpp"
#include "solvers/cusparse/incomplete_factors.hpp"
#endif

namespace solverbench {
namespace {

template <class T>
class Preconditioned;

#if SOLVERBENCH_HAS_INCOMPLETE_FACTORS
template <class T>
class Preconditioned final : public Solver, CublasSpace<T> {
 public:
  Preconditioned(const Operands& operands, bool is_cg, const Description& triangular)
      : Solver(operands),
        CublasSpace<T>(operands),
        is_cg_(is_cg),
        first_(triangular, factors_.first_triangle()),
        second_(triangular, factors_.second_triangle()) {
    for (void*& vector : problem_.scratch) vector = allocate<T>(in.n);
  }

  void analyze() override {
    factors_.analyze();
    for (Part* part : {&product_, &first_, &second_}) (*part)->analyze();
  }

  void factor() override {
    factors_.factor();
    for (Part* part : {&first_, &second_}) (*part)->factor();
  }

  void solve() override { outcome_ = (is_cg_ ? conjugate_gradients : bicgstab)(*this, problem_); }

  Outcome outcome() override {
    if (const auto row = factors_.outcome().singular_row) {
      outcome_.remark = fmt::format("the incomplete factors have a bad pivot at row {}", *row);
    }
    return outcome_;
  }

 private:
  void multiply(void* from, void* to) override { product_.apply(from, to); }

  void precondition(void* from, void* to) override {
    first_.apply(from, between_);
    second_.apply(between_, to);
  }

  bool is_cg_;
  IncompleteFactors<T> factors_{in, is_cg_};
  Part product_{describe_repeatable_spmv(), in}, first_, second_;
  T* between_ = allocate<T>(in.n);
  KrylovProblem problem_{
      in.b, in.x, {}, tolerance_for(in.type, in.options), in.options.max_iterations};
  Outcome outcome_;
};
#endif

Description describe_iteration(const std::string& name, bool is_cg, const Description& triangular) {
  std::set<Phase> blocking{Phase::analyze, Phase::solve};
  blocking.insert(triangular.blocking.begin(), triangular.blocking.end());
  return {.name = name,
          .routine = is_cg ? "cusparse<t>csric02" : "cusparse<t>csrilu02",
          .library = Library::cusparse,
          .family = Family::general,
          .takes = {.format = Format::csr},
          .iterative = true,
          .needs = {.full_diagonal = true, .positive_definite = is_cg},
          .algorithm = {.iteration = is_cg ? Iteration::cg : Iteration::bicgstab},
          .phases = three_phases,
          .blocking = blocking,
          .make = factory<Preconditioned, SOLVERBENCH_HAS_INCOMPLETE_FACTORS>(is_cg, triangular)};
}

}  // namespace

Catalog cusparse_preconditioned() {
  const Description spsv = describe_spsv(Format::csr);
  const Description native = describe_native_trsv();
  return {describe_iteration("cusparse_cg_csric02", true, spsv),
          describe_iteration("cusparse_bicgstab_csrilu02", false, spsv),
          describe_iteration("native_trsv_cg_csric02", true, native),
          describe_iteration("native_trsv_bicgstab_csrilu02", false, native)};
}

}  // namespace solverbench
