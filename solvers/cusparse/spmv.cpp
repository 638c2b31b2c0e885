// A sparse matrix times a vector, in three formats.
#include "solvers/cusparse/faults.hpp"
#include "solvers/cusparse/generic.hpp"

namespace solverbench {
namespace {

template <class T>
class Spmv;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class Spmv final : public CusparseSolver {
 public:
  Spmv(const Operands& operands, int algorithm) : CusparseSolver(operands), algorithm_(algorithm) {
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    workspace(bytes);
  }

#if SOLVERBENCH_HAS_SPMV_PREPROCESS
  void analyze() override { call(cusparseSpMV_preprocess, workspace()); }
#endif
  void solve() override { call(cusparseSpMV, workspace()); }

 private:
  cusparseSpMVAlg_t algorithm() const {
    if (in.matrix.format == Format::coo) return CUSPARSE_SPMV_COO_ALG1;
#if SOLVERBENCH_HAS_SLICED_ELL
    if (in.matrix.format == Format::sliced_ell) return CUSPARSE_SPMV_SELL_ALG1;
#endif
    return algorithm_ == 1 ? CUSPARSE_SPMV_CSR_ALG1 : CUSPARSE_SPMV_CSR_ALG2;
  }

  void call(auto routine, auto last) {
    check(routine(handle, operation_of(in), alpha.address(), a_, b_, beta.address(), x_,
                  data_type(in.type), algorithm(), last),
          "cusparseSpMV");
  }

  int algorithm_;
  SparseDescriptor a_{in};
  VectorDescriptor b_{in, in.b}, x_{in, in.x};
};
#endif

Description describe_spmv(const char* name, Format format, int algorithm) {
  return {
      .name = name,
      .routine = "cusparseSpMV",
      .example = "examples/calls/spmv.cpp",
      .library = Library::cusparse,
      .family = Family::spmv,
      .takes = {.format = format, .block = block_for(format)},
      .pivots = true,
      .phases = format == Format::csr && is_described(SOLVERBENCH_HAS_SPMV_PREPROCESS)
                    ? std::set{Phase::analyze, Phase::solve}
                    : std::set{Phase::solve},
      .faults = format == Format::coo ? std::vector{misaligned_coo()} : std::vector<KnownFault>{},
      .make = if_supported(format, factory<Spmv, SOLVERBENCH_HAS_CUDA>(algorithm))};
}

}  // namespace

Description describe_repeatable_spmv() {
  return describe_spmv("cusparse_spmv_csr_alg2", Format::csr, 2);
}

Catalog cusparse_spmv() {
  return {describe_spmv("cusparse_spmv_csr_alg1", Format::csr, 1), describe_repeatable_spmv(),
          describe_spmv("cusparse_spmv_coo", Format::coo, 1),
          describe_spmv("cusparse_spmv_sliced_ell", Format::sliced_ell, 1)};
}

}  // namespace solverbench
