// cuDSS: LU, Cholesky and LDLᵀ. It perturbs small pivots instead of searching far for large ones.
#include "core/description.hpp"

#if SOLVERBENCH_HAS_ROUTINE
#include "solvers/cudss/library.hpp"
#endif

namespace solverbench {
namespace {

enum class Variant { lu, lu_matching, cholesky, ldlt };
constexpr auto names(Variant) { return std::array{"lu", "lu_matching", "cholesky", "ldlt"}; }

template <class T>
class Direct;

#if SOLVERBENCH_HAS_ROUTINE
template <class T>
class Direct final : public GpuSolver {
 public:
  Direct(const Operands& operands, Variant variant) : GpuSolver(operands) {
    check(cudssCreate(handle_.out()), "cudssCreate");
    check(cudssSetStream(handle_, in.stream), "cudssSetStream");
    check(cudssConfigCreate(config_.out()), "cudssConfigCreate");
    if (variant == Variant::lu_matching) {
      set(CUDSS_CONFIG_USE_MATCHING, 1);
      set(CUDSS_CONFIG_IR_N_STEPS, 2);
    }
    check(cudssMatrixCreateCsr(a_.out(), in.n, in.n, in.entries, in.row_start, nullptr, in.column,
                               in.values, CUDA_R_32I, data_type(in.type), kind_of(variant),
                               CUDSS_MVIEW_FULL, CUDSS_BASE_ZERO),
          "cudssMatrixCreateCsr");
    for (const auto& [matrix, values] : {std::pair(&b_, in.b), std::pair(&x_, in.x)}) {
      check(cudssMatrixCreateDn(matrix->out(), in.n, in.rhs, in.stride, values, data_type(in.type),
                                CUDSS_LAYOUT_COL_MAJOR),
            "cudssMatrixCreateDn");
    }
  }

  void analyze() override {
    cudssData_t data = nullptr;
    check(cudssDataCreate(handle_, &data), "cudssDataCreate");
    data_ = {data, [this](cudssData_t held) { cudssDataDestroy(handle_, held); }};
    execute(CUDSS_PHASE_ANALYSIS);
    factored_ = false;
  }

  void factor() override {
    execute(factored_ ? CUDSS_PHASE_REFACTORIZATION : CUDSS_PHASE_FACTORIZATION);
    factored_ = true;
  }

  void solve() override { execute(CUDSS_PHASE_SOLVE); }

  Outcome outcome() override {
    if (const int info = get(CUDSS_DATA_INFO); info > 0) return {.singular_row = info - 1};
    return {.perturbed_pivots = get(CUDSS_DATA_NPIVOTS)};
  }

 private:
  static cudssMatrixType_t kind_of(Variant variant) {
    if (variant == Variant::cholesky) return is_complex<T> ? CUDSS_MTYPE_HPD : CUDSS_MTYPE_SPD;
    if (variant != Variant::ldlt) return CUDSS_MTYPE_GENERAL;
    return is_complex<T> ? CUDSS_MTYPE_HERMITIAN : CUDSS_MTYPE_SYMMETRIC;
  }

  void set(cudssConfigParam_t setting, int value) {
    check(cudssConfigSet(config_, setting, &value, sizeof value), "cudssConfigSet");
  }

  int get(cudssDataParam_t fact) {
    int value = 0;
    std::size_t written = 0;
    check(cudssDataGet(handle_, data_.get(), fact, &value, sizeof value, &written), "cudssDataGet");
    return value;
  }

  void execute(int phase) {
    check(cudssExecute(handle_, phase, config_, data_.get(), a_, x_, b_), "cudssExecute");
  }

  Owned<cudssHandle_t, cudssDestroy> handle_;
  Owned<cudssConfig_t, cudssConfigDestroy> config_;
  Owned<cudssMatrix_t, cudssMatrixDestroy> a_, b_, x_;
  std::unique_ptr<cudssData, std::function<void(cudssData_t)>> data_;
  bool factored_ = false;
};
#endif

/// Only a matrix that is tiny, or barely dominant, can have so small a pivot.
KnownFault fixed_pivot_threshold() {
  return {"by default it replaces each pivot below a fixed size; see CUDSS_CONFIG_PIVOT_EPSILON",
          {},
          [](const ProblemKey&, const Traits& traits) {
            return traits.largest_entry < 1e-5 || !traits.clearly_dominant;
          },
          [](const ProblemKey&, const Verdict& verdict) {
            return verdict.symptom == Symptom::large_residual && verdict.facts.perturbed_pivots > 0;
          }};
}

Description describe_cudss(Variant variant) {
  const bool is_cholesky = variant == Variant::cholesky;
  return {.name = "cudss_" + std::string(name_of(variant)),
          .routine = "cudssExecute",
          .family = Family::general,
          .format = Format::csr,
          .many_rhs = true,
          .pivots = is_cholesky,
          .needs = {.dominant = !is_cholesky,
                    .hermitian = variant == Variant::ldlt,
                    .positive_definite = is_cholesky},
          .phases = three_phases,
          .blocking = {Phase::analyze},
          .faults = variant == Variant::lu || variant == Variant::lu_matching
                        ? std::vector{fixed_pivot_threshold()}
                        : std::vector<KnownFault>{},
          .make = factory<Direct>(variant)};
}

}  // namespace

Catalog cudss_direct() {
  return {describe_cudss(Variant::lu), describe_cudss(Variant::lu_matching),
          describe_cudss(Variant::cholesky), describe_cudss(Variant::ldlt)};
}

}  // namespace solverbench
