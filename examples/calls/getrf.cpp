// cusolver_getrf: dense LU. Factor once, and call getrs for each new b.
#include <cusolverDn.h>

#include "gpu_array.hpp"

int main() {
  cusolverDnHandle_t handle = nullptr;
  check(cusolverDnCreate(&handle));
  constexpr int n = 4;
  const GpuArray<double> a{4, 1, 0, 0, 2, 4, 1, 0, 0, 2, 4, 1, 0, 0, 2, 4};  // By columns.
  const GpuArray<double> x{8, 15, 22, 19};                                   // It holds b at first.
  const GpuArray<int> pivots(n);
  const GpuArray<int> info(1);

  int count = 0;
  check(cusolverDnDgetrf_bufferSize(handle, n, n, a, n, &count));
  const GpuArray<double> workspace(count);
  check(cusolverDnDgetrf(handle, n, n, a, n, workspace, pivots, info));
  check(info.to_host()[0]);
  check(cusolverDnDgetrs(handle, CUBLAS_OP_N, n, 1, a, n, pivots, x, n, info));
  check(info.to_host()[0]);
  expect(x.to_host());
  check(cusolverDnDestroy(handle));
}
