// Whole lines of b in a block's registers, for matrices that take no traffic of their own. A thread
// holds one part of one line, and its neighbours the same part of the next lines.
#pragma once

#include "kernels/lines/staging.cuh"
#include "kernels/systems/job.hpp"

namespace solverbench::kernels {

/// Divides numbers below 2³¹ by a product. A division would make a kernel spill its values.
class Divisor {
 public:
  explicit Divisor(Index value) : value_(static_cast<unsigned>(value)) {
    while ((Index{1} << shift_) < value << 31) ++shift_;
    factor_ = static_cast<unsigned>(divide_up(Index{1} << shift_, value));
  }

  __host__ __device__ unsigned value() const { return value_; }
  __device__ unsigned quotient(unsigned of) const { return std::uint64_t{of} * factor_ >> shift_; }
  __device__ unsigned remainder(unsigned of) const { return of - quotient(of) * value_; }

 private:
  unsigned value_, factor_ = 0;
  int shift_ = 31;
};

/// Lines are numbered in 32 bits, and their offsets have 64.
inline constexpr Index most_lines = Index{1} << 30;

template <class T, int Rows>
class LineBlock {
 public:
  using Values = T[Rows];

  /// A block takes 2^`log_lines` lines that share a matrix.
  LineBlock(const solverbench_systems& in, int log_lines)
      : b_(static_cast<const T*>(in.b)),
        x_(static_cast<T*>(in.x)),
        strides_(in.vectors),
        staging_(in.vectors.row, sizeof(T)),
        inner_(in.inner),
        blocks_each_(divide_up(sharers_of(in), Index{1} << log_lines)),
        count_(static_cast<unsigned>(in.inner * in.outer)),
        sharers_(static_cast<unsigned>(sharers_of(in))),
        n_(static_cast<int>(in.n)),
        parts_(static_cast<int>(divide_up(in.n, Rows))),
        log_lines_(log_lines),
        ahead_(prefetched_bytes / (in.n * Index{sizeof(T)}) >> log_lines << log_lines) {}

  /// Lines that lie side by side should fill a line of the cache with each of their rows.
  static int usual_log_lines(const solverbench_systems& in, int threads) {
    const bool is_staged = StagedLines(in.vectors.row, sizeof(T)).goes_along_rows;
    const int least_lines = is_staged ? threads / warp_size : 128 / sizeof(T);
    int log = 0;
    while ((Index{1} << log) < sharers_of(in) &&
           (divide_up(in.n, Rows) << (log + 1) <= (is_staged ? threads : 2 * threads) ||
            1 << log < least_lines))
      ++log;
    return log;
  }

  /// Its shared memory lies after that of the kernel.
  Grid grid(Index own_bytes) const {
    const int used = parts_ << log_lines_;
    const Index bytes = is_staged() ? lines() * sizeof(Index) + used * (Rows + 1) * sizeof(T) : 0;
    return {Index{count_ / sharers_} * blocks_each_.value(),
            static_cast<int>(divide_up(used, warp_size)) * warp_size, own_bytes + 16 + bytes, 1,
            true};
  }

  __host__ __device__ int parts() const { return parts_; }
  __host__ __device__ int lines() const { return 1 << log_lines_; }
  __device__ int lane() const { return threadIdx.x & (lines() - 1); }
  __device__ int part() const { return threadIdx.x >> log_lines_; }
  __device__ bool has_part() const { return part() < parts_; }
  __device__ unsigned line() const { return first_line() + lane(); }
  __device__ unsigned matrix() const { return blocks_each_.quotient(blockIdx.x); }
  __device__ bool has_line() const { return has_part() && lane() < present(); }

  /// Starts to load the thread's values, which `arrive` waits for. `memory` is the shared memory
  /// after the kernel's own.
  __device__ __forceinline__ void request(void* memory, Values& values) const {
    if (!is_staged())
      return for_each_row(b_ + start(), rows_left(),
                          [&](int i, const T* from) { values[i] = *from; });
    if (part() == 0) starts(memory)[lane()] = start();
    __syncthreads();
    for_each_staged(memory, [&](T* staged, Index at) { start_copy(staged, b_ + at, false); });
  }

  /// It also waits for the kernel's own copies.
  __device__ __forceinline__ void arrive(void* memory, Values& values) const {
    prefetch(line() + ahead_);
    finish_copies();
    if (!is_staged()) return;
    const T* const run = own_run(memory);
    for_each_row(run, rows_left(), [&](int i, const T* /*row*/) { values[i] = run[i]; });
  }

  /// A line that is not solved keeps its b, if it is solved in place.
  __device__ __forceinline__ void store(void* memory, const Values& values, bool is_solved) const {
    if (!is_staged())
      return for_each_row(x_ + start(), is_solved ? rows_left() : 0,
                          [&](int i, T* to) { *to = values[i]; });
    if (is_solved && has_part()) {
#pragma unroll
      for (int i = 0; i < Rows; ++i) own_run(memory)[i] = values[i];
    }
    __syncthreads();
    for_each_staged(memory, [&](const T* staged, Index at) { x_[at] = *staged; });
  }

 private:
  /// Much further ahead, and L2 drops a line before its turn.
  static constexpr Index prefetched_bytes = Index{4} << 20;

  static Index sharers_of(const solverbench_systems& in) {
    return in.matrix.outer == 0 ? in.inner * in.outer : in.inner;
  }
  /// Of the same matrix.
  __device__ unsigned lines_before() const {
    return blocks_each_.remainder(blockIdx.x) << log_lines_;
  }
  __device__ unsigned first_line() const { return matrix() * sharers_ + lines_before(); }
  __device__ int present() const {
    return min(lines(), static_cast<int>(sharers_ - lines_before()));
  }
  __device__ Index start_of_line(unsigned line) const {
    return inner_.remainder(line) * strides_.inner + inner_.quotient(line) * strides_.outer;
  }
  __device__ int rows_left() const { return has_line() ? n_ - part() * Rows : 0; }
  __device__ Index start() const { return start_of_line(line()) + part() * Rows * strides_.row; }

  __host__ __device__ bool is_staged() const { return staging_.goes_along_rows; }
  __device__ T* own_run(void* memory) const {
    return static_cast<T*>(memory) + threadIdx.x * (Rows + 1);
  }
  __device__ Index* starts(void* memory) const {
    const int staged_bytes = ((parts_ << log_lines_) * (Rows + 1) * int{sizeof(T)} + 7) & -8;
    return reinterpret_cast<Index*>(static_cast<char*>(memory) + staged_bytes);
  }

  /// Calls `visit(place in shared memory, offset in b and x)` for this thread's share of the block.
  template <class Visit>
  __device__ __forceinline__ void for_each_staged(void* memory, Visit visit) const {
    staging_.along_rows(starts(memory), present(), 0, n_, [&](int line, unsigned row, Index at) {
      visit(static_cast<T*>(memory) + ((row / Rows << log_lines_) + line) * (Rows + 1) + row % Rows,
            at);
    });
  }

  /// Calls `visit(i, address)` for those of a part's rows that exist, which is `left` of them.
  template <class Address, class Visit>
  __device__ __forceinline__ void for_each_row(Address at, int left, Visit visit) const {
#pragma unroll
    for (int i = 0; i < Rows; ++i, at += strides_.row) {
      if (i < left) visit(i, at);
    }
  }

  /// Asks L2 for a later line, so that memory is busy while this block computes. The threads that
  /// share a line of the cache take turns.
  __device__ __forceinline__ void prefetch(unsigned line) const {
    if (!has_part() || line >= count_ || ahead_ == 0) return;
    constexpr int a_line = 128 / sizeof(T);
    const T* const start = b_ + start_of_line(line);
    const int step = is_staged() ? a_line : min(a_line, lines());
    const int end = min(n_, (part() + 1) * Rows);
#pragma unroll 1
    for (int row = part() * Rows + (is_staged() ? 0 : lane() & (step - 1)); row < end; row += step)
      prefetch_to_l2(start + row * strides_.row);
  }

  const T* b_;
  T* x_;
  solverbench_strides strides_;
  StagedLines staging_;
  Divisor inner_;
  Divisor blocks_each_;  // For a matrix.
  unsigned count_, sharers_;
  int n_, parts_, log_lines_;
  unsigned ahead_;  // The lines between a block's own and those that it prefetches.
};

template <class Solver>
__global__ void __launch_bounds__(Solver::most_threads, Solver::most_threads <= 512 ? 1 : 0)
    solve_lines(const __grid_constant__ Solver solver) {
  solver.solve();
}

/// `Solver(in, arguments..., log_lines)` with about that many threads, or none if not even one line
/// fits a block.
template <class Solver, class... Arguments>
std::optional<Solver> fit_lines(int threads, const solverbench_systems& in,
                                const Arguments&... arguments) {
  if (in.inner * in.outer > most_lines) return {};
  for (int log = Solver::Lines::usual_log_lines(in, threads); log >= 0; --log) {
    const Solver solver(in, arguments..., log);
    const Grid grid = solver.grid();
    if (grid.threads <= Solver::most_threads &&
        grid.shared_bytes <= capacity_for(solve_lines<Solver>).shared_bytes)
      return solver;
  }
  return {};
}

}  // namespace solverbench::kernels
