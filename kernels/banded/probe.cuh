// A guess at whether the shortcut of neighbours.cuh will hold, from a sample of the rows. It
// chooses between two methods that are both always right, so a wrong guess costs only time.
#pragma once

#include "kernels/banded/rows.cuh"

namespace solverbench::kernels {

/// Just one is zero. Each is a flag for the launches of the other method to return at once.
struct Guess {
  int is_strong, is_weak;
};

inline constexpr int probe_threads = 256;

/// For systems that are longer than a seam. The sample leaves out their ends.
template <class M>
__global__ void probe_dominance(const Rows<M> rows, Guess* guess) {
  const Index system = rows.bundles() * threadIdx.x / probe_threads;
  const Index row = M::width + threadIdx.x * Index{2654435761} % (rows.n() - M::seam);
  const auto at = rows.moved(rows.first_row_of(system), row);
  const auto size_of = [&](int k) {
    return magnitude(rows.entry(*rows.input(at, k), k, rows.shift_for(system)));
  };
  RealOf<typename M::Value> others = 0;
#pragma unroll
  for (int k = 0; k < rows.diagonals; ++k) {
    if (k != M::width) others += size_of(k);
  }
  const int is_strong = __syncthreads_and(size_of(M::width) > others * 1.125F);
  if (threadIdx.x == 0) *guess = {is_strong, is_strong == 0 ? 1 : 0};
}

}  // namespace solverbench::kernels
