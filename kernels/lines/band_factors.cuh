// The LU factors of wide matrices that many systems share. A block eliminates one matrix without
// pivoting, a chunk of rows at a time.
#pragma once

#include "kernels/number.cuh"
#include "kernels/systems/job.hpp"
#include "kernels/systems/zero_sums.hpp"

namespace solverbench::kernels {

/// One row of L or of U, over its pivot.
template <class T, int Reach>
struct alignas(16) FactorRow {
  T beside[Reach];  ///< From the nearest entry on, and zero beyond the band.
  T scale;          ///< Of the right-hand side.
};

/// They lie in the workspace. The systems share their matrices along the inner axis.
template <class T, int Reach>
struct BandFactors {
  using Row = FactorRow<T, Reach>;

  Row* rows;  ///< For each matrix, L and then U.
  Index n, matrices;

  Index bytes() const { return matrices * (2 * n * sizeof(Row) + sizeof(std::int32_t)); }
  __device__ Row* of(Index matrix, bool is_upper) const {
    return rows + (2 * matrix + (is_upper ? 1 : 0)) * n;
  }
  /// Whether the pivots were sound, and if the systems can be left pending, whether none grew
  /// and the matrix does not look singular.
  __device__ std::int32_t& is_sound(Index matrix) const {
    return reinterpret_cast<std::int32_t*>(of(matrices, false))[matrix];
  }
};

template <class T, int Reach>
class BandFactoring {
 public:
  static constexpr int most_threads = 256;

  BandFactoring(const solverbench_systems& in, const BandFactors<T, Reach>& out,
                const Pending& pending)
      : in_(in), out_(out), pending_(pending) {}

  Grid grid() const {
    const auto warps = static_cast<int>(divide_up(in_.lower * in_.upper, warp_size));
    return {out_.matrices, std::clamp(warps * warp_size, warp_size, most_threads),
            static_cast<Index>(ring * pitch() * sizeof(T)), 1, pending_.exists()};
  }

  __device__ __forceinline__ void factor() const {
    let_next_launch_start();
    wait_for_earlier_launch();
    if (pending_.was_skipped()) return;
    load(0, in_.lower);
    bool is_sound = threadIdx.x != 0 || !pending_.exists() ||
                    !matrix_of<T>(in_, blockIdx.x * in_.inner).zero_sums_at_ends().any();
    for (Index first = 0; first < in_.n; first += chunk) {
      const auto count = static_cast<int>(min(Index{chunk}, in_.n - first));
      load(first + in_.lower, chunk);
      if (in_.lower > 0 && in_.upper > 0) eliminate(first % ring, count);
      if (static_cast<int>(threadIdx.x) < count) is_sound &= store(first + threadIdx.x);
      __syncthreads();
    }
    const int are_sound = __syncthreads_and(is_sound);
    if (threadIdx.x == 0) out_.is_sound(blockIdx.x) = are_sound;
  }

 private:
  using Real = RealOf<T>;
  static constexpr int chunk = warp_size, ring = chunk + SOLVERBENCH_WIDEST_BAND;

  /// A row has its entries, and then its diagonal entry as it was given.
  __host__ __device__ int pitch() const { return (in_.lower + in_.upper + 2) | 1; }
  __device__ T* diagonal_of(unsigned row) const {
    return shared_memory<T>() + row % ring * pitch() + in_.lower;
  }

  __device__ __forceinline__ void load(Index first, int count) const {
    const Index start = blockIdx.x * in_.matrix.outer;
    const int i = threadIdx.x % chunk;
    const Index row = first + i;
#pragma unroll 1
    for (int k = threadIdx.x / chunk; i < count && k <= in_.lower + in_.upper + 1;
         k += blockDim.x / chunk) {
      const int offset = k <= in_.lower + in_.upper ? k - in_.lower : 0;
      const auto* const given = static_cast<const T*>(in_.diagonals[in_.lower + offset]);
      start_copy_or_zero(diagonal_of(row % ring) + k - in_.lower,
                         given + start + row * in_.matrix.row,
                         row < in_.n && row + offset >= 0 && row + offset < in_.n);
    }
    finish_copies();
  }

  /// The threads share the entries that each pivot's row is subtracted from.
  __device__ __forceinline__ void eliminate(int first, int count) const {
    constexpr int turns = (Reach * Reach + most_threads - 1) / most_threads;
    int below[turns], right[turns];
#pragma unroll
    for (int turn = 0; turn < turns; ++turn) {
      const int entry = threadIdx.x + turn * blockDim.x;
      below[turn] = 1 + entry / in_.upper;
      right[turn] = 1 + entry % in_.upper;
    }
#pragma unroll 2
    for (int row = first; row < first + count; ++row) {
      const T* const pivot = diagonal_of(row);
      const T inverse = reciprocal(*pivot);
#pragma unroll
      for (int turn = 0; turn < turns; ++turn) {
        if (below[turn] > in_.lower) continue;
        T* const own = diagonal_of(row + below[turn]) - below[turn];
        own[right[turn]] = less_product(own[right[turn]], *own, pivot[right[turn]] * inverse);
      }
      __syncthreads();
    }
  }

  /// Returns whether the row's step of elimination was sound.
  __device__ __forceinline__ bool store(Index row) const {
    const T* const pivot = diagonal_of(row % ring);
    const T inverse = reciprocal(*pivot);
    FactorRow<T, Reach> lower{{}, inverse}, upper{{}, one<T>()};
    Real size = 0;
#pragma unroll
    for (int k = 1; k <= Reach; ++k) {
      if (k <= in_.lower) lower.beside[k - 1] = pivot[-k] * inverse;
      if (k <= in_.upper) size += magnitude(upper.beside[k - 1] = pivot[k] * inverse);
    }
    out_.of(blockIdx.x, false)[row] = lower;
    out_.of(blockIdx.x, true)[row] = upper;
    const int as_given = in_.upper + 1;
    bool is_bounded = magnitude(*pivot) > half_the_digits<Real> * magnitude(pivot[as_given]);
    for (int k = 1; k <= in_.lower; ++k) {
      const T* const later = diagonal_of((row + k) % ring);
      is_bounded &= magnitude(later[-k]) * size <= most_growth * magnitude(later[as_given]);
    }
    return is_finite(*pivot * inverse) && (is_bounded || !pending_.exists());
  }

  solverbench_systems in_;
  BandFactors<T, Reach> out_;
  Pending pending_;
};

template <class Factoring>
__global__ void __launch_bounds__(Factoring::most_threads)
    factor_bands(const __grid_constant__ Factoring factoring) {
  factoring.factor();
}

}  // namespace solverbench::kernels
