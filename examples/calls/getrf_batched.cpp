// cublas_getrf_batched: dense LU of many small matrices, each given by its address.
#include <cublas_v2.h>

#include "gpu_array.hpp"

int main() {
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle));
  constexpr int n = 2;
  constexpr int batch = 2;
  const GpuArray<double> a{4, 1, 2, 4, 5, 1, 2, 5};  // Each by columns.
  const GpuArray<double> x{8, 9, 23, 23};            // It holds b at first.
  const GpuArray<double*> matrices{a, a + n * n};
  const GpuArray<double*> vectors{x, x + n};
  const GpuArray<int> pivots(n * batch);
  const GpuArray<int> infos(batch);

  check(cublasDgetrfBatched(handle, n, matrices, n, pivots, infos, batch));
  for (const int info : infos.to_host()) check(info);
  int bad_argument = 0;
  check(cublasDgetrsBatched(handle, CUBLAS_OP_N, n, 1, matrices, n, pivots, vectors, n,
                            &bad_argument, batch));
  check(bad_argument);
  expect(x.to_host());
  check(cublasDestroy(handle));
}
