// cusparse_gpsv_interleaved_qr. It overwrites d, du and dw, so keep copies for the next solve.
#include <cusparse.h>

#include "gpu_array.hpp"

int main() {
  cusparseHandle_t handle = nullptr;
  check(cusparseCreate(&handle));
  constexpr int n = 4;
  constexpr int batch = 2;
  constexpr int qr = 0;
  // Row i of system s is at i·batch + s, and the unused ends must be zero.
  const GpuArray<double> ds{0, 0, 0, 0, 1, 1, 1, 1};
  const GpuArray<double> dl{0, 0, 1, 1, 1, 1, 1, 1};
  const GpuArray<double> d{4, 5, 4, 5, 4, 5, 4, 5};
  const GpuArray<double> du{2, 2, 2, 2, 2, 2, 0, 0};
  const GpuArray<double> dw{1, 1, 1, 1, 0, 0, 0, 0};
  const GpuArray<double> x{11, 12, 19, 21, 23, 26, 21, 25};  // It holds b at first.

  std::size_t bytes = 0;
  check(cusparseDgpsvInterleavedBatch_bufferSizeExt(handle, qr, n, ds, dl, d, du, dw, x, batch,
                                                    &bytes));
  const GpuArray<char> workspace(bytes);
  check(cusparseDgpsvInterleavedBatch(handle, qr, n, ds, dl, d, du, dw, x, batch, workspace));
  expect(x.to_host(), {1, 1, 2, 2, 3, 3, 4, 4});
  check(cusparseDestroy(handle));
}
