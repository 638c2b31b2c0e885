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
  static constexpr int most_threads = 64;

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
        lines_(static_cast<int>(std::min<Index>(in.inner, most_threads))),
        blocks_each_(divide_up(in.inner, lines_)),
        chunks_(divide_up(in.n, chunk_bytes / sizeof(T))),
        rows_(static_cast<int>(divide_up(in.n, chunks_))),
        is_scattered_(is_scattered(in)) {}

  Grid grid() const {
    const Index bytes =
        rows_ * sizeof(Row) + most_threads * sizeof(Index) + lines_ * pitch() * sizeof(T);
    return {factors_.matrices * blocks_each_,
            static_cast<int>(divide_up(lines_, warp_size)) * warp_size, bytes, 1, true};
  }

  __device__ __forceinline__ void solve() const {
    let_next_launch_start();
    wait_for_earlier_launch();
    if (pending_.was_skipped()) return;
    // Blocks that read the same sectors run together, and find them in the cache.
    const Index matrix = is_scattered_ ? blockIdx.x % factors_.matrices : blockIdx.x / blocks_each_;
    const Index first =
        (is_scattered_ ? blockIdx.x / factors_.matrices : blockIdx.x % blocks_each_) * lines_;
    const auto lines = static_cast<int>(min(Index{lines_}, sharers_ - first));
    const bool is_sound = factors_.is_sound(matrix) != 0;
    if (static_cast<int>(threadIdx.x) < lines) {
      const Index line = first + threadIdx.x;
      starts()[threadIdx.x] = line * strides_.inner + matrix * strides_.outer;
      const Index system = line * numbers_.inner + matrix * numbers_.outer;
      if (pending_.exists()) pending_.record(system, !is_sound);
      if (zero_pivot_ != nullptr)
        zero_pivot_[system] = is_sound ? SOLVERBENCH_SOUND : SOLVERBENCH_ZERO_PIVOT;
    }
    if (!is_sound && pending_.exists()) return;
    sweep<false>(factors_.of(matrix, false), lines);
    sweep<true>(factors_.of(matrix, true), lines);
  }

 private:
  using Row = FactorRow<T, Reach>;
  using Word = Pack<std::int32_t, 4>;
  static constexpr Index chunk_bytes = 384;  // Of one line.

  __host__ __device__ int pitch() const { return rows_ | 1; }
  __device__ Index* starts() const {
    return reinterpret_cast<Index*>(shared_memory<Row>() + rows_);
  }
  __device__ T* staged(int line) const {
    return reinterpret_cast<T*>(starts() + most_threads) + line * pitch();
  }

  /// x holds what the way down leaves for the way up. The last chunk stays in shared memory.
  template <bool IsUp>
  __device__ __forceinline__ void sweep(const Row* factors, int lines) const {
    T recent[Reach] = {};
    for (Index step = 0; step < chunks_; ++step) {
      const Index chunk = IsUp ? chunks_ - 1 - step : step, first = chunk * rows_;
      const auto rows = static_cast<int>(min(Index{rows_}, factors_.n - first));
      const bool is_last = chunk + 1 == chunks_;
      __syncthreads();
      for (int k = threadIdx.x; k < rows * int{sizeof(Row) / sizeof(Word)}; k += blockDim.x)
        start_copy(shared_memory<Word>() + k, reinterpret_cast<const Word*>(factors + first) + k,
                   true);
      if (!IsUp || !is_last) {
        vectors_.for_each(starts(), lines, first, rows, [&](int line, int row, Index at) {
          start_copy(staged(line) + row, (IsUp ? x_ : b_) + at, true);
        });
      }
      finish_copies();
      if (static_cast<int>(threadIdx.x) < lines) substitute<IsUp>(rows, recent);
      if (!IsUp && is_last) return;
      __syncthreads();
      vectors_.for_each(starts(), lines, first, rows,
                        [&](int line, int row, Index at) { x_[at] = staged(line)[row]; });
    }
  }

  template <bool IsUp>
  __device__ __forceinline__ void substitute(int rows, T (&recent)[Reach]) const {
    T* const own = staged(threadIdx.x);
#pragma unroll(Reach > 16 ? 2 : 4)
    for (int step = 0; step < rows; ++step) {
      const int row = IsUp ? rows - 1 - step : step;
      const Row& factors = shared_memory<Row>()[row];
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
  int lines_;  // Of a block.
  Index blocks_each_, chunks_;
  int rows_;  // Of a chunk.
  bool is_scattered_;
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
  if (factoring.grid().shared_bytes > capacity_for(sweep_bands<BandSweep<T, Reach>>).shared_bytes)
    return {};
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
  if (!shares_along_inner(in) || in.inner < 3) return {};
  // Reading far apart pays only if it spares many costly eliminations.
  if (is_scattered(in) && (in.inner < 32 || job.width() * bytes_of_value(in) < 56)) return {};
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
