// A wide matrix with many right-hand sides. It is factored once, and a thread then takes each
// right-hand side down through L and up through U, a chunk of rows at a time.
#include "kernels/lines/band_factors.cuh"
#include "kernels/lines/staging.cuh"

namespace solverbench::kernels {
namespace {

/// Whether neighbours in memory have different matrices.
bool is_scattered(const solverbench_systems& in) {
  return in.outer > 1 && std::abs(in.vectors.outer) <
                             std::min(std::abs(in.vectors.inner), std::abs(in.vectors.row));
}

template <class T, int Reach>
class BandSweep {
 public:
  static constexpr int most_threads = 128;

  /// `in` shares its matrices along the inner axis, and `numbers` gives its systems their numbers.
  BandSweep(const solverbench_systems& in, const solverbench_strides& numbers,
            const BandFactors<T, Reach>& factors, const Pending& pending)
      : factors_(factors),
        pending_(pending),
        b_(static_cast<const T*>(in.b)),
        x_(static_cast<T*>(in.x)),
        zero_pivot_(in.zero_pivot),
        strides_(in.vectors),
        numbers_(numbers),
        vectors_(in.vectors.row, sizeof(T)),
        sharers_(in.inner),
        matrices_each_(is_scattered(in) ? static_cast<int>(std::min<Index>(in.outer, side_by_side))
                                        : 1),
        sharers_each_(static_cast<int>(
            std::min<Index>(in.inner, most_threads / std::max(2, matrices_each_)))),
        blocks_each_(divide_up(in.inner, sharers_each_)),
        chunks_(divide_up(in.n, chunk_bytes / (matrices_each_ > 1 ? 2 : 1) / sizeof(T))),
        rows_(static_cast<int>(divide_up(in.n, chunks_))) {}

  Grid grid() const {
    const int lines = matrices_each_ * sharers_each_;
    const Index bytes = matrices_each_ * factors_pitch() * sizeof(Word) +
                        most_threads * sizeof(Index) + lines * pitch() * sizeof(T);
    return {divide_up(factors_.matrices, matrices_each_) * blocks_each_,
            static_cast<int>(divide_up(lines, warp_size)) * warp_size, bytes, 1, true};
  }

  __device__ __forceinline__ void solve() const {
    let_next_launch_start();
    wait_for_earlier_launch();
    if (pending_.was_skipped()) return;
    const Index first_matrix = blockIdx.x / blocks_each_ * matrices_each_;
    const Index first = blockIdx.x % blocks_each_ * sharers_each_;
    const auto matrices =
        static_cast<int>(min(Index{matrices_each_}, factors_.matrices - first_matrix));
    const int lines = matrices * static_cast<int>(min(Index{sharers_each_}, sharers_ - first));
    const Index matrix = first_matrix + threadIdx.x % matrices;
    const bool is_sound = factors_.is_sound(matrix) != 0;
    const bool yields = pending_.exists() && __syncthreads_and(is_sound) == 0;
    if (static_cast<int>(threadIdx.x) < lines) {
      const Index line = first + threadIdx.x / matrices;
      starts()[threadIdx.x] = line * strides_.inner + matrix * strides_.outer;
      const Index system = line * numbers_.inner + matrix * numbers_.outer;
      if (pending_.exists()) pending_.record(system, yields);
      if (zero_pivot_ != nullptr)
        zero_pivot_[system] = is_sound ? SOLVERBENCH_SOUND : SOLVERBENCH_ZERO_PIVOT;
    }
    if (yields) return;
    sweep<false>(first_matrix, matrices, lines);
    sweep<true>(first_matrix, matrices, lines);
  }

 private:
  using Row = FactorRow<T, Reach>;
  using Word = Pack<std::int32_t, 4>;
  static constexpr Index chunk_bytes = 384;  // Of one line.
  /// So many matrices share a block if their lines are neighbours, which then fill whole sectors.
  static constexpr int side_by_side = sizeof(T) == 16 ? 4 : 8;
  static constexpr int words_a_row = sizeof(Row) / sizeof(Word);

  __host__ __device__ int factors_pitch() const { return rows_ * words_a_row | 1; }
  __device__ Word* staged_factors(int matrix) const {
    return shared_memory<Word>() + matrix * factors_pitch();
  }
  __host__ __device__ int pitch() const { return rows_ | 1; }
  __device__ Index* starts() const {
    return reinterpret_cast<Index*>(staged_factors(matrices_each_));
  }
  __device__ T* staged(int line) const {
    return reinterpret_cast<T*>(starts() + most_threads) + line * pitch();
  }

  /// x holds what the way down leaves for the way up. The last chunk stays in shared memory.
  template <bool IsUp>
  __device__ __forceinline__ void sweep(Index first_matrix, int matrices, int lines) const {
    const auto* const own = reinterpret_cast<const Row*>(staged_factors(threadIdx.x % matrices));
    T recent[Reach] = {};
    for (Index step = 0; step < chunks_; ++step) {
      const Index chunk = IsUp ? chunks_ - 1 - step : step, first = chunk * rows_;
      const auto rows = static_cast<int>(min(Index{rows_}, factors_.n - first));
      const bool is_last = chunk + 1 == chunks_;
      __syncthreads();
      for (int matrix = 0; matrix < matrices; ++matrix) {
        const auto* const given =
            reinterpret_cast<const Word*>(factors_.of(first_matrix + matrix, IsUp) + first);
        for (int k = threadIdx.x; k < rows * words_a_row; k += blockDim.x)
          start_copy(staged_factors(matrix) + k, given + k, true);
      }
      if (!IsUp || !is_last) {
        vectors_.for_each(starts(), lines, first, rows, [&](int line, int row, Index at) {
          start_copy(staged(line) + row, (IsUp ? x_ : b_) + at, true);
        });
      }
      finish_copies();
      if (static_cast<int>(threadIdx.x) < lines) substitute<IsUp>(own, rows, recent);
      if (!IsUp && is_last) return;
      __syncthreads();
      vectors_.for_each(starts(), lines, first, rows,
                        [&](int line, int row, Index at) { x_[at] = staged(line)[row]; });
    }
  }

  template <bool IsUp>
  __device__ __forceinline__ void substitute(const Row* chunk, int rows, T (&recent)[Reach]) const {
    T* const own = staged(threadIdx.x);
#pragma unroll(Reach > 16 ? 2 : 4)
    for (int step = 0; step < rows; ++step) {
      const int row = IsUp ? rows - 1 - step : step;
      const Row& factors = chunk[row];
      T sum = IsUp ? own[row] : own[row] * factors.scale;
      // The unknown that was found last comes last, so that the others need not wait for it.
#pragma unroll
      for (int k = Reach - 1; k >= 0; --k) {
        sum = less_product(sum, factors.beside[k], recent[k]);
        if (k > 0) recent[k] = recent[k - 1];
      }
      own[row] = recent[0] = sum;
    }
  }

  BandFactors<T, Reach> factors_;
  Pending pending_;
  const T* b_;
  T* x_;
  std::int32_t* zero_pivot_;
  solverbench_strides strides_, numbers_;
  StagedLines vectors_;
  Index sharers_;
  int matrices_each_, sharers_each_;  // Of a block.
  Index blocks_each_, chunks_;
  int rows_;  // Of a chunk.
};

template <class Sweep>
__global__ void __launch_bounds__(Sweep::most_threads) sweep_bands(const Sweep sweep) {
  sweep.solve();
}

template <class T, int Reach>
Bytes run_class(const Job& job, const solverbench_systems& in, const solverbench_strides& numbers) {
  const BandFactors<T, Reach> factors{
      job.launches ? job.aligned_workspace<FactorRow<T, Reach>>() : nullptr, in.n, in.outer};
  const BandFactoring<T, Reach> factoring(in, factors, job.pending);
  const BandSweep<T, Reach> sweep(in, numbers, factors, job.pending);
  const Index room = capacity_for(sweep_bands<BandSweep<T, Reach>>).shared_bytes;
  if (factoring.grid().shared_bytes > room || sweep.grid().shared_bytes > room) return {};
  if (job.launches) {
    launch(factor_bands<BandFactoring<T, Reach>>, factoring.grid(), job.stream, factoring);
    launch(sweep_bands<BandSweep<T, Reach>>, sweep.grid(), job.stream, sweep);
  }
  return factors.bytes() + Job::alignment;
}

}  // namespace

Bytes solve_wide_shared(const Job& job) {
  solverbench_systems in = job.systems;
  solverbench_strides numbers{0, 1, in.inner};
  if (!shares_along_inner(in) && shares_along_outer(in)) {
    std::swap(in.inner, in.outer);
    for (auto* strides : {&in.matrix, &in.vectors, &numbers})
      std::swap(strides->inner, strides->outer);
  }
  // The factoring reads scattered matrices far apart, which only many lines repay.
  if (!shares_along_inner(in) || in.inner < (is_scattered(in) ? 32 : 3)) return {};
  Bytes bytes;
  with_type(in.type, [&](auto value) {
    using T = decltype(value);
    if (job.width() <= 5)
      bytes = run_class<T, 5>(job, in, numbers);
    else if (job.width() <= 11)
      bytes = run_class<T, 11>(job, in, numbers);
    else
      bytes = run_class<T, SOLVERBENCH_WIDEST_BAND>(job, in, numbers);
  });
  return bytes;
}

}  // namespace solverbench::kernels
