// cusparse_gtsv_interleaved_*. It overwrites d and du, so keep copies for the next solve.
#include <cusparse.h>

#include "gpu_array.hpp"

int main() {
  cusparseHandle_t handle = nullptr;
  check(cusparseCreate(&handle));
  constexpr int n = 4;
  constexpr int batch = 2;
  constexpr int algorithm = 1;  // 0 is Thomas, which does not pivot; 1 is LU; 2 is QR.
  // Row i of system s is at i·batch + s, and the unused ends must be zero.
  const GpuArray<double> dl{0, 0, 1, 1, 1, 1, 1, 1};
  const GpuArray<double> d{4, 5, 4, 5, 4, 5, 4, 5};
  const GpuArray<double> du{2, 2, 2, 2, 2, 2, 0, 0};
  const GpuArray<double> x{8, 9, 15, 17, 22, 25, 19, 23};  // It holds b at first.

  std::size_t bytes = 0;
  check(cusparseDgtsvInterleavedBatch_bufferSizeExt(handle, algorithm, n, dl, d, du, x, batch,
                                                    &bytes));
  const GpuArray<char> workspace(bytes);
  check(cusparseDgtsvInterleavedBatch(handle, algorithm, n, dl, d, du, x, batch, workspace));
  expect(x.to_host(), {1, 1, 2, 2, 3, 3, 4, 4});
  check(cusparseDestroy(handle));
}
