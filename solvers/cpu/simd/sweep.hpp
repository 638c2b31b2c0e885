// Gaussian elimination without pivoting, a row at a time, in each of several lanes.
#pragma once

#include <algorithm>
#include <optional>

#include "solvers/cpu/simd/lanes.hpp"

namespace solverbench::simd {

/// A row of A = L·U with a unit U: L's entries, the reciprocal of the pivot, and U's entries.
template <class T, int K>
using FactoredRow = std::array<T, 2 * K + 1>;

/// Subtracts the rows above from a row of A. `above(j, k)` is U's entry k in the row j above.
template <int K, class T>
[[gnu::always_inline]] inline void eliminate_in_row(FactoredRow<T, K>& a, const auto& above) {
  UNROLLED for (int j = K; j > 0; --j) {
    UNROLLED for (int k = 1; k <= K; ++k) a[K - j + k] -= a[K - j] * above(j, k);
  }
}

/// The last row's diagonal entry, changed by a rounding error if its pivot would cancel to zero. A
/// singular system with a consistent b then gets one of its solutions.
template <int K, class T>
T last_diagonal(FactoredRow<T, K> a, const auto& above) {
  const T given = a[K];
  eliminate_in_row<K>(a, above);
  return magnitude(a[K]) == 0 ? given * T{1 + 2 * std::numeric_limits<Size<T>>::epsilon()} : given;
}

/// Turns a row of A into its factors.
template <int K, class T>
[[gnu::always_inline]] inline void factor_row(FactoredRow<T, K>& a, const auto& above) {
  eliminate_in_row<K>(a, above);
  a[K] = reciprocal(a[K]);
  UNROLLED for (int k = 1; k <= K; ++k) a[K + k] *= a[K];
}

template <int K, class T>
void factor_matrix(Diagonals<T, K> diagonals, Index rows, Index row_stride,
                   FactoredRow<T, K>* factors) {
  std::array<FactoredRow<T, K>, K> above{};
  for (Index row = 0; row < rows; ++row) {
    FactoredRow<T, K> a{};
    UNROLLED for (int k = 0; k <= 2 * K; ++k) {
      if (row + k >= K && row + k < rows + K) a[k] = diagonals[k][row * row_stride];
    }
    const auto in_u = [&](int j, int k) { return above[j - 1][K + k]; };
    if (row == rows - 1) a[K] = last_diagonal<K>(a, in_u);
    factor_row<K>(a, in_u);
    UNROLLED for (int j = K - 1; j > 0; --j) above[j] = above[j - 1];
    factors[row] = above[0] = a;
  }
}

/// The lanes have a matrix each or, if they `share` one, its factors. `Count` is Index, or a
/// constant where the number of lanes is known.
template <class T, int K, class Count, bool share>
struct Sweep {
  static constexpr Index most_lanes = 16 * line<T>;

  /// For each row, and for K more at each end: the forward result, which x replaces, and then U.
  T* workspace;
  Index rows;
  Count lanes;
  const FactoredRow<T, K>* factors = nullptr;
  /// The rows are part of a longer system, and x beyond their ends is given.
  bool is_inner = false;
  Index first = 0;  ///< The workspace no longer holds the rows before it.

  Index pitch() const { return (share ? 1 : K + 1) * lanes; }
  T* x(Index row) const { return workspace + (row - first + K) * pitch(); }

  void clear_end(Index row) const { std::fill_n(x(row), K * pitch(), T{}); }

  /// After how many rows above `end` the unknowns from there on no longer matter, if that is at
  /// most `most`. The product of U's entries bounds their influence.
  std::optional<Index> rows_to_fade(Index end, Index most) const {
    const Index count = share ? 1 : Index{lanes};
    std::array<std::array<Size<T>, most_lanes>, K> ties{};
    for (auto& row : ties) std::fill_n(row.begin(), count, 1);
    const auto has_faded = [&](const auto& row) {
      return std::all_of(row.begin(), row.begin() + count,
                         [](auto tie) { return tie < negligible<T>; });
    };
    for (Index row = end - 1; row >= end - most; --row) {
      const T* const u = share ? &factors[row][K] : x(row);
      INDEPENDENT for (Index lane = 0; lane < count; ++lane) {
        Size<T> sum = 0;
        UNROLLED for (int k = K; k > 0; --k) {
          sum += magnitude(u[k * count + lane]) * ties[k - 1][lane];
          if (k > 1) ties[k - 1][lane] = ties[k - 2][lane];
        }
        ties[0][lane] = sum + negligible<T> / 1024;  // So that it never becomes subnormal.
      }
      if ((end - row) % 4 == 0 && std::all_of(ties.begin(), ties.end(), has_faded))
        return end - row;
    }
    return std::nullopt;
  }

  /// For each lane. They last until the thread's next call.
  const T* last_diagonals(Diagonals<T, K> entries) const {
    thread_local std::array<T, most_lanes> diagonals;
    const T* const here = x(rows - 1);
    const Index count = lanes;
    for (Index lane = 0; lane < count; ++lane) {
      FactoredRow<T, K> a{};
      UNROLLED for (int k = 0; k <= K; ++k) a[k] = entries[k][lane];
      diagonals[lane] =
          last_diagonal<K>(a, [&](int j, int k) { return here[k * count + lane - j * pitch()]; });
    }
    return diagonals.data();
  }

  [[gnu::always_inline]] void down(Index row, Diagonals<T, K> entries, const T* b) const {
    T* const here = x(row);
    const Index count = lanes;
    const Index step = pitch();
    const FactoredRow<T, K> shared = share ? factors[row] : FactoredRow<T, K>{};
    if (!share && !is_inner && (row < K || row >= rows - K)) {
      // An unused end may hold NaN. It is multiplied by zero, so any finite number can stand in.
      UNROLLED for (int k = 0; k <= 2 * K; ++k) {
        if (row + k < K || row + k >= rows + K) entries[k] = entries[K];
      }
      if (row == rows - 1) entries[K] = last_diagonals(entries);
    }
    INDEPENDENT for (Index lane = 0; lane < count; ++lane) {
      FactoredRow<T, K> a = shared;
      if constexpr (!share) {
        UNROLLED for (int k = 0; k <= 2 * K; ++k) a[k] = entries[k][lane];
        factor_row<K>(a, [&](int j, int k) { return here[k * count + lane - j * step]; });
        UNROLLED for (int k = 1; k <= K; ++k) here[k * count + lane] = a[K + k];
      }
      T y = b[lane];
      UNROLLED for (int j = K; j > 0; --j) y -= a[K - j] * here[lane - j * step];
      here[lane] = y * a[K];
    }
  }

  [[gnu::always_inline]] void up(Index row) const {
    T* const here = x(row);
    const Index count = lanes;
    const Index step = pitch();
    const FactoredRow<T, K> shared = share ? factors[row] : FactoredRow<T, K>{};
    INDEPENDENT for (Index lane = 0; lane < count; ++lane) {
      T sum = here[lane];
      UNROLLED for (int k = K; k > 0; --k) {
        sum -= (share ? shared[K + k] : here[k * count + lane]) * here[lane + k * step];
      }
      here[lane] = sum;
    }
  }
};

}  // namespace solverbench::simd
