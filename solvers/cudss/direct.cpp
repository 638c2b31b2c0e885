// cuDSS: LU, Cholesky and LDLᵀ. It perturbs small pivots, and only `lu_pivoting` searches a whole
// column for a large one.
#include "core/description.hpp"
#include "solvers/available.hpp"

#if SOLVERBENCH_HAS_CUDSS
#include "solvers/cudss/library.hpp"
#endif

namespace solverbench {
namespace {

/// Matching comes with iterative refinement. Neither it nor pivoting takes a batch.
enum class Variant { lu, lu_refined, lu_matching, lu_pivoting, cholesky, ldlt };
constexpr auto names(Variant) {
  return std::array{"lu", "lu_refined", "lu_matching", "lu_pivoting", "cholesky", "ldlt"};
}

template <class T>
class Direct;

#if SOLVERBENCH_HAS_CUDSS
template <class T>
class Direct final : public GpuSolver {
 public:
  Direct(const Operands& operands, Variant variant)
      : GpuSolver(operands), pivots_(variant == Variant::lu_pivoting) {
    check(cudssCreate(handle_.out()), "cudssCreate");
    check(cudssSetStream(handle_, stream), "cudssSetStream");
    check(cudssSetThreadingLayer(handle_, threading_layer().c_str()), "cudssSetThreadingLayer");
    check(cudssConfigCreate(config_.out()), "cudssConfigCreate");
    const bool matches = variant == Variant::lu_matching;
    if (matches || variant == Variant::lu_refined) set(CUDSS_CONFIG_IR_N_STEPS, 2);
    // Matching scales the matrix itself.
    if (variant != Variant::cholesky && !matches)
      set(CUDSS_CONFIG_PIVOT_EPSILON, pivot_threshold());
    if (in.batch > 1) set(CUDSS_CONFIG_UBATCH_SIZE, to_int(in.batch));
    const auto create_matrix = [&](auto... index_types) {
      check(cudssMatrixCreateCsr(a_.out(), in.n, in.n, in.matrix.entries, in.matrix.row_start,
                                 nullptr, in.matrix.column, in.matrix.values, index_types..., type_,
                                 kind_of(variant), CUDSS_MVIEW_FULL, CUDSS_BASE_ZERO),
            "cudssMatrixCreateCsr");
    };
#if CUDSS_VERSION >= 800
    // From 1.0 on, matching is the default.
    set(CUDSS_CONFIG_MATCHING_ALG, matches ? CUDSS_MATCHING_ALG_AUTO : CUDSS_MATCHING_ALG_NONE);
    if (pivots_) set(CUDSS_CONFIG_REORDERING_ALG, CUDSS_REORDERING_ALG_BTF_COLAMD);
    create_matrix(CUDSS_R_32I, CUDSS_R_32I);
#else
    set(CUDSS_CONFIG_USE_MATCHING, matches ? 1 : 0);
    if (pivots_) set(CUDSS_CONFIG_REORDERING_ALG, CUDSS_ALG_1);
    create_matrix(CUDA_R_32I);
#endif
    for (const auto& [matrix, values] : {std::pair(&b_, in.b), std::pair(&x_, in.x)}) {
      check(cudssMatrixCreateDn(matrix->out(), in.n, in.rhs, in.layout.column_stride, values, type_,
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
    // A refactorisation would keep the pivots that suited the earlier values.
    execute(factored_ && !pivots_ ? CUDSS_PHASE_REFACTORIZATION : CUDSS_PHASE_FACTORIZATION);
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

  /// cuDSS's default, times the size of the smallest row that is not zero. Its own scaling, by
  /// CUDSS_CONFIG_PIVOT_EPSILON_ALG, still replaces the pivots of a matrix of tiny entries.
  double pivot_threshold() const {
    const auto starts = download<CsrIndex>(in.matrix.row_start, in.n + 1);
    const auto values = download<T>(in.matrix.values, in.matrix.entries);
    double least = 0;
    for (Index row = 0; row < in.n; ++row) {
      double size = 0;
      for (Index k = starts[row]; k < starts[row + 1]; ++k)
        size = std::max<double>(size, std::abs(values[k]));
      if (size > 0 && (least == 0 || size < least)) least = size;
    }
    return (is_single(in.type) ? 1e-5 : 1e-13) * (least > 0 ? least : 1);
  }

  void set(cudssConfigParam_t setting, auto value) {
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

  bool pivots_;
  CudssType type_ = static_cast<CudssType>(data_type(in.type));
  Owned<cudssHandle_t, cudssDestroy> handle_;
  Owned<cudssConfig_t, cudssConfigDestroy> config_;
  Owned<cudssMatrix_t, cudssMatrixDestroy> a_, b_, x_;
  std::unique_ptr<cudssData, std::function<void(cudssData_t)>> data_;
  bool factored_ = false;
};
#endif

KnownFault replaced_pivots() {
  return {"matching leaves a matrix near underflow with its pivots replaced; scale it first",
          {},
          [](const ProblemKey&, const Traits& traits) {
            return traits.largest_entry < 1e-5 && traits.extreme_scale;
          },
          [](const ProblemKey&, const Verdict& verdict) {
            return verdict.facts.perturbed_pivots > 0 &&
                   (verdict.symptom == Symptom::large_residual ||
                    verdict.symptom == Symptom::non_finite);
          }};
}

KnownFault replaced_last_pivot() {
  return {"it replaces a pivot below its threshold, which a nearly singular matrix needs",
          {},
          [](const ProblemKey&, const Traits& traits) { return !traits.clearly_dominant; },
          [](const ProblemKey&, const Verdict& verdict) {
            constexpr double beyond_the_threshold = 1e13;
            return verdict.facts.perturbed_pivots == 1 &&
                   verdict.condition > beyond_the_threshold &&
                   (verdict.symptom == Symptom::large_residual ||
                    verdict.symptom == Symptom::no_correct_digit);
          }};
}

Description describe_cudss(Variant variant) {
  std::vector<KnownFault> faults;
  if (variant == Variant::lu_matching) faults.push_back(replaced_pivots());
  if (variant != Variant::cholesky) faults.push_back(replaced_last_pivot());
  const bool is_cholesky = variant == Variant::cholesky;
  const bool moves_rows = variant == Variant::lu_matching || variant == Variant::lu_pivoting;
  std::optional<FillInLimit> fill_in;
  if (variant == Variant::lu_pivoting)
    fill_in = {Factorization::lu, Ordering::by_columns, Index{1} << 32};
  return {.name = "cudss_" + std::string(name_of(variant)),
          .routine = "cudssExecute",
          .example = "solvers/cudss/direct.cpp",
          .library = Library::cudss,
          .family = Family::general,
          .takes = {.format = Format::csr,
                    .layout = moves_rows ? std::nullopt : std::optional(Layout::strided),
                    .many_rhs = true},
          .pivots = is_cholesky || moves_rows,
          .needs = {.dominant = !is_cholesky && !moves_rows,
                    .hermitian = variant == Variant::ldlt,
                    .positive_definite = is_cholesky},
          .algorithm = {is_cholesky                ? Factorization::cholesky
                        : variant == Variant::ldlt ? Factorization::ldlt
                                                   : Factorization::lu},
          .limits = {.fill_in = fill_in},
          .phases = three_phases,
          .blocking = variant == Variant::lu_pivoting ? std::set{Phase::analyze, Phase::factor}
                                                      : std::set{Phase::analyze},
          .faults = faults,
          .make = factory<Direct, SOLVERBENCH_HAS_CUDSS>(variant)};
}

}  // namespace

Catalog cudss_direct() {
  return {describe_cudss(Variant::cholesky),    describe_cudss(Variant::ldlt),
          describe_cudss(Variant::lu),          describe_cudss(Variant::lu_refined),
          describe_cudss(Variant::lu_matching), describe_cudss(Variant::lu_pivoting)};
}

}  // namespace solverbench
