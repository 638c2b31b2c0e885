// The way up: each part leaves its rows of U, and its node.
#pragma once

#include "kernels/parts/front.cuh"
#include "kernels/systems/job.hpp"
#include "kernels/systems/singular.hpp"

namespace solverbench::kernels {

/// A chunk of the caller's rows in shared memory: b, each diagonal, and what scales each row to
/// about 1.
template <class T>
class StagedRows {
 public:
  static constexpr int chunk = warp_size, pitch = chunk + 1;
  static_assert(chunk == promotion_period);
  __host__ __device__ static int size(int seam) { return (seam + 3) * pitch; }

  __device__ StagedRows(const solverbench_systems& in, Index system, T* memory)
      : in_(in),
        memory_(memory),
        scales_(reinterpret_cast<RealOf<T>*>(memory + (in.lower + in.upper + 2) * pitch)),
        matrix_(start_of(system, in.inner, in.matrix)),
        vectors_(start_of(system, in.inner, in.vectors)),
        shift_(diagonal_shift<T>(in, system)),
        ends_(matrix_of<T>(in, system).zero_sums_at_ends()) {}

  /// What lies outside the matrix becomes zero. Every thread of the block calls it.
  __device__ __forceinline__ void load(Index first) const {
    const int i = threadIdx.x % chunk, count = in_.lower + in_.upper + 1;
    const Index row = first + i, at = matrix_ + row * in_.matrix.row;
    const auto least = static_cast<int>(max(Index{0}, in_.lower - row));
    const auto end = static_cast<int>(row < in_.n ? min(Index{count}, in_.lower + in_.n - row) : 0);
    __syncthreads();
#pragma unroll 2
    for (int k = threadIdx.x / chunk; k < count; k += blockDim.x / chunk) {
      start_copy_or_zero(memory_ + (1 + k) * pitch + i,
                         static_cast<const T*>(in_.diagonals[k]) + at, k >= least && k < end);
    }
    if (threadIdx.x < chunk) {
      start_copy_or_zero(memory_ + i,
                         static_cast<const T*>(in_.b) + vectors_ + row * in_.vectors.row,
                         row < in_.n);
    }
    finish_copies();
    if (threadIdx.x < chunk) {
      T& diagonal = memory_[(1 + in_.lower) * pitch + i];
      diagonal += shift_;
      diagonal = perturbed(diagonal, row, in_.lower, ends_);
      RealOf<T> size = 0;
      for (int k = 1; k <= count; ++k) size += magnitude(memory_[k * pitch + i]);
      scales_[i] = unit_scale(size);
    }
    __syncthreads();
  }

  __device__ __forceinline__ T entry(int i, int k) const {
    return memory_[k * pitch + i] * scales_[i];
  }

 private:
  const solverbench_systems& in_;
  T* memory_;
  RealOf<T>* scales_;
  Index matrix_, vectors_;
  T shift_;
  ZeroSums ends_;
};

template <class T>
__device__ __forceinline__ void finish_part(const Level<T>& level, const Part& part,
                                            const Front<T>& front, const Pending& pending) {
  if (!level.closes)
    front.hand_on(level.nodes_above + Index{blockIdx.x} * level.seam * level.node_width());
  if (!front.is_sound()) pending.record(part.system, true);
}

template <class T>
__global__ void __launch_bounds__(Front<T>::most_threads)
    condense_rows(const __grid_constant__ solverbench_systems in, const Level<T> level,
                  const Worklist work) {
  let_next_launch_start();
  const Part part(level);
  if (!work.has(part.system)) return;
  constexpr int chunk = StagedRows<T>::chunk;
  Front<T> front(level, shared_memory<T>());
  const StagedRows<T> staged(in, part.system, shared_memory<T>() + Front<T>::size(level));
  for (int first = 0; first < level.seam; first += chunk) {
    staged.load(part.first + first);
    front.begin(level, first, min(level.seam, first + chunk),
                [&](int row, int k) { return staged.entry(row - first, k); });
  }
  T* kept = level.kept + (part.system * level.rows + part.first) * level.kept_width();
  for (Index done = 0; done < part.steps; done += chunk) {
    staged.load(part.first + level.seam + done);
    if (done > 0) front.promote();
    const auto count = static_cast<int>(min(Index{chunk}, part.steps - done));
#pragma unroll 1
    for (int i = 0; i < count; ++i, kept += level.kept_width()) {
      front.admit(1, [&](int /*row*/, int k) { return staged.entry(i, k); });
      front.step(level.seam + 1, kept);
    }
  }
  finish_part(level, part, front, work.left);
}

/// A front that is too large for shared memory lies in `fronts`.
template <class T>
__global__ void __launch_bounds__(Front<T>::most_threads)
    condense_nodes(const Level<T> level, T* fronts, const Worklist work) {
  let_next_launch_start();
  wait_for_earlier_launch();
  const Part part(level);
  if (!work.has(part.system)) return;
  Front<T> front(level, fronts == nullptr ? shared_memory<T>()
                                          : fronts + Index{blockIdx.x} * Front<T>::size(level));
  const Index first = part.system * level.rows + part.first;
  const T* node = level.nodes + first * level.node_width();
  const auto entry = [&](int row, int k) { return node[row * level.node_width() + k]; };
  front.begin(level, 0, level.seam, entry);
  T* kept = level.kept + first * level.kept_width();
  for (Index done = 0; done < part.steps; done += level.seam) {
    node += level.seam * level.node_width();
    if (!level.closes) front.admit(level.seam, entry);
    const int rows = level.closes ? level.seam : 2 * level.seam;
#pragma unroll 1
    for (int k = 0; k < level.seam; ++k, kept += level.kept_width()) front.step(rows - k, kept);
  }
  finish_part(level, part, front, work.left);
}

}  // namespace solverbench::kernels
