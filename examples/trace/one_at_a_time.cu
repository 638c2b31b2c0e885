// It solves the NX·NY columns of a grid with one call each.
#include "systems.cuh"

int main() {
  constexpr int nx = 64, ny = 64, nz = 200;
  cusparseHandle_t handle = nullptr;
  check(cusparseCreate(&handle));
  const Batch a(nz, nx * ny);
  a.fill_all();
  std::size_t bytes = 0;
  check(cusparseDgtsv2_bufferSizeExt(handle, nz, 1, a.dl, a.d, a.du, a.b, nz, &bytes));
  const GpuArray<char> workspace(bytes);
  for (std::size_t at = 0; at < a.size; at += nz)
    check(cusparseDgtsv2(handle, nz, 1, a.dl + at, a.d + at, a.du + at, a.b + at, nz, workspace));
  std::printf("%g\n", a.b.to_host().back());
  check(cusparseDestroy(handle));
}
