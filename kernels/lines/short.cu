// Narrow systems of a few rows, which would leave the panel of a tile mostly empty. Each thread
// eliminates one system in shared memory, without pivoting.
#include "kernels/banded/narrow_systems.hpp"
#include "kernels/lines/staging.cuh"
#include "kernels/number.cuh"
#include "kernels/systems/job.hpp"
#include "kernels/systems/zero_sums.hpp"

namespace solverbench::kernels {
namespace {

template <class T, int Width>
class ShortSystems {
 public:
  static constexpr int most_threads = 128;

  /// Blocks are small, so that a processor has some that load while others compute.
  explicit ShortSystems(const Job& job)
      : in_(as_narrow(job.systems)),
        pending_(job.pending),
        matrices_(in_.matrix.row, sizeof(T)),
        vectors_(in_.vectors.row, sizeof(T)),
        n_(static_cast<int>(in_.n)),
        has_one_matrix_((in_.matrix.inner | in_.matrix.outer) == 0) {
    while (lines_ > warp_size && (shared_bytes() > 24 << 10 || lines_ * 256 > job.count()))
      lines_ /= 2;
  }

  Grid grid() const {
    return {divide_up(in_.inner * in_.outer, lines_), std::min(lines_, most_threads),
            shared_bytes(), 1, pending_.exists()};
  }

  __device__ __forceinline__ void solve() const {
    let_next_launch_start();
    wait_for_earlier_launch();
    if (pending_.was_skipped()) return;
    const Index first = Index{blockIdx.x} * lines_;
    const auto lines = static_cast<int>(min(Index{lines_}, in_.inner * in_.outer - first));
    Index* const starts = shared_memory<Index>();
    for (int line = threadIdx.x; line < lines; line += blockDim.x) {
      starts[line] = start_of(first + line, in_.inner, in_.vectors);
      if (!has_one_matrix_) starts[lines_ + line] = start_of(first + line, in_.inner, in_.matrix);
    }
    __syncthreads();
    request(starts, lines);
    finish_copies();
    // In place, the x of a pending system is still another method's b.
    Index* const are_left = starts + lines_;
    bool leaves_none = true;
#pragma unroll 1
    for (int line = threadIdx.x; line < lines; line += blockDim.x) {
      const Index system = first + line;
      const bool is_sound = eliminate(line, diagonal_shift<T>(in_, system));
      substitute(line);
      if (pending_.exists()) pending_.record(system, !is_sound);
      if (in_.zero_pivot != nullptr)
        in_.zero_pivot[system] = is_sound ? SOLVERBENCH_SOUND : SOLVERBENCH_ZERO_PIVOT;
      are_left[line] = !is_sound && pending_.exists() ? 1 : 0;
      leaves_none &= is_sound;
    }
    leaves_none = __syncthreads_and(leaves_none) != 0;
    vectors_.for_each(starts, lines, 0, n_, [&](int line, int row, Index at) {
      if (leaves_none || are_left[line] == 0) static_cast<T*>(in_.x)[at] = array(0, line)[row];
    });
  }

 private:
  using Real = RealOf<T>;
  static constexpr int diagonals = 2 * Width + 1;

  // Shared memory holds an array of lines for b, and one for each diagonal. Those above the main
  // one come first, and U takes their place. One matrix for all is held once, after U.
  Index shared_bytes() const {
    const int runs = has_one_matrix_ ? (1 + Width) * lines_ + diagonals : (1 + diagonals) * lines_;
    return 2 * lines_ * sizeof(Index) + runs * pitch() * sizeof(T);
  }
  __host__ __device__ int pitch() const { return n_ | 1; }
  __device__ T* array(int number, int line) const {
    return reinterpret_cast<T*>(shared_memory<Index>() + 2 * lines_) +
           (number * lines_ + line) * pitch();
  }
  /// That of the first line.
  __device__ T* diagonal(int offset) const {
    return computed_now(has_one_matrix_ ? array(1 + Width, Width + offset)
                                        : array(offset > 0 ? offset : Width + 1 - offset, 0));
  }

  __device__ __forceinline__ void request(const Index* starts, int lines) const {
    const T* given[diagonals];
    T* staged[diagonals];
    bool exists[diagonals];
#pragma unroll
    for (int k = 0; k < diagonals; ++k) {
      exists[k] = -in_.lower <= k - Width && k - Width <= in_.upper;
      given[k] = static_cast<const T*>(in_.diagonals[exists[k] ? in_.lower + k - Width : 0]);
      staged[k] = diagonal(k - Width);
    }
    // What lies outside the matrix becomes zero.
    const auto request_row = [&](int line, int row, Index at) {
#pragma unroll
      for (int k = 0; k < diagonals; ++k) {
        start_copy_or_zero(
            staged[k] + line * pitch() + row, given[k] + at,
            k == Width || (exists[k] && (k < Width ? row >= Width - k : row + k - Width < n_)));
      }
    };
    vectors_.for_each(starts, lines, 0, n_, [&](int line, int row, Index at) {
      start_copy(array(0, line) + row, static_cast<const T*>(in_.b) + at, true);
    });
    if (!has_one_matrix_) return matrices_.for_each(starts + lines_, lines, 0, n_, request_row);
    for (int row = threadIdx.x; row < n_; row += blockDim.x)
      request_row(0, row, row * in_.matrix.row);
  }

  /// Returns whether the pivots were sound, and if it may leave the system, whether none grew and
  /// the matrix does not look singular.
  __device__ __forceinline__ bool eliminate(int line, T shift) const {
    const T* given[diagonals];
    T* kept[Width + 1];
#pragma unroll
    for (int k = 0; k < diagonals; ++k) {
      given[k] = diagonal(k - Width) + (has_one_matrix_ ? 0 : line * pitch());
      if (k <= Width) kept[k] = computed_now(array(k < Width ? 1 + k : 0, line));
    }
    T above[Width][Width + 1] = {};  // The last rows of U, and then their right-hand sides.
    const auto matrix = band_view<Width>({n_, Width, Width, false}, [&](Index row, int offset) {
      return given[Width + offset][row] + (offset == 0 ? shift : T{});
    });
    bool is_bounded = pending_.exists() && !matrix.zero_sums_at_ends().any();
    T product{};
#pragma unroll 2
    for (int row = 0; row < n_; ++row) {
      T own[diagonals];
#pragma unroll
      for (int k = 0; k < diagonals; ++k) own[k] = given[k][row];
      own[Width] += shift;
      T rest = kept[Width][row];
      const Real size = magnitude(own[Width]);
#pragma unroll
      for (int k = 0; k < Width; ++k) {
        Real lost = 0;
#pragma unroll
        for (int j = 0; j < Width; ++j) {
          own[k + 1 + j] = less_product(own[k + 1 + j], own[k], above[k][j]);
          lost += magnitude(above[k][j]);
        }
        rest = less_product(rest, own[k], above[k][Width]);
        is_bounded &= magnitude(own[k]) * lost <= most_growth * size;
      }
      is_bounded &= magnitude(own[Width]) > half_the_digits<Real> * size;
      const T inverse = reciprocal(own[Width]);
      product = less_product(product, own[Width], inverse);
#pragma unroll
      for (int j = 0; j <= Width; ++j) {
#pragma unroll
        for (int k = 0; k + 1 < Width; ++k) above[k][j] = above[k + 1][j];
        kept[j][row] = above[Width - 1][j] =
            j < Width ? own[Width + 1 + j] * inverse : rest * inverse;
      }
    }
    return is_finite(product) && (is_bounded || !pending_.exists());
  }

  __device__ __forceinline__ void substitute(int line) const {
    T later[Width] = {};
#pragma unroll 2
    for (int row = n_ - 1; row >= 0; --row) {
      T sum = array(0, line)[row];
#pragma unroll
      for (int j = Width - 1; j >= 0; --j) {
        sum = less_product(sum, array(1 + j, line)[row], later[j]);
        if (j > 0) later[j] = later[j - 1];
      }
      array(0, line)[row] = later[0] = sum;
    }
  }

  NarrowSystems in_;
  Pending pending_;
  StagedLines matrices_, vectors_;
  int n_, lines_ = 1024;  // Of a block.
  bool has_one_matrix_;
};

template <class Systems>
__global__ void __launch_bounds__(Systems::most_threads)
    solve_short_systems(const __grid_constant__ Systems systems) {
  systems.solve();
}

template <class T, int Width>
Bytes run_width(const Job& job) {
  const ShortSystems<T, Width> systems(job);
  const auto kernel = solve_short_systems<ShortSystems<T, Width>>;
  if (systems.grid().shared_bytes > capacity_for(kernel).shared_bytes) return {};
  if (job.launches) launch(kernel, systems.grid(), job.stream, systems);
  return 0;
}

}  // namespace

Bytes solve_short(const Job& job) {
  // A few systems end sooner if several threads share the rows of each.
  const Index processors = capacity_for(solve_short_systems<ShortSystems<float, 1>>).processors;
  if (job.is_periodic() || job.systems.n > (job.count() < warp_size * processors ? 16 : 32))
    return {};
  Bytes bytes;
  with_type(job.systems.type, [&](auto value) {
    using T = decltype(value);
    bytes = job.width() < 2 ? run_width<T, 1>(job) : run_width<T, 2>(job);
  });
  return bytes;
}

}  // namespace solverbench::kernels
