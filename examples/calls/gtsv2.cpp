// cusparse_gtsv2 and cusparse_gtsv2_joined. gtsv2_nopivot takes the same arguments.
#include <cusparse.h>

#include "gpu_array.hpp"

int main() {
  cusparseHandle_t handle = nullptr;
  check(cusparseCreate(&handle));
  constexpr int n = 4;
  constexpr int batch = 2;
  // Two systems, one after the other. Element i lies in row i, and the unused ends must be zero.
  const GpuArray<double> dl{0, 1, 1, 1, 0, 1, 1, 1};
  const GpuArray<double> d{4, 4, 4, 4, 5, 5, 5, 5};
  const GpuArray<double> du{2, 2, 2, 0, 2, 2, 2, 0};
  const auto solve = [&](int rows, int columns, double* b) {
    std::size_t bytes = 0;
    check(cusparseDgtsv2_bufferSizeExt(handle, rows, columns, dl, d, du, b, rows, &bytes));
    const GpuArray<char> workspace(bytes);
    check(cusparseDgtsv2(handle, rows, columns, dl, d, du, b, rows, workspace));  // x replaces b.
  };

  const GpuArray<double> two_columns{8, 15, 22, 19, -8, -15, -22, -19};
  solve(n, 2, two_columns);  // The first matrix, with two right-hand sides.
  expect(two_columns.to_host(), {1, 2, 3, 4, -1, -2, -3, -4});

  const GpuArray<double> one_for_each{8, 15, 22, 19, 9, 17, 25, 23};
  solve(n * batch, 1, one_for_each);  // Joined: the zero ends keep the systems apart.
  expect(one_for_each.to_host(), {1, 2, 3, 4, 1, 2, 3, 4});
  check(cusparseDestroy(handle));
}
