// One long system, cut into segments that are the lanes:
//
//     head | segment, separator | segment, separator | …
//
// Eliminating the first and the last block of each segment leaves a short system in the head, the K
// rows of each separator and the K rows before it. Once that is solved, the segments are
// independent.
//
// That needs a matrix whose ties fade within a block. Eliminating whole segments would serve any
// other, but is not backward stable where it is barely dominant.
#pragma once

#include <atomic>
#include <vector>

#include "kernels/host/layouts.hpp"
#include "kernels/host/threads.hpp"

namespace solverbench::kernels::host {

/// What elimination leaves of a group of segments. An equation has coefficients for the next K
/// unknowns, then for the separator before the segment, and last its right-hand side.
template <class T, int K>
struct Front {
  static constexpr int rhs = 2 * K;
  using Equation = std::array<std::array<T, Group<T>::size>, rhs + 1>;

  std::array<Equation, K> pivots{};     ///< The last K rows, each with 1 on its diagonal.
  std::array<Equation, K> separator{};  ///< What is to be added to the rows before the segment.

  [[gnu::always_inline]] void eliminate(Diagonals<T, K> entries, const T* b) {
    INDEPENDENT for (Index lane = 0; lane < Group<T>::size; ++lane) {
      FactoredRow<T, K> a{};
      UNROLLED for (int k = 0; k <= 2 * K; ++k) a[k] = entries[k][lane];
      factor_row<K>(a, [&](int j, int k) { return pivots[K - j][k - 1][lane]; });
      UNROLLED for (int k = 0; k <= rhs; ++k) {
        T value = k < K ? a[K + 1 + k] : k == rhs ? b[lane] : T{};
        if (k >= K) {
          UNROLLED for (int j = 0; j < K; ++j) value -= a[j] * pivots[j][k][lane];
          value *= a[K];
        }
        UNROLLED for (int j = 1; j < K; ++j) pivots[j - 1][k][lane] = pivots[j][k][lane];
        pivots[K - 1][k][lane] = value;
      }
      UNROLLED for (Equation& row : separator) {
        const T factor = row[0][lane];
        UNROLLED for (int k = 0; k <= rhs; ++k) {
          const T before = k >= K ? row[k][lane] : k + 1 < K ? row[k + 1][lane] : T{};
          row[k][lane] = before - factor * pivots[K - 1][k][lane];
        }
      }
    }
  }

  /// Whether the two ends are no longer tied. `diagonal(lane, j)` is that of the separator's row j.
  bool has_faded(const auto& diagonal) const {
    bool faded = true;
    for (Index lane = 0; lane < Group<T>::size; ++lane) {
      for (int j = 0; j < K; ++j) {
        for (int k = 0; k < K; ++k) {
          faded = faded && magnitude(pivots[j][K + k][lane]) < negligible<T> &&
                  magnitude(separator[j][k][lane]) / magnitude(diagonal(lane, j)) < negligible<T>;
        }
      }
    }
    return faded;
  }
};

template <class T, int K>
class Segments {
 public:
  Segments(Index n, Index groups)
      : count_(groups * size), period_((n - K) / count_), head_(n - count_ * period_) {}

  Index rows_in_each() const { return period_ - K; }

  /// Returns false if the ties do not fade, or if the matrix needs pivoting. x may not be b.
  bool solve(Diagonals<T, K> diagonals, const T* b, T* x) {
    std::atomic<bool> is_sound = true;
    const Index groups = count_ / size;
    // Two blocks of each segment are condensed, each with about twice the work of a solve.
    share_out(groups, 4 * size * block, [&](Index first, Index end) {
      for (Index group = first; group < end && is_sound; ++group) {
        if (!condense(group, diagonals, b)) is_sound = false;
      }
    });
    if (!is_sound) return false;
    solve_kept_rows(diagonals, b, x);
    share_out(groups, size * period_, [&](Index first, Index end) {
      Scratch<T> scratch;
      T* const workspace = scratch.with_room_for((period_ + K) * (K + 1) * size);
      for (Index group = first; group < end && is_sound; ++group) {
        const Index row = first_row(group * size);
        Watch<T, K> watch(size);
        if (!solve_group<T, K, false>({workspace, rows_in_each(), {}, nullptr, &watch, true},
                                      lanes_, advanced(diagonals, row), lanes_, b + row, x + row))
          is_sound = false;
      }
    });
    return is_sound && solves_given_rows(diagonals, b, x);
  }

 private:
  static constexpr Index size = Group<T>::size, block = Group<T>::block_rows;
  static constexpr Index lower = 2 * K - 1, upper = 3 * K - 1;
  struct KeptRow {
    std::array<T, lower + 1 + upper> entries{};
    T x{};

    T& at(Index offset) { return entries[lower + offset]; }
  };

  Index first_row(Index segment) const { return head_ + segment * period_; }

  /// Of the block from `first` in each segment of a group.
  Front<T, K> front_of(Index first, Diagonals<T, K> diagonals, const T* b) const {
    Front<T, K> front;
    for (int j = 0; j < K; ++j) {
      front.pivots[j][K + j].fill(
          T{-1});  // These rows only say that an unknown is the separator's.
      for (int k = 0; k <= j; ++k)
        lanes_.gather(diagonals[2 * K + k - j] + first - K + j, 1, front.separator[j][k].data());
    }
    alignas(64) typename Group<T>::Block right;
    const auto entries = gather_block<K>(lanes_, advanced(diagonals, first), block);
    lanes_.gather(b + first, block, right.data());
    for (Index k = 0; k < block; ++k)
      front.eliminate(advanced(entries, k * size), &right[k * size]);
    return front;
  }

  bool condense(Index group, Diagonals<T, K> diagonals, const T* b) {
    const Index first = first_row(group * size);
    Front<T, K>& ends = fronts_[group] = front_of(first + rows_in_each() - block, diagonals, b);
    ends.separator = front_of(first, diagonals, b).separator;
    return ends.has_faded(
        [&](Index lane, int j) { return diagonals[K][first + lane * period_ - K + j]; });
  }

  /// Calls `body(place among the kept rows, row)` for the head and the separators.
  void for_each_given_row(const auto& body) const {
    for (Index row = 0; row < head_; ++row) body(row, row);
    for (Index next = 1; next <= count_; ++next) {
      for (Index k = -K; k < 0; ++k) body(head_ + next * 2 * K + k, first_row(next) + k);
    }
  }

  void solve_kept_rows(Diagonals<T, K> diagonals, const T* b, T* x) {
    std::fill(kept_.begin(), kept_.end(), KeptRow{});
    for_each_given_row([&](Index place, Index row) {
      const Index end = row < head_ ? head_ : first_row((row - head_) / period_ + 1);
      for (Index k = -std::min<Index>(K, row); k <= K && row + k < end; ++k)
        kept_[place].at(k) = diagonals[K + k][row];
      kept_[place].x = b[row];
    });
    for (Index segment = 0; segment < count_; ++segment) add_front(segment);
    const Index rows = std::ssize(kept_);
    for (Index row = 0; row < rows; ++row) {
      KeptRow& pivot = kept_[row];
      pivot.at(0) = reciprocal(pivot.at(0));
      for (Index k = 1; k <= upper; ++k) pivot.at(k) *= pivot.at(0);
      pivot.x *= pivot.at(0);
      for (Index j = 1; j <= lower && row + j < rows; ++j) {
        KeptRow& below = kept_[row + j];
        for (Index k = 1; k <= upper; ++k) below.at(k - j) -= below.at(-j) * pivot.at(k);
        below.x -= below.at(-j) * pivot.x;
      }
    }
    for (Index row = rows - 1; row >= 0; --row) {
      for (Index k = 1; k <= upper && row + k < rows; ++k)
        kept_[row].x -= kept_[row].at(k) * kept_[row + k].x;
    }
    for_each_given_row([&](Index place, Index row) { x[row] = kept_[place].x; });
  }

  /// No step of their elimination was tested, so their residual is.
  bool solves_given_rows(Diagonals<T, K> diagonals, const T* b, const T* x) const {
    RealOf<T> largest = 0;
    for (const KeptRow& kept : kept_) largest = std::max(largest, magnitude(kept.x));
    bool solves = true;
    for_each_given_row([&](Index, Index row) {
      T residual = b[row];
      RealOf<T> norm = 0;
      for (Index k = -std::min<Index>(K, row); k <= K && row + k < first_row(count_); ++k) {
        residual -= diagonals[K + k][row] * x[row + k];
        norm += magnitude(diagonals[K + k][row]);
      }
      solves = solves && magnitude(residual) <= 16 * unit_roundoff<RealOf<T>> * norm * largest;
    });
    return solves;
  }

  void add_front(Index segment) {
    const Front<T, K>& front = fronts_[segment / size];
    const Index lane = segment % size;
    for (Index j = 0; j < K; ++j) {
      KeptRow& before = kept_[head_ + segment * 2 * K - K + j];
      KeptRow& pivot = kept_[head_ + segment * 2 * K + j];
      pivot.at(0) = T{1};
      for (Index k = 0; k < K; ++k) {
        before.at(2 * K + k - j) = front.separator[j][k][lane];
        before.at(k - j) += front.separator[j][K + k][lane];
        pivot.at(1 + k) = front.pivots[j][k][lane];
        pivot.at(k - j - K) = front.pivots[j][K + k][lane];
      }
      before.x += front.separator[j][2 * K][lane];
      pivot.x = front.pivots[j][2 * K][lane];
    }
  }

  Index count_, period_, head_;
  Group<T> lanes_{size, 1, [&](Index lane) { return lane * period_; }};
  std::vector<Front<T, K>> fronts_ = std::vector<Front<T, K>>(count_ / size);
  std::vector<KeptRow> kept_ = std::vector<KeptRow>(head_ + count_ * 2 * K);
};

}  // namespace solverbench::kernels::host
