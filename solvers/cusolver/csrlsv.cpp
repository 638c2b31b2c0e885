// Sparse Cholesky and QR on the GPU, and LU on the host. Each call orders, factors and solves.
#include "solvers/cusolver/sparse_library.hpp"

namespace solverbench {
namespace {

template <class T>
class Csrlsv;

#if SOLVERBENCH_HAS_CUSOLVER_SP
template <class T>
class Csrlsv final : public CusolverSpSolver {
 public:
  Csrlsv(const Operands& operands, Factorization method, int reorder)
      : CusolverSpSolver(operands), method_(method), reorder_(reorder) {
    if (method != Factorization::qr) return;
    // With no tolerance, QR misses even a zero row.
    for (const T value : download<T>(arrays_.values(), in.matrix.entries)) {
      tolerance_ = std::max<Real<T>>(tolerance_, 16 * unit_roundoff(in.type) * magnitude(value));
    }
  }

  void solve() override {
    const auto routine =
        method_ == Factorization::cholesky ? NVIDIA_ROUTINE(T, cusolverSp, csrlsvchol)
        : method_ == Factorization::qr     ? NVIDIA_ROUTINE(T, cusolverSp, csrlsvqr)
                                           : NVIDIA_ROUTINE(T, cusolverSp, csrlsvluHost);
    check(routine(handle, n, entries, properties, arrays_.values(), in.matrix.row_start,
                  in.matrix.column, arrays_.b(), tolerance_, reorder_, arrays_.x(), &singularity_),
          "csrlsv");
  }

  Outcome outcome() override { return singularity_ < 0 ? Outcome{} : Outcome{singularity_}; }

 private:
  CudaArrays<T> arrays_{in};
  Factorization method_;
  int reorder_;
  Real<T> tolerance_ = 0;
  int singularity_ = -1;
};
#endif

Description describe_csrlsv(const std::string& routine, Factorization method, int reorder) {
  constexpr std::array reorderings{"natural", "symrcm", "symamd", "metis"};
  const auto like = static_cast<Ordering>(std::min(reorder, 2));
  const bool on_host = method == Factorization::lu;
  // Cholesky gets both triangles: from one alone, the last two orderings give a wrong answer.
  const bool is_cholesky = method == Factorization::cholesky;
  return {.name = "cusolver_" + routine + (on_host ? "_host_" : "_") + reorderings.at(reorder),
          .routine = "cusolverSp<t>" + routine + (on_host ? "Host" : ""),
          .example = "examples/calls/csrlsv.cpp",
          .library = Library::cusolver,
          .family = Family::general,
          .device = on_host ? Processor::cpu : Processor::gpu,
          .needs_driver = true,
          .takes = {.format = Format::csr},
          .pivots = true,
          .needs = {.positive_definite = is_cholesky},
          .reports_zero_column = method == Factorization::qr,
          .algorithm = {method, static_cast<Ordering>(reorder)},
          .limits = {.max_n = most_cusolver_rows,
                     .fill_in = FillInLimit{method, like, Index{1} << (is_cholesky ? 30 : 28)}},
          .blocking = {Phase::solve},
          .make = factory<Csrlsv, SOLVERBENCH_HAS_CUSOLVER_SP>(method, reorder)};
}

}  // namespace

Catalog cusolver_csrlsv() {
  Catalog variants{describe_csrlsv("csrlsvlu", Factorization::lu, 2)};
  for (int reorder = 0; reorder < 4; ++reorder) {
    variants.push_back(describe_csrlsv("csrlsvchol", Factorization::cholesky, reorder));
    variants.push_back(describe_csrlsv("csrlsvqr", Factorization::qr, reorder));
  }
  return variants;
}

}  // namespace solverbench
