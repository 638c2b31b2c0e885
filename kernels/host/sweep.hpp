// Gaussian elimination without pivoting, a row at a time, in each of several lanes.
#pragma once

#include <algorithm>
#include <optional>

#include "kernels/host/lanes.hpp"

namespace solverbench::kernels::host {

/// A row of A = L·U with a unit U: L's entries, the reciprocal of the pivot, and U's entries.
template <class T, int K>
using FactoredRow = std::array<T, 2 * K + 1>;

/// Turns a row of A into its factors, and returns its `miss_of`. `above(j, k)` is U's entry k in
/// the row j above.
template <int K, class T>
[[gnu::always_inline]] inline RealOf<T> factor_row(FactoredRow<T, K>& a, const auto& above) {
  const T diagonal = a[K];
  RealOf<T> loss = 0;
  UNROLLED for (int j = K; j > 0; --j) {
    UNROLLED for (int k = 1; k <= K; ++k) {
      const T product = a[K - j] * above(j, k);
      a[K - j + k] -= product;
      loss += magnitude(product);
    }
  }
  a[K] = reciprocal(a[K]);
  UNROLLED for (int k = 1; k <= K; ++k) a[K + k] *= a[K];
  return miss_of(diagonal, loss / K, a[K]);
}

/// One row of the substitution down. `above(j)` is the result in the row j above.
template <int K, class T>
[[gnu::always_inline]] inline T substitute_row(const FactoredRow<T, K>& a, T b, const auto& above) {
  UNROLLED for (int j = K; j > 0; --j) b -= a[K - j] * above(j);
  return b * a[K];
}

/// Returns whether the matrix needed no pivoting.
template <int K, class T>
bool factor_matrix(Diagonals<T, K> diagonals, Index rows, Index row_stride,
                   FactoredRow<T, K>* factors) {
  std::array<FactoredRow<T, K>, K> above{};
  std::array<T, K> trials{};
  for (Index row = 0; row < rows; ++row) {
    FactoredRow<T, K> a{};
    UNROLLED for (int k = 0; k <= 2 * K; ++k) {
      if (row + k >= K && row + k < rows + K) a[k] = diagonals[k][row * row_stride];
    }
    const T side = a[K] * RealOf<T>(trial_sign(row));
    if (factor_row<K>(a, [&](int j, int k) { return above[j - 1][K + k]; }) > 0) return false;
    trials[row % K] = substitute_row<K>(a, side, [&](int j) { return trials[(row + K - j) % K]; });
    if (miss_of(trials[row % K]) > 0) return false;
    UNROLLED for (int j = K - 1; j > 0; --j) above[j] = above[j - 1];
    factors[row] = above[0] = a;
  }
  return true;
}

/// What the sweep of lanes that have a matrix each has found so far.
template <class T, int K>
struct Watch {
  static constexpr Index most_lanes = 16 * line<T>;

  explicit Watch(Index lanes) {
    std::fill_n(misses.begin(), lanes, 0);
    for (auto& row : trials) std::fill_n(row.begin(), lanes, T{});
  }

  std::array<RealOf<T>, most_lanes> misses;
  std::array<std::array<T, most_lanes>, K> trials;  ///< A ring of the last rows.
};

/// The lanes have a matrix each or, if they `share` one, its factors. `Count` is Index, or a
/// constant where the number of lanes is known.
template <class T, int K, class Count, bool share>
struct Sweep {
  /// For each row, and for K more at each end: the forward result, which x replaces, and then U.
  T* workspace;
  Index rows;
  Count lanes;
  const FactoredRow<T, K>* factors = nullptr;
  Watch<T, K>* watch = nullptr;
  /// The rows are part of a longer system, and x beyond their ends is given.
  bool is_inner = false;
  Index first = 0;  ///< The workspace no longer holds the rows before it.

  Index pitch() const { return (share ? 1 : K + 1) * lanes; }
  T* x(Index row) const { return workspace + (row - first + K) * pitch(); }

  bool needs_pivoting() const {
    const auto misses = watch->misses.begin();
    return !share && std::any_of(misses, misses + lanes, [](auto count) { return count > 0; });
  }

  void clear_end(Index row) const { std::fill_n(x(row), K * pitch(), T{}); }

  /// After how many rows above `end` the unknowns from there on no longer matter, if that is at
  /// most `most`. The product of U's entries bounds their influence.
  std::optional<Index> rows_to_fade(Index end, Index most) const {
    const Index count = share ? 1 : Index{lanes};
    std::array<std::array<RealOf<T>, Watch<T, K>::most_lanes>, K> ties{};
    for (auto& row : ties) std::fill_n(row.begin(), count, 1);
    const auto has_faded = [&](const auto& row) {
      return std::all_of(row.begin(), row.begin() + count,
                         [](auto tie) { return tie < negligible<T>; });
    };
    for (Index row = end - 1; row >= end - most; --row) {
      const T* const u = share ? &factors[row][K] : x(row);
      INDEPENDENT for (Index lane = 0; lane < count; ++lane) {
        RealOf<T> sum = 0;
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
    }
    const auto sign = RealOf<T>(trial_sign(row));
    std::array<T*, K + 1> trials{};  // Of this row, and of those above it.
    UNROLLED for (int j = 0; j <= K; ++j) trials[j] = watch->trials[(row + K - j) % K].data();
    INDEPENDENT for (Index lane = 0; lane < count; ++lane) {
      FactoredRow<T, K> a = shared;
      if constexpr (!share) {
        UNROLLED for (int k = 0; k <= 2 * K; ++k) a[k] = entries[k][lane];
        const T side = a[K] * sign;
        const RealOf<T> miss =
            factor_row<K>(a, [&](int j, int k) { return here[k * count + lane - j * step]; });
        trials[0][lane] = substitute_row<K>(a, side, [&](int j) { return trials[j][lane]; });
        watch->misses[lane] += miss + miss_of(trials[0][lane]);
        UNROLLED for (int k = 1; k <= K; ++k) here[k * count + lane] = a[K + k];
      }
      here[lane] = substitute_row<K>(a, b[lane], [&](int j) { return here[lane - j * step]; });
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

}  // namespace solverbench::kernels::host
