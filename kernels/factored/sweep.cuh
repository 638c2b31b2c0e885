// Solves with the factors of a shared matrix. A thread holds one part of one line in registers, and
// its neighbours the same part of the next lines. It runs each recurrence from a zero carry, learns
// the true carry from the parts before it, and runs again.
#pragma once

#include "kernels/factored/factors.cuh"
#include "kernels/systems/job.hpp"

namespace solverbench::kernels {

template <class T, int Width>
class LineSweep {
 public:
  using Table = Factors<T, Width>;
  static constexpr int most_threads = 1024;

  /// A block takes 2^`log_lines` lines.
  LineSweep(const solverbench_systems& in, const Table& factors, int log_lines)
      : factors_(factors),
        b_(static_cast<const T*>(in.b)),
        x_(static_cast<T*>(in.x)),
        strides_(in.vectors),
        inner_(in.inner),
        count_(in.inner * in.outer),
        ahead_(bytes_ahead / (in.n * Index{sizeof(T)}) >> log_lines << log_lines),
        zero_pivot_(in.zero_pivot),
        n_(static_cast<int>(in.n)),
        log_lines_(log_lines) {}

  Grid grid() const {
    const int values = (staging_start() + (is_staged() ? pitch() : 0)) << log_lines_;
    return {divide_up(count_, lines()),
            static_cast<int>(divide_up(factors_.parts() << log_lines_, warp_size)) * warp_size,
            static_cast<Index>(factors_.words() * sizeof(Word) + values * sizeof(T)), 1, true};
  }

  /// If it `yields`, it leaves a matrix that needs pivoting to the launches after it.
  __device__ __forceinline__ void solve(bool yields) const {
    let_next_launch_start();
    const Table table = factors_.in_shared_memory();
    const bool has_part = part() < table.parts();
    const bool exists = has_part && line() < count_;
    const int left = exists ? n_ - part() * rows : 0;
    const Index start = start_of(line(), inner_, strides_) + part() * rows * strides_.row;
    T* const run = staged(lane()) + part() * rows;
    typename Table::Values values = {};
    if (is_staged()) {
      for_each_staged([&](T* place, Index at) { start_copy(place, b_ + at, false); });
    } else {
      const T* from = b_ + start;
#pragma unroll
      for (int i = 0; i < rows; ++i, from += strides_.row) {
        if (i < left) values[i] = *from;
      }
    }
    // The launch before checks the factors, and does not touch b.
    wait_for_earlier_launch();
    for (int k = threadIdx.x; k < table.words(); k += blockDim.x)
      start_copy(&table.word(k), &factors_.word(k), true);
    if (has_part) prefetch();
    finish_copies();
    if (yields && table.head().needs_pivoting != 0) return;
    if (is_staged()) {
#pragma unroll
      for (int i = 0; i < rows; ++i) {
        if (i < left) values[i] = run[i];
      }
    }
    if (has_part) {
#pragma unroll
      for (int i = 0; i < rows; ++i) values[i] = values[i] * table.part(part()).inverse[i];
    }
    sweep<down>(table, values, has_part);
    sweep<up>(table, values, has_part);
    if (table.is_periodic()) close_ring(table, values, has_part);
    if (is_staged()) {
#pragma unroll
      for (int i = 0; i < rows; ++i) {
        if (has_part) run[i] = values[i];
      }
      __syncthreads();
      for_each_staged([&](const T* place, Index at) { x_[at] = *place; });
    } else {
      T* to = x_ + start;
#pragma unroll
      for (int i = 0; i < rows; ++i, to += strides_.row) {
        if (i < left) *to = values[i];
      }
    }
    if (exists && part() == 0 && zero_pivot_ != nullptr) zero_pivot_[line()] = table.head().finding;
  }

 private:
  using Word = typename Table::Word;
  static constexpr int rows = Table::rows, ends = Table::ends;
  static constexpr Index bytes_ahead = 4 << 20;  // Much further, and L2 drops it before its turn.

  __host__ __device__ int lines() const { return 1 << log_lines_; }
  __device__ int lane() const { return threadIdx.x & (lines() - 1); }
  __device__ int part() const { return threadIdx.x >> log_lines_; }
  __device__ Index first_line() const { return Index{blockIdx.x} << log_lines_; }
  __device__ Index line() const { return first_line() + lane(); }

  // After the factors, shared memory holds for each line: its ends, each part's carry in each
  // direction, and its rows if they are contiguous. An odd pitch puts lines in different banks.
  __host__ __device__ bool is_staged() const { return strides_.row == 1; }
  __host__ __device__ int staging_start() const { return ends + 2 * Width * factors_.parts(); }
  __host__ __device__ int pitch() const { return factors_.parts() * rows + 1; }
  __device__ T* after_factors() const {
    return reinterpret_cast<T*>(shared_memory<Word>() + factors_.words());
  }
  __device__ T& end_of_line(int end) const { return after_factors()[(end << log_lines_) + lane()]; }
  __device__ T& carry_from(int part, Direction to, int k) const {
    return end_of_line(ends + (2 * part + to) * Width + k);
  }
  __device__ T* staged(int lane) const {
    return after_factors() + (staging_start() << log_lines_) + lane * pitch();
  }

  /// Calls `visit(in shared memory, offset in b and x)`. A warp takes one line at a time.
  template <class Visit>
  __device__ __forceinline__ void for_each_staged(Visit visit) const {
    const auto present = static_cast<int>(min(Index{lines()}, count_ - first_line()));
    for (int lane = threadIdx.x / warp_size; lane < present; lane += blockDim.x / warp_size) {
      const Index start = start_of(first_line() + lane, inner_, strides_);
#pragma unroll 4
      for (int row = threadIdx.x % warp_size; row < n_; row += warp_size)
        visit(staged(lane) + row, start + row);
    }
  }

  /// Asks L2 for a later block's lines, so that memory is busy while this one computes. A part is
  /// one line of the cache if it is contiguous; if not, the threads that share one take turns.
  __device__ __forceinline__ void prefetch() const {
    if (line() + ahead_ >= count_) return;
    const T* const start = b_ + start_of(line() + ahead_, inner_, strides_);
    const int step = is_staged() ? rows : min(rows, lines());
    const int end = min(n_, (part() + 1) * rows);
#pragma unroll 1
    for (int row = part() * rows + (is_staged() ? 0 : lane() & (step - 1)); row < end; row += step)
      prefetch_to_l2(start + row * strides_.row);
  }

  /// Where the factors amplify, the parts run one after another, as a plain substitution would.
  template <Direction To>
  __device__ __forceinline__ void sweep(const Table& table, typename Table::Values& values,
                                        bool has_part) const {
    const bool in_turn = table.head().amplifies[To] != 0;
    const int before = To == down ? part() : table.parts() - 1 - part();
    typename Table::Carry carry = {};
    for (int turn = 0; turn < (in_turn ? table.parts() - 1 : 1); ++turn) {
      if (has_part && (!in_turn || turn == before)) {
        typename Table::Carry leaving;
#pragma unroll
        for (int k = 0; k < Width; ++k) leaving[k] = carry[k];
        table.part(part()).template run<To, false>(values, leaving);
#pragma unroll
        for (int k = 0; k < Width; ++k) carry_from(part(), To, k) = leaving[k];
      }
      __syncthreads();
#pragma unroll
      for (int k = 0; k < Width; ++k) {
        if (in_turn && has_part && turn + 1 == before)
          carry[k] = carry_from(To == down ? part() - 1 : part() + 1, To, k);
      }
    }
    if (!has_part) return;
    if (!in_turn) add_up_carries<To>(table, before, carry);
    table.part(part()).template run<To, true>(values, carry);
  }

  template <Direction To>
  __device__ __forceinline__ void add_up_carries(const Table& table, int count,
                                                 typename Table::Carry& carry) const {
#pragma unroll 2
    for (int step = 0; step < count; ++step) {
      const int other = To == down ? step : table.parts() - 1 - step;
      typename Table::Carry next;
#pragma unroll
      for (int k = 0; k < Width; ++k) {
        next[k] = carry_from(other, To, k);
#pragma unroll
        for (int j = 0; j < Width; ++j)
          next[k] = less_product(next[k], table.part(other).transfer[To][k][j], carry[j]);
      }
#pragma unroll
      for (int k = 0; k < Width; ++k) carry[k] = next[k];
    }
  }

  __device__ __forceinline__ void close_ring(const Table& table, typename Table::Values& values,
                                             bool has_part) const {
#pragma unroll
    for (int k = 0; k < Width; ++k) {
      if (part() == 0) end_of_line(k) = values[k];
      if (part() == table.parts() - 1) end_of_line(Width + k) = values[rows - Width + k];
    }
    __syncthreads();
    if (!has_part) return;
    const auto& ring = table.head().ring;
    T weights[ends];
#pragma unroll
    for (int i = 0; i < ends; ++i) {
      weights[i] = end_of_line(i);
#pragma unroll
      for (int j = 0; j < i; ++j) weights[i] = less_product(weights[i], ring[i][j], weights[j]);
    }
#pragma unroll
    for (int i = ends - 1; i >= 0; --i) {
#pragma unroll
      for (int j = i + 1; j < ends; ++j)
        weights[i] = less_product(weights[i], ring[i][j], weights[j]);
      weights[i] = weights[i] * ring[i][i];
    }
#pragma unroll
    for (int i = 0; i < rows; ++i) {
#pragma unroll
      for (int j = 0; j < ends; ++j)
        values[i] = less_product(values[i], table.spikes(part()).of_row[i][j], weights[j]);
    }
  }

  Table factors_;
  const T* b_;
  T* x_;
  solverbench_strides strides_;
  Index inner_, count_;
  Index ahead_;  // The lines between a block's own and those that it prefetches.
  std::int32_t* zero_pivot_;
  int n_, log_lines_;
};

template <class T, int Width>
__global__ void __launch_bounds__(LineSweep<T, Width>::most_threads)
    sweep_lines(const LineSweep<T, Width> sweep, bool yields) {
  sweep.solve(yields);
}

}  // namespace solverbench::kernels
