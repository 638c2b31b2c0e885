// cusolver_csrlsvqr_*. csrlsvchol takes the same arguments, and so does csrlsvluHost, in host
// memory.
#include <cusolverSp.h>

#include "gpu_array.hpp"

int main() {
  cusolverSpHandle_t handle = nullptr;
  cusparseMatDescr_t properties = nullptr;
  check(cusolverSpCreate(&handle));
  check(cusparseCreateMatDescr(&properties));
  // Give both triangles, even of a symmetric matrix.
  constexpr int n = 4;
  const GpuArray<int> row_start{0, 2, 5, 8, 10};
  const GpuArray<int> column{0, 1, 0, 1, 2, 1, 2, 3, 2, 3};
  const GpuArray<double> values{4, 2, 1, 4, 2, 1, 4, 2, 1, 4};
  const GpuArray<double> b{8, 15, 22, 19};
  const GpuArray<double> x(n);

  constexpr int ordering = 3;  // 0 is natural, 1 is symrcm, 2 is symamd and 3 is METIS.
  constexpr double least_pivot = 1e-12;
  int singular_row = 0;
  check(cusolverSpDcsrlsvqr(handle, n, 10, properties, values, row_start, column, b, least_pivot,
                            ordering, x, &singular_row));
  check(singular_row + 1);  // It is −1 if all is well.
  expect(x.to_host());

  check(cusparseDestroyMatDescr(properties));
  check(cusolverSpDestroy(handle));
}
