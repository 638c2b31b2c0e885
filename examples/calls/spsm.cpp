// cusparse_spsm_csr, which replaces csrsm and csrsm2: a triangle with several right-hand sides.
#include <cusparse.h>

#include "gpu_array.hpp"

int main() {
  cusparseHandle_t handle = nullptr;
  check(cusparseCreate(&handle));
  constexpr int n = 4;
  const GpuArray<int> row_start{0, 1, 3, 5, 7};
  const GpuArray<int> column{0, 0, 1, 1, 2, 2, 3};
  const GpuArray<double> values{4, 1, 4, 1, 4, 1, 4};
  constexpr int columns = 2;
  const GpuArray<double> b{4, 9, 14, 19, -4, -9, -14, -19};
  const GpuArray<double> x(n * columns);
  cusparseSpMatDescr_t a = nullptr;
  check(cusparseCreateCsr(&a, n, n, 7, row_start, column, values, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  cusparseFillMode_t triangle = CUSPARSE_FILL_MODE_LOWER;  // The other triangle is ignored.
  check(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &triangle, sizeof triangle));
  cusparseDnMatDescr_t in = nullptr;
  cusparseDnMatDescr_t out = nullptr;
  check(cusparseCreateDnMat(&in, n, columns, n, b, CUDA_R_64F, CUSPARSE_ORDER_COL));
  check(cusparseCreateDnMat(&out, n, columns, n, x, CUDA_R_64F, CUSPARSE_ORDER_COL));

  cusparseSpSMDescr_t analysis = nullptr;
  check(cusparseSpSM_createDescr(&analysis));
  const double one = 1;
  const auto call = [&](auto routine, auto... last) {
    check(routine(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE, &one,
                  a, in, out, CUDA_R_64F, CUSPARSE_SPSM_ALG_DEFAULT, analysis, last...));
  };
  std::size_t bytes = 0;
  call(cusparseSpSM_bufferSize, &bytes);
  const GpuArray<char> workspace(bytes);  // It must outlive the solves.
  call(cusparseSpSM_analysis, static_cast<char*>(workspace));
  // The analysis copies the values. After changing them, call cusparseSpSM_updateMatrix.
  call(cusparseSpSM_solve);
  expect(x.to_host(), {1, 2, 3, 4, -1, -2, -3, -4});

  check(cusparseSpSM_destroyDescr(analysis));
  check(cusparseDestroyDnMat(in));
  check(cusparseDestroyDnMat(out));
  check(cusparseDestroySpMat(a));
  check(cusparseDestroy(handle));
}
