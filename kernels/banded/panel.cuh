// One thread's elimination. The same step condenses a run of rows and merges two condensed runs.
#pragma once

#include <algorithm>

#include "kernels/number.cuh"
#include "kernels/systems/job.hpp"
#include "kernels/systems/singular.hpp"

namespace solverbench::kernels {

/// What a kernel is compiled for. `Width` diagonals lie on each side of the main one. A `Shared`
/// matrix keeps its factors, for one right-hand side after another.
template <class T, int Width, Pivoting Choice, bool Shared = false>
struct Method {
  using Value = T;
  using Unshared = Method<T, Width, Choice>;
  static constexpr int width = Width;
  static constexpr bool stable = Choice == Pivoting::always, checked = Choice == Pivoting::checked;
  static constexpr bool shared = Shared;
  /// That of neighbours.cuh. Pivoting mixes the equations of a tile's two ends.
  static constexpr bool has_shortcut = !stable && !Shared;
  /// The unknowns that the rows on both sides of a cut share.
  static constexpr int seam = 2 * Width;

  /// Whether a condensed equation involves one of the unknowns of its two seams. Without pivoting
  /// the first equations never reach past the right cut, nor the last past the left.
  __host__ __device__ static constexpr bool reaches(int equation, int unknown) {
    return stable || (equation < Width ? unknown < 3 * Width : unknown >= Width);
  }
};

struct DoNothing {
  __device__ void operator()(int /*eliminated*/) const {}
};

/// `Interior` + seam equations in a left seam, `Interior` unknowns that no other equation has, and
/// a right seam. Every loop unrolls, so the compiler knows which entries exist: the panel lives in
/// registers, and neither its zeros nor the factors that nobody reads again cost anything.
template <class M, int Interior>
class Panel {
 public:
  using T = typename M::Value;
  using Real = RealOf<T>;
  static constexpr int rows = Interior + M::seam, unknowns = Interior + 2 * M::seam;

  T side[rows] = {};  ///< The right-hand side.
  T x[unknowns] = {};

  __device__ __forceinline__ void set(int row, int column, T value) {
    value_[row][column] = value;
    exists_[row][column] = true;
  }
  __device__ __forceinline__ T get(int row, int column) const { return value_[row][column]; }

  /// The row that holds an equation between the seams, once that many unknowns are eliminated.
  __device__ static constexpr int remainder_row(int equation, int eliminated = Interior) {
    return equation < M::width ? equation : equation + eliminated;
  }
  /// The row that gives an interior unknown.
  __device__ static constexpr int pivot_row(int unknown) { return M::width + unknown; }

  __device__ __forceinline__ Real size_of_column(int column) const {
    Real size = 0;
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      if (exists_[row][column]) size += magnitude(value_[row][column]);
    }
    return size;
  }

  /// Scales the caller's rows, which begin at `first`, so that pivots are chosen by their size
  /// within their own rows.
  __device__ __forceinline__ void equilibrate(int first = 0) {
#pragma unroll
    for (int i = first; M::stable && i < rows; ++i) {
      Real size = magnitude(value_[i][i]);
#pragma unroll
      for (int k = 1; k <= M::seam; ++k) size += magnitude(value_[i][i + k]);
      const Real scale = unit_scale(size);
#pragma unroll
      for (int k = 0; k <= M::seam; ++k) value_[i][i + k] = value_[i][i + k] * scale;
      side[i] = side[i] * scale;
    }
  }

  /// Eliminates the interior unknowns. Each one's column is left with the reciprocal of its pivot,
  /// and with the multiples of the pivot's row that the other rows lost. Before unknown K it calls
  /// `at_step(K)`, and the first K + seam rows are then condensed as if the panel ended there.
  template <class Visit = DoNothing>
  __device__ __forceinline__ void condense(Visit at_step = {}) {
    if constexpr (M::checked) keep_diagonal();
    eliminate_from<0, false>(nullptr, at_step);
  }

  /// The last pivots of a system of n rows, with the arguments of `settle_last_pivot`.
  struct LastPivots {
    Index n;
    Real recent[M::seam];
    Cancellation<Real> found[M::seam];
  };

  /// For the panel that finishes a system. Returns what became of the system's pivots.
  __device__ __forceinline__ int condense_last(LastPivots& last) {
    if constexpr (M::checked) keep_diagonal();
    const int finding = eliminate_from<0, true>(&last, DoNothing{});
    return is_bounded_ ? finding : SOLVERBENCH_ZERO_PIVOT;
  }

  /// False once a checked method has met a step that needed pivoting.
  __device__ __forceinline__ bool is_bounded() const { return is_bounded_; }
  /// Of rows that are scaled to about 1.
  __device__ __forceinline__ bool has_small_pivot() const { return has_small_pivot_; }

  __device__ __forceinline__ void spoil() {
#pragma unroll
    for (T& value : x) value = one<T>() * NAN;
  }

  /// Does to a new right-hand side what `condense` did to the old one.
  template <int K = 0>
  __device__ __forceinline__ void replay() {
    if constexpr (K < Interior) {
      eliminate_in_side<K>();
      replay<K + 1>();
    }
  }

  /// The exchanges of rows that a merge has made, a bit for each.
  __device__ __forceinline__ unsigned swaps() const {
    static_assert(Interior * most_rivals <= 32);
    unsigned bits = 0;
#pragma unroll
    for (int k = 0; k < Interior * most_rivals; ++k) bits |= swapped_[k] ? 1U << k : 0;
    return bits;
  }
  __device__ __forceinline__ void set_swaps(unsigned bits) {
#pragma unroll
    for (int k = 0; k < Interior * most_rivals; ++k) swapped_[k] = (bits >> k & 1) != 0;
  }

  /// Finds the interior of x from its seams, from unknown `K` back to the first. After
  /// unknown K it calls `at_step(K)`, where a panel that ended there takes its right seam.
  template <int K = Interior - 1, class Visit = DoNothing>
  __device__ __forceinline__ void expand(Visit at_step = {}) {
    if constexpr (K >= 0) {
      using Front = FrontAt<K>;
      T sum = side[Front::pivot];
      // The unknown that was found last comes last, so that the others need not wait for it.
#pragma unroll
      for (int step = 0; step < Front::columns; ++step) {
        const int j = Front::column(step < M::seam ? step : Front::columns - 1 + M::seam - step);
        if (exists_[Front::pivot][j]) sum = less_product(sum, value_[Front::pivot][j], x[j]);
      }
      x[Front::leading] = sum;
      at_step(K);
      expand<K - 1>(at_step);
    }
  }

 private:
  static constexpr int most_rivals = 2 * M::seam - 1;

  /// The rows and columns, other than the pivot's, that can be at work on interior unknown K: those
  /// of the left seam and those just past the pivot. The compiler would find that the others are
  /// empty, but only after unrolling them, which takes it several times as long.
  template <int K>
  struct FrontAt {
    static constexpr int pivot = M::width + K, leading = M::seam + K;
    static constexpr int rivals = std::min(2 * M::seam, rows - K) - 1;
    static constexpr int columns = std::min(3 * M::seam, unknowns - K) - 1;

    __device__ static constexpr int row(int i) { return i < M::width ? i : K + i + 1; }
    __device__ static constexpr int column(int j) { return j < M::seam ? j : K + j + 1; }
  };

  /// By recursion, since the compiler gives up unrolling the largest panels' loop.
  template <int K, bool IsLast, class Visit>
  __device__ __forceinline__ int eliminate_from([[maybe_unused]] LastPivots* last,
                                                [[maybe_unused]] Visit at_step) {
    int finding = SOLVERBENCH_SOUND;
    if constexpr (K < Interior) {
      using Front = FrontAt<K>;
      constexpr int pivot = Front::pivot, leading = Front::leading;
      at_step(K);
#pragma unroll
      for (int i = 0; i < Front::rivals; ++i) {
        if (M::stable && exists_[Front::row(i)][leading])
          swapped_[K * most_rivals + i] = take_if_larger<Front>(Front::row(i));
      }
      if constexpr (IsLast) finding = settle(value_[pivot][leading], *last, K);
      has_small_pivot_ |= magnitude(value_[pivot][leading]) <= half_the_digits<Real>;
      const T inverse = reciprocal(value_[pivot][leading]);
      set(pivot, leading, inverse);
#pragma unroll
      for (int step = 0; step < Front::columns; ++step) {
        const int j = Front::column(step);
        if (exists_[pivot][j]) value_[pivot][j] = value_[pivot][j] * inverse;
      }
      if constexpr (M::checked) check_growth<Front>();
#pragma unroll
      for (int i = 0; i < Front::rivals; ++i) {
        if (exists_[Front::row(i)][leading]) subtract<Front>(Front::row(i));
      }
      eliminate_in_side<K>();
      const int later = eliminate_from<K + 1, IsLast>(last, at_step);
      if (finding != SOLVERBENCH_ZERO_PIVOT && later != SOLVERBENCH_SOUND) finding = later;
    }
    return finding;
  }

  __device__ __forceinline__ void keep_diagonal() {
#pragma unroll
    for (int row = 0; row < rows; ++row) diagonal_[row] = magnitude(value_[row][row + M::width]);
  }

  /// NaN fails the test.
  template <class Front>
  __device__ __forceinline__ void check_growth() {
    Real pivot_row_size = 0;
#pragma unroll
    for (int step = 0; step < Front::columns; ++step) {
      const int j = Front::column(step);
      if (exists_[Front::pivot][j]) pivot_row_size += magnitude(value_[Front::pivot][j]);
    }
    pivot_row_size *= Real{1} / most_growth;
#pragma unroll
    for (int i = 0; i < Front::rivals; ++i) {
      const int row = Front::row(i);
      if (exists_[row][Front::leading])
        is_bounded_ &= magnitude(value_[row][Front::leading]) * pivot_row_size <= diagonal_[row];
    }
  }

  template <int K>
  __device__ __forceinline__ void eliminate_in_side() {
    using Front = FrontAt<K>;
    T& held = side[Front::pivot];
#pragma unroll
    for (int i = 0; i < Front::rivals; ++i) {
      if (M::stable && exists_[Front::row(i)][Front::leading])
        swap_if(swapped_[K * most_rivals + i], held, side[Front::row(i)]);
    }
    held = held * value_[Front::pivot][Front::leading];
#pragma unroll
    for (int i = 0; i < Front::rivals; ++i) {
      const int row = Front::row(i);
      if (exists_[row][Front::leading])
        side[row] = less_product(side[row], value_[row][Front::leading], held);
    }
  }

  /// A zero pivot anywhere in the tree reaches the last panel as NaN or infinity. A checked method
  /// leaves a system that may be singular to the stable one.
  __device__ __forceinline__ static int settle(T& pivot, LastPivots& last, int k) {
    if constexpr (M::stable) return settle_last_pivot(pivot, last.recent[k], last.n, last.found[k]);
    const Real least = M::checked ? last.recent[k] / least_cancellation : 0;
    return is_finite(pivot) && magnitude(pivot) > least ? SOLVERBENCH_SOUND
                                                        : SOLVERBENCH_ZERO_PIVOT;
  }

  /// By selection, not by a branch, so that a warp stays together.
  __device__ __forceinline__ static void swap_if(bool wanted, T& first, T& second) {
    const T held = first;
    const T offered = second;
    first = wanted ? offered : held;
    second = wanted ? held : offered;
  }

  template <class Front>
  __device__ __forceinline__ bool take_if_larger(int row) {
    constexpr int pivot = Front::pivot, leading = Front::leading;
    const bool is_larger = magnitude(value_[row][leading]) > magnitude(value_[pivot][leading]);
    swap_if(is_larger, value_[pivot][leading], value_[row][leading]);
#pragma unroll
    for (int step = 0; step < Front::columns; ++step) {
      const int j = Front::column(step);
      if (!exists_[pivot][j] && !exists_[row][j]) continue;
      exists_[pivot][j] = exists_[row][j] = true;
      swap_if(is_larger, value_[pivot][j], value_[row][j]);
    }
    return is_larger;
  }

  template <class Front>
  __device__ __forceinline__ void subtract(int row) {
    constexpr int pivot = Front::pivot;
    const T factor = value_[row][Front::leading];
#pragma unroll
    for (int step = 0; step < Front::columns; ++step) {
      const int j = Front::column(step);
      if (exists_[pivot][j]) set(row, j, less_product(value_[row][j], factor, value_[pivot][j]));
    }
  }

  T value_[rows][unknowns] = {};
  bool exists_[rows][unknowns] = {};
  bool swapped_[rows * most_rivals] = {};
  Real diagonal_[rows] = {};  ///< As it was before the first step.
  bool is_bounded_ = true, has_small_pivot_ = false;
};

}  // namespace solverbench::kernels
