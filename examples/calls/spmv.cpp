// cusparse_spmv_*, which replaces csrmv: x = alpha·A·b + beta·x. For COO or sliced ELL, only `a`
// and the algorithm differ.
#include <cusparse.h>

#include "gpu_array.hpp"

int main() {
  cusparseHandle_t handle = nullptr;
  check(cusparseCreate(&handle));
  constexpr int n = 4;
  const GpuArray<int> row_start{0, 1, 3, 5, 7};
  const GpuArray<int> column{0, 0, 1, 1, 2, 2, 3};
  const GpuArray<double> values{4, 1, 4, 1, 4, 1, 4};
  const GpuArray<double> b{1, 2, 3, 4};
  const GpuArray<double> x{0, 0, 0, 0};
  cusparseSpMatDescr_t a = nullptr;
  check(cusparseCreateCsr(&a, n, n, 7, row_start, column, values, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  cusparseDnVecDescr_t in = nullptr;
  cusparseDnVecDescr_t out = nullptr;
  check(cusparseCreateDnVec(&in, n, b, CUDA_R_64F));
  check(cusparseCreateDnVec(&out, n, x, CUDA_R_64F));

  const double alpha = 1;
  const double beta = 0;
  const auto call = [&](auto routine, auto last) {
    check(routine(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha, a, in, &beta, out, CUDA_R_64F,
                  CUSPARSE_SPMV_CSR_ALG2, last));
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, &bytes);
  const GpuArray<char> workspace(bytes);
  // From CUDA 12.4 on, cusparseSpMV_preprocess takes the same arguments and speeds up later calls.
  call(cusparseSpMV, static_cast<char*>(workspace));
  expect(x.to_host(), {4, 9, 14, 19});

  check(cusparseDestroyDnVec(in));
  check(cusparseDestroyDnVec(out));
  check(cusparseDestroySpMat(a));
  check(cusparseDestroy(handle));
}
