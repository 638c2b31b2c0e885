// CHOLMOD, UMFPACK and KLU. They take a matrix by columns, so to them the CSR arrays are Aᵀ.
#include "solvers/module.hpp"

#include <cholmod.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <klu.h>
#include <omp.h>
#include <umfpack.h>

#include "core/errors.hpp"
#include "core/problem.hpp"
#include "solvers/cpu/threaded_solver.hpp"

namespace solverbench {
namespace {

/// In all three, a negative status is an error and a positive one a warning.
void check(auto status, auto out_of_memory, const char* call) {
  if (status == out_of_memory) throw std::bad_alloc();
  if (status < 0) throw CaseStopped(Status::error, fmt::format("{} returned {}", call, status));
}

using Held = std::unique_ptr<void, std::function<void(void*)>>;

/// With 64-bit indices, since the factors soon outgrow 32.
class SuiteSparseSolver : public ThreadedSolver {
 public:
  using ThreadedSolver::ThreadedSolver;

 protected:
  static constexpr Index solve_cost = 10;

  /// A complex value is two doubles.
  double* at(void* array, Index offset = 0) const {
    return static_cast<double*>(array) + offset * (is_real ? 1 : 2);
  }

  bool is_real = !has_imaginary_part(in.type);
  std::vector<SuiteSparse_long> starts{in.matrix.row_start, in.matrix.row_start + in.n + 1};
  std::vector<SuiteSparse_long> indices{in.matrix.column, in.matrix.column + in.matrix.entries};
  double* values = at(in.matrix.values);
};

/// CHOLMOD alternates between small OpenMP loops and the BLAS. If OpenBLAS has threads of its own,
/// each side's idle threads spin on the other's cores, which can cost a factor of a hundred.
class OpenMpGivesWay {
 public:
  OpenMpGivesWay() {
    constexpr int own_threads = 1;
    static const auto threading =
        reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "openblas_get_parallel"));
    if (threading != nullptr && threading() == own_threads) omp_set_max_active_levels(0);
  }
  OpenMpGivesWay(const OpenMpGivesWay&) = delete;
  OpenMpGivesWay& operator=(const OpenMpGivesWay&) = delete;
  ~OpenMpGivesWay() { omp_set_max_active_levels(before_); }

 private:
  int before_ = omp_get_max_active_levels();
};

class Cholmod final : public SuiteSparseSolver {
 public:
  explicit Cholmod(const Operands& operands) : SuiteSparseSolver(operands) {
    cholmod_l_start(&common_);
    common_.print = 0;
    common_.useGPU = 0;
  }

  ~Cholmod() override {
    for (cholmod_dense** dense : {&x_, &work_, &more_work_}) cholmod_l_free_dense(dense, &common_);
    cholmod_l_free_factor(&factors_, &common_);
    cholmod_l_finish(&common_);
  }

  void analyze() override {
    cholmod_l_free_factor(&factors_, &common_);
    factors_ = cholmod_l_analyze(&a_, &common_);
    check(common_.status, CHOLMOD_OUT_OF_MEMORY, "cholmod_l_analyze");
  }

  void factor() override {
    if (!is_real) {  // The transpose of a Hermitian matrix is its conjugate.
      const Complex* given = Arrays<Complex>(in).values();
      conjugated_.resize(in.matrix.entries);
      std::transform(given, given + in.matrix.entries, conjugated_.begin(), conjugate<Complex>);
      a_.x = conjugated_.data();
    }
    const OpenMpGivesWay to_the_blas;
    cholmod_l_factorize(&a_, factors_, &common_);
    check(common_.status, CHOLMOD_OUT_OF_MEMORY, "cholmod_l_factorize");
    if (factors_->minor < factors_->n)
      report_zero_pivot(static_cast<SuiteSparse_long*>(factors_->Perm)[factors_->minor]);
  }

  void solve() override {
    if (is_singular()) return;
    const Index stride = in.layout.column_stride;
    cholmod_dense b{.nrow = a_.nrow,
                    .ncol = static_cast<std::size_t>(in.rhs),
                    .nzmax = static_cast<std::size_t>(stride * in.rhs),
                    .d = static_cast<std::size_t>(stride),
                    .x = in.b,
                    .xtype = a_.xtype,
                    .dtype = a_.dtype};
    cholmod_l_solve2(CHOLMOD_A, factors_, &b, nullptr, &x_, nullptr, &work_, &more_work_, &common_);
    check(common_.status, CHOLMOD_OUT_OF_MEMORY, "cholmod_l_solve2");
    for (Index k = 0; k < in.rhs; ++k)
      std::copy(at(x_->x, k * in.n), at(x_->x, (k + 1) * in.n), at(in.x, k * stride));
  }

 private:
  cholmod_common common_{};
  cholmod_sparse a_{.nrow = starts.size() - 1,
                    .ncol = starts.size() - 1,
                    .nzmax = indices.size(),
                    .p = starts.data(),
                    .i = indices.data(),
                    .x = values,
                    .stype = 1,
                    .itype = CHOLMOD_LONG,
                    .xtype = is_real ? CHOLMOD_REAL : CHOLMOD_COMPLEX,
                    .dtype = CHOLMOD_DOUBLE,
                    .packed = 1};
  std::vector<Complex> conjugated_;
  cholmod_factor* factors_ = nullptr;
  cholmod_dense *x_ = nullptr, *work_ = nullptr, *more_work_ = nullptr;
};

/// It gets A itself. In a solve with the transpose, its test for when to stop refining depends on
/// the matrix's scale, and so a matrix of small entries would not be refined at all.
class Umfpack final : public SuiteSparseSolver {
 public:
  explicit Umfpack(const Operands& operands) : SuiteSparseSolver(operands) {
    umfpack_dl_defaults(control_.data());
    control_[UMFPACK_ORDERING] = UMFPACK_ORDERING_CHOLMOD;  // METIS too, where that fills less.
  }

  void analyze() override {
    by_columns_ = transpose({{in.matrix.row_start, in.matrix.row_start + in.n + 1},
                             {in.matrix.column, in.matrix.column + in.matrix.entries}});
    starts.assign(by_columns_.pattern.row_start.begin(), by_columns_.pattern.row_start.end());
    indices.assign(by_columns_.pattern.column.begin(), by_columns_.pattern.column.end());
    transpose_values();
    void* symbolic = nullptr;
    const auto status = is_real
                            ? umfpack_dl_symbolic(in.n, in.n, starts.data(), indices.data(), values,
                                                  &symbolic, control_.data(), nullptr)
                            : umfpack_zl_symbolic(in.n, in.n, starts.data(), indices.data(), values,
                                                  nullptr, &symbolic, control_.data(), nullptr);
    symbolic_ = {symbolic, [this](void* held) {
                   (is_real ? umfpack_dl_free_symbolic : umfpack_zl_free_symbolic)(&held);
                 }};
    check(status, UMFPACK_ERROR_out_of_memory, "UMFPACK's analysis");
  }

  void factor() override {
    numeric_.reset();
    transpose_values();
    void* numeric = nullptr;
    const auto status =
        is_real ? umfpack_dl_numeric(starts.data(), indices.data(), values, symbolic_.get(),
                                     &numeric, control_.data(), nullptr)
                : umfpack_zl_numeric(starts.data(), indices.data(), values, nullptr,
                                     symbolic_.get(), &numeric, control_.data(), nullptr);
    numeric_ = {numeric, [this](void* held) {
                  (is_real ? umfpack_dl_free_numeric : umfpack_zl_free_numeric)(&held);
                }};
    check(status, UMFPACK_ERROR_out_of_memory, "UMFPACK's factorisation");
    if (status == UMFPACK_WARNING_singular_matrix) report_zero_pivot(0);
  }

  void solve() override {
    if (is_singular()) return;
    parallel_for(in.rhs, solve_cost * in.n, [&](Index k) {
      double* x = at(in.x, k * in.layout.column_stride);
      const double* b = at(in.b, k * in.layout.column_stride);
      check(is_real
                ? umfpack_dl_solve(UMFPACK_A, starts.data(), indices.data(), values, x, b,
                                   numeric_.get(), control_.data(), nullptr)
                : umfpack_zl_solve(UMFPACK_A, starts.data(), indices.data(), values, nullptr, x,
                                   nullptr, b, nullptr, numeric_.get(), control_.data(), nullptr),
            UMFPACK_ERROR_out_of_memory, "UMFPACK's solve");
    });
  }

  Outcome outcome() override {
    if (is_singular()) return {.singular_row = 0, .remark = "UMFPACK does not say which row"};
    return {};
  }

 private:
  void transpose_values() {
    values = transposed_.data();
    for (Index k = 0; k < in.matrix.entries; ++k)
      std::copy(at(in.matrix.values, k), at(in.matrix.values, k + 1),
                at(values, by_columns_.place[k]));
  }

  Transposed by_columns_;
  std::vector<double> transposed_ = std::vector<double>(in.matrix.entries * (is_real ? 1 : 2));
  std::array<double, UMFPACK_CONTROL> control_{};
  Held symbolic_, numeric_;
};

class Klu final : public SuiteSparseSolver {
 public:
  explicit Klu(const Operands& operands) : SuiteSparseSolver(operands) { klu_l_defaults(&common_); }

  ~Klu() override {
    free_numeric();
    klu_l_free_symbolic(&symbolic_, &common_);
  }

  void analyze() override {
    klu_l_free_symbolic(&symbolic_, &common_);
    symbolic_ = klu_l_analyze(in.n, starts.data(), indices.data(), &common_);
    check(common_.status, KLU_OUT_OF_MEMORY, "klu_l_analyze");
  }

  /// Not klu_refactor, which keeps the first pivots whatever the new values are.
  void factor() override {
    free_numeric();
    numeric_ = (is_real ? klu_l_factor : klu_zl_factor)(starts.data(), indices.data(), values,
                                                        symbolic_, &common_);
    check(common_.status, KLU_OUT_OF_MEMORY, "KLU's factorisation");
    if (common_.status == KLU_SINGULAR) report_zero_pivot(common_.singular_col);
  }

  void solve() override {
    if (is_singular()) return;
    const Index stride = in.layout.column_stride;
    is_real ? klu_l_tsolve(symbolic_, numeric_, stride, in.rhs, at(in.b), &common_)
            : klu_zl_tsolve(symbolic_, numeric_, stride, in.rhs, at(in.b), 0, &common_);
    check(common_.status, KLU_OUT_OF_MEMORY, "KLU's solve");
  }

 private:
  void free_numeric() { (is_real ? klu_l_free_numeric : klu_zl_free_numeric)(&numeric_, &common_); }

  klu_l_common common_{};
  klu_l_symbolic* symbolic_ = nullptr;
  klu_l_numeric* numeric_ = nullptr;
};

}  // namespace

Solver* solverbench_make(const Operands& operands, const ModuleRequest& request) {
  if (request.variant.starts_with("cholmod")) return new Cholmod(operands);
  if (request.variant.starts_with("umfpack")) return new Umfpack(operands);
  return new Klu(operands);
}

}  // namespace solverbench
