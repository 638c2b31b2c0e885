// PETSc's KSP, in one process, with whatever options it is given.
#include "solvers/module.hpp"

#include <fmt/ranges.h>

#include <utility>

#include "core/text.hpp"
#include "solvers/petsc/library.hpp"

namespace solverbench::petsc {
namespace {

void require_packages_for(const std::string& options) {
  constexpr std::array<std::array<const char*, 2>, 3> packages{
      {{"cusparse", "cuda"}, {"hypre", "hypre"}, {"mumps", "mumps"}}};
  for (const auto& [word, package] : packages) {
    PetscBool has = PETSC_FALSE;
    check(PetscHasExternalPackage(package, &has));
    if (has == PETSC_TRUE || options.find(word) == std::string::npos) continue;
    throw CaseStopped(
        Status::skipped,
        fmt::format(
            "this PETSc was configured without {}; docs/install.md says how to get one with it",
            package));
  }
}

class Ksp final : public Solver {
 public:
  /// A program that uses PETSc already has a Mat, so its pattern is assembled outside the timing.
  Ksp(const Operands& operands, const ModuleRequest& request)
      : Solver(operands),
        copy_(request.copy),
        has_tolerance_(request.variant.find("-ksp_rtol") != std::string::npos) {
    start();
    require_packages_for(request.variant);
    if (request.device == Processor::gpu) end_before_destructors();
    check(PetscOptionsCreate(options_.out()));
    check_options(PetscOptionsInsertString(options_, request.variant.c_str()));
    const UsingOptions own(options_);
    const auto n = static_cast<PetscInt>(in.n);
    const std::vector<PetscInt> starts = on_host(in.matrix.row_start, in.n + 1);
    std::vector<PetscInt> columns = on_host(in.matrix.column, in.matrix.entries);
    std::vector<PetscInt> rows;
    for (PetscInt row = 0; row < n; ++row) rows.resize(starts[row + 1], row);
    check(MatCreate(PETSC_COMM_SELF, a_.out()));
    check(MatSetSizes(a_, n, n, n, n));
    check_options(MatSetFromOptions(a_));
    check(MatSetPreallocationCOO(a_, in.matrix.entries, rows.data(), columns.data()));
    check(MatCreateVecs(a_, x_.out(), b_.out()));
    check(VecSet(b_, 1));
    const bool is_singular = has_constant_null_space(starts);
    if (has_tolerance_ && is_singular) tell_of_constant_null_space();
    is_definite_ = in.is_definite && !is_singular;
  }

  /// PETSc leaves the symbolic work to a new KSP's first set-up, and the timer counts it here.
  void analyze() override {
    const UsingOptions own(options_);
    check(KSPCreate(PETSC_COMM_SELF, ksp_.out()));
    check(KSPSetOperators(ksp_, a_, a_));
    is_configured_ = false;
  }

  void factor() override {
    const UsingOptions own(options_);
    check(MatSetValuesCOO(a_, Arrays<double>(in).values(), INSERT_VALUES));
    if (is_definite_) check(MatSetOption(a_, MAT_SPD, PETSC_TRUE));
    // After the values, since some defaults depend on what the matrix is.
    if (!std::exchange(is_configured_, true)) check_options(KSPSetFromOptions(ksp_));
    check(KSPSetUp(ksp_));
    check(KSPSetUpOnBlocks(ksp_));
    // Some preconditioners leave part of their set-up to their first use.
    if (failure() == PC_NOERROR) check(PCApply(preconditioner(), b_, x_));
  }

  void solve() override {
    const UsingOptions own(options_);
    PetscScalar* b = nullptr;
    check(VecGetArrayWriteAndMemType(b_, &b, nullptr));
    copy_(b, in.b, in.n * Index{sizeof *b});
    check(VecRestoreArrayWriteAndMemType(b_, &b));
    check(VecSet(x_, 0));  // The options may make it the first guess.
    check(KSPSolve(ksp_, b_, x_));
    const PetscScalar* x = nullptr;
    check(VecGetArrayReadAndMemType(x_, &x, nullptr));
    copy_(in.x, x, in.n * Index{sizeof *x});
    check(VecRestoreArrayReadAndMemType(x_, &x));
  }

  Outcome outcome() override {
    KSPConvergedReason reason{};
    PetscInt iterations = 0;
    check(KSPGetConvergedReason(ksp_, &reason));
    check(KSPGetIterationNumber(ksp_, &iterations));
    const std::string said = fmt::format("PETSc says {}", KSPConvergedReasons[reason]);
    if (!has_tolerance_ && failure() == PC_FACTOR_NUMERIC_ZEROPIVOT)
      return {.singular_row = 0, .remark = "PETSc does not say which row"};
    if (reason < 0) return {.iterations = iterations, .converged = false, .remark = said};
    // It stops on a residual that it has updated or preconditioned, or at the user's own limit.
    if (const double residual = true_residual();
        has_tolerance_ && !(residual <= tolerance_for(in.type, in.options))) {
      return {
          .iterations = iterations,
          .converged = false,
          .remark = fmt::format("{}, but the true residual is {}", said, three_digits(residual))};
    }
    return {.iterations = has_tolerance_ ? std::optional<Index>(iterations) : std::nullopt,
            .remark = unused_options()};
  }

 private:
  static void check_options(PetscErrorCode code) {
    if (code != 0) throw InputError("--petsc: " + first_message);
  }

  template <class T>
  std::vector<T> copied(const T* array, Index count) const {
    std::vector<T> on_host(count);
    copy_(on_host.data(), array, count * Index{sizeof *array});
    return on_host;
  }

  std::vector<PetscInt> on_host(const CsrIndex* indices, Index count) const {
    const std::vector<CsrIndex> narrow = copied(indices, count);
    return {narrow.begin(), narrow.end()};
  }

  bool has_constant_null_space(const std::vector<PetscInt>& starts) const {
    const std::vector<double> values = copied(Arrays<double>(in).values(), in.matrix.entries);
    for (Index row = 0; row < in.n; ++row) {
      long double sum = 0;
      long double norm = 0;
      for (Index k = starts[row]; k < starts[row + 1]; ++k) {
        sum += values[k];
        norm += std::abs(values[k]);
      }
      if (!sums_to_zero(std::abs(sum), norm, in.type)) return false;
    }
    return true;
  }

  /// As a program that solves a pure Neumann problem must, or its iterates drift.
  void tell_of_constant_null_space() {
    Object<MatNullSpace, MatNullSpaceDestroy> constants;
    check(MatNullSpaceCreate(PETSC_COMM_SELF, PETSC_TRUE, 0, nullptr, constants.out()));
    check(MatSetNullSpace(a_, constants));
  }

  PC preconditioner() const {
    PC pc = nullptr;
    check(KSPGetPC(ksp_, &pc));
    return pc;
  }

  PCFailedReason failure() const {
    PCFailedReason reason{};
    check(PCGetFailedReason(preconditioner(), &reason));
    return reason;
  }

  /// ‖b − A·x‖₂ / ‖b‖₂, which is 0 for b = 0.
  double true_residual() const {
    Object<Vec, VecDestroy> residual;
    check(VecDuplicate(b_, residual.out()));
    check(MatResidual(a_, b_, x_, residual));
    double left = 0;
    double given = 0;
    check(VecNorm(residual, NORM_2, &left));
    check(VecNorm(b_, NORM_2, &given));
    return left == 0 ? 0 : left / given;
  }

  std::string unused_options() const {
    PetscInt count = 0;
    char** names = nullptr;
    check(PetscOptionsLeftGet(options_, &count, &names, nullptr));
    std::string text =
        count == 0 ? ""
                   : fmt::format("PETSc did not use -{}", fmt::join(names, names + count, ", -"));
    check(PetscOptionsLeftRestore(options_, &count, &names, nullptr));
    return text;
  }

  decltype(ModuleRequest::copy) copy_;
  bool has_tolerance_;
  bool is_definite_ = false, is_configured_ = false;
  Object<PetscOptions, PetscOptionsDestroy> options_;
  Object<Mat, MatDestroy> a_;
  Object<Vec, VecDestroy> x_, b_;
  Object<KSP, KSPDestroy> ksp_;
};

}  // namespace
}  // namespace solverbench::petsc

solverbench::Solver* solverbench::solverbench_make(const Operands& operands,
                                                   const ModuleRequest& request) {
  return new petsc::Ksp(operands, request);
}
