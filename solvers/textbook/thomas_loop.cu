// The Thomas algorithm as pressure solvers write it, with one thread for each line.
#include <cuda/std/complex>

#include "solvers/textbook/thomas_loop.hpp"

namespace solverbench {
namespace {

constexpr int threads = 128;

/// Neighbouring threads keep their ratios side by side, whatever the axis.
template <class Real, class T>
__global__ void thomas_loop(const Real* __restrict__ dl, const Real* __restrict__ d,
                            const Real* __restrict__ du, const Real* __restrict__ shifts,
                            T* __restrict__ b, Real* __restrict__ ratios,
                            solverbench_strides strides, int64_t n, int64_t inner, int64_t lines) {
  const int64_t line = int64_t{blockIdx.x} * threads + threadIdx.x;
  if (line >= lines) return;
  b += line % inner * strides.inner + line / inner * strides.outer;
  const Real shift = shifts[line];
  Real ratio = 0;
  T last = 0;
#pragma unroll 8
  for (int64_t row = 0; row < n; ++row) {
    const Real lower = row > 0 ? dl[row] : 0;
    const Real inverse = 1 / (d[row] + shift - lower * ratio);
    ratios[row * lines + line] = ratio = du[row] * inverse;
    b[row * strides.row] = last = (b[row * strides.row] - lower * last) * inverse;
  }
#pragma unroll 8
  for (int64_t row = n - 2; row >= 0; --row)
    b[row * strides.row] = last = b[row * strides.row] - ratios[row * lines + line] * last;
}

template <class Real, class T>
void queue(const solverbench_systems& in, void* ratios, cudaStream_t stream) {
  const auto reals = [](const void* array) { return static_cast<const Real*>(array); };
  const int64_t lines = in.inner * in.outer;
  thomas_loop<Real, T><<<(lines + threads - 1) / threads, threads, 0, stream>>>(
      reals(in.diagonals[0]), reals(in.diagonals[1]), reals(in.diagonals[2]), reals(in.shift),
      static_cast<T*>(in.x), static_cast<Real*>(ratios), in.vectors, in.n, in.inner, lines);
}

}  // namespace

cudaError_t queue_thomas_loop(const solverbench_systems& systems, void* ratios,
                              cudaStream_t stream) {
  using cuda::std::complex;
  constexpr decltype(&queue<float, float>) by_type[] = {queue<float, float>, queue<double, double>,
                                                        queue<float, complex<float>>,
                                                        queue<double, complex<double>>};
  by_type[systems.type](systems, ratios, stream);
  return cudaGetLastError();
}

}  // namespace solverbench
