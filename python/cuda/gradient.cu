#include "kernels/arithmetic.hpp"
#include "python/cuda/gradient.hpp"

namespace solverbench::python {
namespace {

using kernels::Index;

constexpr int threads = 256;

/// A thread adds up one element of `together` neighbouring diagonals.
template <class T, int together>
__global__ void add_up(const BandGradient in, int first) {
  const Index element = blockIdx.x * Index{threads} + threadIdx.x;
  const Index elements = in.outer_parts * in.n * in.inner_parts;
  if (element >= elements) return;
  const Index line = element / in.inner_parts, outer_part = line / in.n,
              row = line - outer_part * in.n;
  Index away[together];
  bool is_inside[together];
  T sums[together] = {};
  for (int k = 0; k < together; ++k) {
    Index column = row + first + k - in.lower;
    is_inside[k] = in.periodic || (column >= 0 && column < in.n);
    if (column < 0 || column >= in.n) column = (column % in.n + in.n) % in.n;
    away[k] = (column - row) * in.inner;
  }
  for (Index outer = outer_part; outer < in.outer; outer += in.outer_parts) {
    for (Index inner = element - line * in.inner_parts; inner < in.inner; inner += in.inner_parts) {
      const Index at = (outer * in.n + row) * in.inner + inner;
      const T y = static_cast<const T*>(in.y)[at];
      for (int k = 0; k < together; ++k) {
        const T x = static_cast<const T*>(in.x)[at + away[k]];
        sums[k] = kernels::less_product(sums[k], y, kernels::conjugate(x));
      }
    }
  }
  for (int k = 0; k < together && first + k < in.diagonals; ++k)
    static_cast<T*>(in.sums)[(first + k) * elements + element] = is_inside[k] ? sums[k] : T{};
}

}  // namespace

cudaError_t launch_band_gradient(const BandGradient& in, cudaStream_t stream) {
  const auto blocks =
      static_cast<unsigned>(kernels::divide_up(in.outer_parts * in.n * in.inner_parts, threads));
  kernels::with_type(in.type, [&](auto value) {
    using T = decltype(value);
    if (in.diagonals <= 3) {
      add_up<T, 3><<<blocks, threads, 0, stream>>>(in, 0);
      return;
    }
    for (int first = 0; first < in.diagonals; first += 5)
      add_up<T, 5><<<blocks, threads, 0, stream>>>(in, first);
  });
  return cudaGetLastError();
}

}  // namespace solverbench::python
