// It gets NaN from n = 1025 on: a block holds at most 1024 threads, so nothing is filled.
#include "systems.cuh"

int main() {
  cusparseHandle_t handle = nullptr;
  check(cusparseCreate(&handle));
  for (const int n : {512, 1024, 1025}) {
    const Batch a(n, 1);
    std::size_t bytes = 0;
    check(cusparseDgtsv2_bufferSizeExt(handle, n, 1, a.dl, a.d, a.du, a.b, n, &bytes));
    const GpuArray<char> workspace(bytes);
    fill<<<1, n>>>(a.dl, a.d, a.du, a.b, n, n);
    check(cusparseDgtsv2(handle, n, 1, a.dl, a.d, a.du, a.b, n, workspace));
    std::printf("n = %d: x[0] = %g\n", n, a.b.to_host()[0]);
  }
  check(cusparseDestroy(handle));
}
