// In place, the shortcut overwrites a tile's b before the rest of its system has been tested. If
// that system then needs pivoting, such a tile gets its b back as A·x. Its own elimination was
// stable, so that is b to within rounding errors.
#pragma once

#include "kernels/banded/roots.cuh"

namespace solverbench::kernels {

inline constexpr int restore_threads = 256;

/// A block takes one tile of one system at a time, with its x in shared memory.
template <class M, class Leaves>
__global__ void restore_tiles(const Leaves leaves, const Step<M> step) {
  using T = typename M::Value;
  if (!step.begin() || step.finished[0] != 0 || step.pending.holds_none()) return;
  const Mailboxes<M>& mail = step.mail;
  const bool is_ring = !Leaves::fills_tiles;
  T* const x = shared_memory<T>() + M::width;
  for (Index item = blockIdx.x; item < mail.systems * mail.tiles; item += gridDim.x) {
    const Index system = item % mail.systems;
    const Index tile = item / mail.systems;
    if (!step.pending.holds(system) || !mail.beyond(system, tile, 0, 0)->is_posted()) continue;
    const auto run = leaves.rows_of_tile(step.tiling, tile);
    const auto count = static_cast<int>(min(run.count, leaves.n() - run.first));
    const auto start = leaves.moved(leaves.first_row_of(system), run.first);
    const T shift = leaves.shift_for(system);
    __syncthreads();
    for (int i = threadIdx.x; i < count; i += restore_threads)
      x[i] = *leaves.output(leaves.moved(start, i));
    if (const int i = threadIdx.x; i < M::width) {
      x[i - M::width] = mail.beyond(system, tile, 0, i)->at[0];
      x[count + i] = mail.beyond(system, tile, 1, i)->at[0];
    }
    __syncthreads();
    for (int i = threadIdx.x; i < count; i += restore_threads) {
      const auto at = leaves.moved(start, i);
      T sum{};
#pragma unroll
      for (int k = -M::width; k <= M::width; ++k) {
        const Index column = run.first + i + k;
        if (is_ring || (column >= 0 && column < leaves.n()))
          sum = sum + leaves.entry(*leaves.input(at, M::width + k), M::width + k, shift) * x[i + k];
      }
      *leaves.output(at) = sum;
    }
  }
}

}  // namespace solverbench::kernels
