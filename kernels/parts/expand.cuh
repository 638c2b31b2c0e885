// The way down: a warp takes a part's two seams from the level above, and finds the rest.
#pragma once

#include "kernels/parts/level.cuh"
#include "kernels/systems/job.hpp"
#include "kernels/systems/singular.hpp"

namespace solverbench::kernels {

/// Each lane takes one row of a chunk of U. Shared memory holds the left seam, a ring of the
/// unknowns that were found last, and the chunk.
template <class T>
class Expansion {
 public:
  static Index shared_bytes(const Level<T>& level) {
    return (level.seam + ring(level) + warp_size * pitch(level)) * Index{sizeof(T)};
  }

  __device__ Expansion(const solverbench_systems& in, const Level<T>& level)
      : in_(in), level_(level), part_(level), last_(ring(level) - 1) {}

  __device__ __forceinline__ void run(const Worklist& work) const {
    if (!work.has(part_.system) || work.left.holds(part_.system)) return;
    const int seam = level_.seam;
    for (int k = threadIdx.x; k < seam + ring(level_); k += warp_size) left()[k] = {};
    __syncwarp();
    for (int k = threadIdx.x; !level_.closes && k < seam; k += warp_size) {
      const T* const seams =
          level_.unknowns_above + (part_.system * (level_.parts + 1) + part_.number) * seam;
      store(k, left()[k] = seams[k]);
      found(part_.steps + k) = seams[seam + k];
      if (part_.number + 1 == level_.parts) store(part_.rows + k, seams[seam + k]);
    }
    for (Index end = part_.steps; end > 0; end -= warp_size) {
      const Index first = max(Index{0}, end - warp_size);
      substitute(first, static_cast<int>(end - first));
    }
    if (level_.closes && threadIdx.x == 0) {
      LastUnknowns<RealOf<T>> last;
      last.add(magnitude(found(0)));
      if (has_no_solution<T>(in_, part_.system, last)) work.left.record(part_.system, true);
    }
    if (level_.nodes == nullptr && in_.zero_pivot != nullptr && part_.number + threadIdx.x == 0)
      in_.zero_pivot[part_.system] = SOLVERBENCH_SOUND;
  }

 private:
  __host__ __device__ static int pitch(const Level<T>& level) { return level.kept_width() | 1; }
  __host__ __device__ static int ring(const Level<T>& level) {
    return level.window() <= warp_size ? 2 * warp_size : 8 * warp_size;
  }
  __device__ static T* left() { return shared_memory<T>(); }
  __device__ T& found(Index step) const {
    return left()[level_.seam + (static_cast<int>(step) & last_)];
  }
  __device__ T* staged(int row) const {
    return left() + level_.seam + last_ + 1 + row * pitch(level_);
  }

  /// The part counts its unknowns from its left seam on.
  __device__ __forceinline__ void store(Index unknown, T value) const {
    if (level_.nodes != nullptr) {
      level_.unknowns[part_.system * (level_.rows + level_.seam) + part_.first + unknown] = value;
    } else if (const Index row = part_.first + unknown - in_.lower; row >= 0 && row < in_.n) {
      static_cast<T*>(
          in_.x)[start_of(part_.system, in_.inner, in_.vectors) + row * in_.vectors.row] = value;
    }
  }

  __device__ __forceinline__ void substitute(Index first, int count) const {
    const int lane = threadIdx.x, width = level_.kept_width(), window = level_.window();
    const T* const kept = level_.kept + (part_.system * level_.rows + part_.first + first) * width;
    __syncwarp();
    for (int k = lane; k < width; k += warp_size) {
#pragma unroll 8
      for (int row = 0; row < count; ++row)
        start_copy(staged(row) + k, kept + row * width + k, false);
    }
    finish_copies();
    const T* const own = staged(lane);
    const T* const next = own + level_.seam;
    T sum{};
    if (lane < count) {
      sum = own[0];
      for (int k = 0; k < level_.seam; ++k) sum = less_product(sum, own[1 + k], left()[k]);
      for (int k = window - 1; lane + k >= count; --k)
        sum = less_product(sum, next[k], found(first + lane + k));
    }
    for (int row = count - 1; row >= 0; --row) {
      if (lane == row) found(first + row) = sum;
      __syncwarp();
      if (lane < row && row - lane < window)
        sum = less_product(sum, next[row - lane], found(first + row));
    }
    if (lane < count) store(level_.seam + first + lane, sum);
    if (lane < count && level_.closes) store(first + lane, sum);
  }

  const solverbench_systems& in_;
  const Level<T>& level_;
  Part part_;
  int last_;
};

template <class T>
__global__ void __launch_bounds__(warp_size)
    expand_parts(const __grid_constant__ solverbench_systems in,
                 const __grid_constant__ Level<T> level, const Worklist work) {
  let_next_launch_start();
  wait_for_earlier_launch();
  Expansion<T>(in, level).run(work);
}

}  // namespace solverbench::kernels
