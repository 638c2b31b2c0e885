// LU with partial pivoting on scaled rows, for one matrix of any band. LAPACK's gbtrf would need a
// copy of the matrix, and gives a singular system none of its solutions.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/host/lanes.hpp"
#include "kernels/host/plain_band.hpp"
#include "kernels/systems/singular.hpp"

namespace solverbench::kernels::host {

template <class T>
class PivotedLu {
 public:
  explicit PivotedLu(const solverbench_systems& in) : in_(in), band_(in) {}

  /// Does nothing if it holds the factors of that system's matrix.
  void factor(Index system) {
    const Index start = start_of(system, in_.inner, in_.matrix);
    if (std::exchange(start_, start) == start && in_.shift == nullptr) return;
    load(system, start);
    const Index lower = band_.lower;
    if (lower == 1 && band_.upper == 1) return eliminate(constant<1>, constant<3>);
    if (lower == 2 && band_.upper == 2) return eliminate(constant<2>, constant<5>);
    eliminate(lower, band_.width());
  }

  /// Solves `count` systems from the first on, which have this matrix. `found(system, finding)`
  /// gets the solverbench_finding of each.
  template <Index lanes>
  void solve(Index first, Index count, const auto& found) {
    using Row = std::array<T, lanes>;
    Row* const y = reinterpret_cast<Row*>(sides_.with_room_for(band_.n * lanes));
    std::array<Index, lanes> starts{};
    for (Index lane = 0; lane < lanes; ++lane)
      starts[lane] = start_of(first + std::min(lane, count - 1), in_.inner, in_.vectors);
    for (Index place = 0; place < band_.n; ++place) {
      const T* const b = static_cast<const T*>(in_.b) + band_.row_at(place) * in_.vectors.row;
      for (Index lane = 0; lane < lanes; ++lane)
        y[place][lane] = b[starts[lane]] * steps_[place].scale;
    }
    if (finding_ != SOLVERBENCH_ZERO_PIVOT) substitute(y);
    for (Index lane = 0; lane < count; ++lane) {
      LastUnknowns<Real> last;
      last.add(magnitude(y[band_.n - 1][lane]));
      for (const auto& [place, cancellation] : cancelled_)
        last.add(magnitude(y[place][lane]), cancellation);
      const bool fails = finding_ == SOLVERBENCH_ZERO_PIVOT ||
                         has_no_solution(matrix_of<T>(in_, first + lane), ends_,
                                         RightHandSide<T>(in_, first + lane), last);
      for (Index place = 0; fails && place < band_.n; ++place)
        y[place][lane] = one<T>() * std::numeric_limits<Real>::quiet_NaN();
      found(first + lane, fails ? SOLVERBENCH_ZERO_PIVOT : finding_);
    }
    for (Index place = 0; place < band_.n; ++place) {
      T* const x = static_cast<T*>(in_.x) + band_.row_at(place) * in_.vectors.row;
      for (Index lane = 0; lane < count; ++lane) x[starts[lane]] = y[place][lane];
    }
  }

 private:
  using Real = RealOf<T>;
  template <Index value>
  static constexpr std::integral_constant<Index, value> constant{};

  struct Step {
    Real scale;             ///< Of the row that was given at this place.
    int exchange;           ///< How far below the pivot's row was.
    std::uint32_t doubled;  ///< A bit for each row from this place on that was promoted before it.
  };

  /// A row begins at its first column that is still to be eliminated.
  void load(Index system, Index start) {
    const Index width = band_.width();
    u_ = factors_.with_room_for(band_.n * (width + band_.lower));
    l_ = u_ + band_.n * width;
    steps_.resize(band_.n);
    cancelled_.clear();
    finding_ = SOLVERBENCH_SOUND;
    ends_ = matrix_of<T>(in_, system).zero_sums_at_ends();
    for (Index place = 0; place < band_.n; ++place) {
      T* const row = u_ + place * width;
      std::fill_n(row, width, T{});
      const Index at = start + band_.row_at(place) * in_.matrix.row;
      const Index outside = std::max<Index>(0, band_.lower - place);
      Real size = 0;
      band_.for_each_entry(place, [&](Index k, Index slot) {
        const T entry = entry_of<T>(in_, system, static_cast<int>(k), at);
        row[slot - outside] += entry;
        size += magnitude(entry) / 2;
      });
      if (T& diagonal = row[band_.lower - outside]; ends_.any())
        diagonal = perturbed(diagonal, place, in_.lower, ends_);
      if (!is_finite(size)) finding_ = SOLVERBENCH_ZERO_PIVOT;
      const Real scale = steps_[place].scale = unit_scale(size) / 2;
      for (Index k = 0; k < width; ++k) row[k] = row[k] * scale;
    }
  }

  void eliminate(auto lower, auto width) {
    for (Index place = 0; place < band_.n && finding_ != SOLVERBENCH_ZERO_PIVOT; ++place) {
      T* const pivot = u_ + place * width;
      const Index below = std::min<Index>(lower, band_.n - 1 - place);
      steps_[place].doubled = place % promotion_period == 0 ? promote(pivot, below, width) : 0;
      Index best = 0;
      for (Index j = 1; j <= below; ++j)
        best = magnitude(pivot[j * width]) > magnitude(pivot[best * width]) ? j : best;
      steps_[place].exchange = static_cast<int>(best);
      if (best > 0) std::swap_ranges(pivot, pivot + width, pivot + best * width);
      if (!(magnitude(pivot[0]) > half_the_digits<Real>)) settle(place);
      pivot[0] = reciprocal(pivot[0]);
      if (!is_finite(pivot[0])) finding_ = SOLVERBENCH_ZERO_PIVOT;
      for (Index j = 1; j <= below; ++j) {
        T* const row = pivot + j * width;
        const T factor = l_[place * lower + j - 1] = row[0] * pivot[0];
        for (Index k = 1; k < Index{width}; ++k) row[k - 1] = row[k] - factor * pivot[k];
        row[width - 1] = T{};
      }
    }
  }

  static std::uint32_t promote(T* row, Index count, Index width) {
    std::uint32_t doubled = 0;
    for (Index j = 0; j < count; ++j, row += width) {
      Promotion<T> promotion;
      for (Index k = 0; k < width; ++k) promotion.add(row[k]);
      if (promotion.factor() == 1) continue;
      doubled |= 1U << j;
      for (Index k = 0; k < width; ++k) row[k] += row[k];
    }
    return doubled;
  }

  void settle(Index place) {
    const Index width = band_.width();
    Real recent = 0;
    for (Index j = 1; j < width && j <= place; ++j)
      recent = std::max(recent, magnitude(u_[(place - j) * width + j]));
    Cancellation<Real> found;
    const int finding = settle_last_pivot(u_[place * width], recent, band_.n, found);
    if (finding != SOLVERBENCH_SOUND) finding_ = finding;
    if (found.column > 0) cancelled_.emplace_back(place, found);
  }

  template <class Row>
  void substitute(Row* y) const {
    const auto subtract = [](Row& from, T factor, const Row& row) {
      INDEPENDENT for (std::size_t lane = 0; lane < from.size(); ++lane) from[lane] -=
          factor * row[lane];
    };
    const Index n = band_.n;
    for (Index place = 0; place < n; ++place) {
      for (auto rows = steps_[place].doubled; rows != 0; rows &= rows - 1) {
        for (T& value : y[place + std::countr_zero(rows)]) value += value;
      }
      const Row pivot = std::exchange(y[place + steps_[place].exchange], y[place]);
      y[place] = pivot;
      for (Index j = 1; j <= band_.lower && place + j < n; ++j)
        subtract(y[place + j], l_[place * band_.lower + j - 1], pivot);
    }
    for (Index place = n - 1; place >= 0; --place) {
      const T* const u = u_ + place * band_.width();
      Row sum = y[place];
      for (Index k = std::min(band_.width(), n - place) - 1; k > 0; --k)
        subtract(sum, u[k], y[place + k]);
      for (T& value : sum) value *= u[0];
      y[place] = sum;
    }
  }

  const solverbench_systems& in_;
  PlainBand band_;
  std::optional<Index> start_;  // Of the matrix whose factors it holds.
  Scratch<T> factors_, sides_;
  T *u_ = nullptr, *l_ = nullptr;  // U has the reciprocals of the pivots.
  std::vector<Step> steps_;
  std::vector<std::pair<Index, Cancellation<Real>>> cancelled_;  // With their places.
  ZeroSums ends_{};
  int finding_ = SOLVERBENCH_SOUND;
};

}  // namespace solverbench::kernels::host
