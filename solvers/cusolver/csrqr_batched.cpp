// Sparse QR on a batch of matrices with one pattern. It never reports a singular one.
#include "solvers/cusolver/sparse_library.hpp"
#include "solvers/qr_fault.hpp"

namespace solverbench {
namespace {

template <class T>
class BatchedQr;

#if SOLVERBENCH_HAS_CUSOLVER_SP
template <class T>
class BatchedQr final : public CusolverSpSolver {
 public:
  using CusolverSpSolver::CusolverSpSolver;

  void analyze() override {
    check(cusolverSpCreateCsrqrInfo(info_.out()), "cusolverSpCreateCsrqrInfo");
    check(cusolverSpXcsrqrAnalysisBatched(handle, n, n, entries, properties, in.matrix.row_start,
                                          in.matrix.column, info_),
          "csrqrAnalysisBatched");
    std::size_t internal_bytes = 0;
    std::size_t bytes = 0;
    call(NVIDIA_ROUTINE(T, cusolverSp, csrqrBufferInfoBatched), to_int(in.batch), info(),
         &internal_bytes, &bytes);
    workspace(bytes);
  }

  void solve() override {
    call(NVIDIA_ROUTINE(T, cusolverSp, csrqrsvBatched), arrays_.b(), arrays_.x(), to_int(in.batch),
         info(), workspace());
  }

 private:
  csrqrInfo_t info() const { return info_; }

  void call(auto routine, auto... last) {
    check(routine(handle, n, n, entries, properties, arrays_.values(), in.matrix.row_start,
                  in.matrix.column, last...),
          "csrqrsvBatched");
  }

  CudaArrays<T> arrays_{in};
  Owned<csrqrInfo_t, cusolverSpDestroyCsrqrInfo> info_;
};
#endif

}  // namespace

Catalog cusolver_csrqr_batched() {
  return {{.name = "cusolver_csrqr_batched",
           .routine = "cusolverSp<t>csrqrsvBatched",
           .example = "solvers/cusolver/csrqr_batched.cpp",
           .library = Library::cusolver,
           .family = Family::general,
           .takes = {.format = Format::csr, .layout = Layout::strided, .packed = true},
           .pivots = true,
           .algorithm = {Factorization::qr, Ordering::natural},
           .limits = {.max_n = most_cusolver_rows,
                      .max_unknowns = Index{1} << 21,
                      .fill_in = FillInLimit{Factorization::qr, Ordering::natural, Index{1} << 26}},
           .phases = {Phase::analyze, Phase::solve},
           .blocking = {Phase::analyze, Phase::solve},
           .faults = {qr_loses_small_rows({"cusolver", {11, 0}, {13, 0}})},
           .make = factory<BatchedQr, SOLVERBENCH_HAS_CUSOLVER_SP>()}};
}

}  // namespace solverbench
