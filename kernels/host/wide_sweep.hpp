// Elimination without pivoting for any band, periodic or not, with one system in each lane.
#pragma once

#include "kernels/host/group.hpp"
#include "kernels/host/plain_band.hpp"

namespace solverbench::kernels::host {

template <class T>
class WideSweep {
 public:
  explicit WideSweep(const solverbench_systems& in) : in_(in), band_(in) {}

  /// Returns false, and writes no x, if a system needs pivoting.
  bool solve(const Group<T>& matrices, const Lanes<T>& shifts, const Group<T>& vectors) {
    const Index pitch = band_.upper + 1;
    row_number_ = 0;
    // Each row keeps its forward result, which x replaces, and its entries of a unit U.
    Lanes<T>* const kept = scratch_.with_room_for(band_.n * pitch + band_.width());
    Lanes<T>* const a = kept + band_.n * pitch;
    for (Index place = 0; place < band_.n; ++place) {
      const Index row = band_.row_at(place);
      std::fill_n(a, band_.width(), Lanes<T>{});
      a[band_.lower] = shifts;
      band_.for_each_entry(place, [&](Index k, Index slot) {
        const T* const entries = static_cast<const T*>(in_.diagonals[k]) + row * in_.matrix.row;
        for (Index lane = 0; lane < lanes; ++lane) a[slot][lane] += entries[matrices.start(lane)];
      });
      Lanes<T> y;
      const T* const b = static_cast<const T*>(in_.b) + row * in_.vectors.row;
      for (Index lane = 0; lane < lanes; ++lane) y[lane] = b[vectors.start(lane)];
      if (!eliminate(a, y, std::min(place, band_.lower), kept + place * pitch)) return false;
    }
    for (Index place = band_.n - 1; place >= 0; --place) {
      Lanes<T>* const here = kept + place * pitch;
      Lanes<T> sum = here[0];
      for (Index k = std::min(band_.upper, band_.n - 1 - place); k > 0; --k)
        subtract(sum, here[k], here[k * pitch]);
      here[0] = sum;
      T* const x = static_cast<T*>(in_.x) + band_.row_at(place) * in_.vectors.row;
      for (Index lane = 0; lane < lanes; ++lane) x[vectors.start(lane)] = sum[lane];
    }
    return true;
  }

 private:
  static constexpr Index lanes = line<T>;

  [[gnu::always_inline]] static void subtract(Lanes<T>& from, const Lanes<T>& a,
                                              const Lanes<T>& b) {
    INDEPENDENT for (Index lane = 0; lane < lanes; ++lane) from[lane] -= a[lane] * b[lane];
  }

  WIDEST_VECTORS bool eliminate(Lanes<T>* a, Lanes<T> y, Index rows_above, Lanes<T>* here) {
    const Index lower = band_.lower;
    const Index upper = band_.upper;
    const Lanes<T> diagonal = a[lower];
    std::array<RealOf<T>, lanes> loss{};
    Lanes<T> trial = diagonal;
    for (T& value : trial) value = value * RealOf<T>(trial_sign(static_cast<Index>(row_number_)));
    for (Index j = rows_above; j > 0; --j) {
      const Lanes<T> factor = a[lower - j];
      const Lanes<T>* const above = here - j * (upper + 1);
      const auto& size = sizes_[(row_number_ - j) % sizes_.size()];
      subtract(y, factor, above[0]);
      subtract(trial, factor, trials_[(row_number_ - j) % trials_.size()]);
      for (Index k = 1; k <= upper; ++k) subtract(a[lower - j + k], factor, above[k]);
      for (Index lane = 0; lane < lanes; ++lane) loss[lane] += magnitude(factor[lane]) * size[lane];
    }
    Lanes<T> inverse;
    Lanes<T>& own_trial = trials_[row_number_ % trials_.size()];
    auto& size = sizes_[row_number_++ % sizes_.size()] = {};
    INDEPENDENT for (Index lane = 0; lane < lanes; ++lane) {
      inverse[lane] = reciprocal(a[lower][lane]);
      here[0][lane] = y[lane] * inverse[lane];
      own_trial[lane] = trial[lane] * inverse[lane];
    }
    for (Index k = 1; k <= upper; ++k) {
      INDEPENDENT for (Index lane = 0; lane < lanes; ++lane) {
        here[k][lane] = a[lower + k][lane] * inverse[lane];
        size[lane] += magnitude(here[k][lane]);
      }
    }
    RealOf<T> misses = 0;
    for (Index lane = 0; lane < lanes; ++lane) {
      misses += miss_of(diagonal[lane], loss[lane] + 0 * size[lane], inverse[lane]) +
                miss_of(own_trial[lane]);
    }
    return misses == 0;
  }

  const solverbench_systems& in_;
  PlainBand band_;
  Scratch<Lanes<T>> scratch_;
  /// The norms of the last rows of U.
  std::array<std::array<RealOf<T>, lanes>, 2 * SOLVERBENCH_WIDEST_BAND> sizes_;
  std::array<Lanes<T>, 2 * SOLVERBENCH_WIDEST_BAND> trials_;
  std::size_t row_number_ = 0;
};

}  // namespace solverbench::kernels::host
