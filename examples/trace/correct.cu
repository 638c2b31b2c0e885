// It has no mistake. Given a number of steps, it is also the benchmark of what tracing costs.
#include <chrono>

#include "systems.cuh"

int main(int argc, char** argv) {
  const int steps = argc > 1 ? std::atoi(argv[1]) : 1000;
  cusparseHandle_t handle = nullptr;
  check(cusparseCreate(&handle));
  const Batch a(500, 4000);
  std::size_t bytes = 0;
  check(cusparseDgtsv2StridedBatch_bufferSizeExt(handle, a.n, a.dl, a.d, a.du, a.b, a.count, a.n,
                                                 &bytes));
  const GpuArray<char> workspace(bytes);
  const auto began = std::chrono::steady_clock::now();
  for (int step = 0; step < steps; ++step) {
    a.fill_all();
    check(cusparseDgtsv2StridedBatch(handle, a.n, a.dl, a.d, a.du, a.b, a.count, a.n, workspace));
  }
  std::printf("%a\n", a.b.to_host().back());
  std::printf("%d steps took %.3f s\n", steps,
              std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
  check(cusparseDestroy(handle));
}
