// cusparse_gtsv2_strided_batch, which does not pivot.
#include <cusparse.h>

#include "gpu_array.hpp"

int main() {
  cusparseHandle_t handle = nullptr;
  check(cusparseCreate(&handle));
  constexpr int n = 4;
  constexpr int batch = 2;
  // Row i of system s is at s·stride + i, and the unused ends must be zero.
  constexpr int stride = n;
  const GpuArray<double> dl{0, 1, 1, 1, 0, 1, 1, 1};
  const GpuArray<double> d{4, 4, 4, 4, 5, 5, 5, 5};
  const GpuArray<double> du{2, 2, 2, 0, 2, 2, 2, 0};
  const GpuArray<double> x{8, 15, 22, 19, 9, 17, 25, 23};  // It holds b at first.

  std::size_t bytes = 0;
  check(cusparseDgtsv2StridedBatch_bufferSizeExt(handle, n, dl, d, du, x, batch, stride, &bytes));
  const GpuArray<char> workspace(bytes);
  check(cusparseDgtsv2StridedBatch(handle, n, dl, d, du, x, batch, stride, workspace));
  expect(x.to_host(), {1, 2, 3, 4, 1, 2, 3, 4});
  check(cusparseDestroy(handle));
}
