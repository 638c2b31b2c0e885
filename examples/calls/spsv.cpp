// cusparse_spsv_*, which replaces csrsv and csrsv2. For COO or sliced ELL, only `a` is made
// in another way.
#include <cusparse.h>

#include "gpu_array.hpp"

int main() {
  cusparseHandle_t handle = nullptr;
  check(cusparseCreate(&handle));
  constexpr int n = 4;
  const GpuArray<int> row_start{0, 1, 3, 5, 7};
  const GpuArray<int> column{0, 0, 1, 1, 2, 2, 3};
  const GpuArray<double> values{4, 1, 4, 1, 4, 1, 4};
  const GpuArray<double> b{4, 9, 14, 19};
  const GpuArray<double> x(n);
  cusparseSpMatDescr_t a = nullptr;
  check(cusparseCreateCsr(&a, n, n, 7, row_start, column, values, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  cusparseFillMode_t triangle = CUSPARSE_FILL_MODE_LOWER;  // The other triangle is ignored.
  check(cusparseSpMatSetAttribute(a, CUSPARSE_SPMAT_FILL_MODE, &triangle, sizeof triangle));
  cusparseDnVecDescr_t in = nullptr;
  cusparseDnVecDescr_t out = nullptr;
  check(cusparseCreateDnVec(&in, n, b, CUDA_R_64F));
  check(cusparseCreateDnVec(&out, n, x, CUDA_R_64F));

  cusparseSpSVDescr_t analysis = nullptr;
  check(cusparseSpSV_createDescr(&analysis));
  const double one = 1;
  const auto call = [&](auto routine, auto... last) {
    check(routine(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a, in, out, CUDA_R_64F,
                  CUSPARSE_SPSV_ALG_DEFAULT, analysis, last...));
  };
  std::size_t bytes = 0;
  call(cusparseSpSV_bufferSize, &bytes);
  const GpuArray<char> workspace(bytes);  // It must outlive the solves.
  call(cusparseSpSV_analysis, static_cast<char*>(workspace));
  // The analysis copies the values. After changing them, call cusparseSpSV_updateMatrix.
  call(cusparseSpSV_solve);
  expect(x.to_host());

  check(cusparseSpSV_destroyDescr(analysis));
  check(cusparseDestroyDnVec(in));
  check(cusparseDestroyDnVec(out));
  check(cusparseDestroySpMat(a));
  check(cusparseDestroy(handle));
}
