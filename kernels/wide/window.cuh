// Gaussian elimination down a wide band, by a team of lanes. Each lane holds one of the `lower`
// rows that the next pivot's row is subtracted from.
//
// A row is its value of b, and then its entries from the pivot's column on. It arrives in a slot of
// shared memory. The lane with the pivot leaves its row in the slot before, as a row of U that all
// lanes read, and takes the new one. The subtraction also moves each entry one place forward, so no
// register is ever chosen by an index.
#pragma once

#include "kernels/number.cuh"
#include "kernels/systems/job.hpp"
#include "kernels/systems/singular.hpp"

namespace solverbench::kernels {

/// What a kernel is compiled for: up to `Lanes` diagonals on each side of the main one.
template <class T, int Lanes, Pivoting Choice>
struct Window {
  using Value = T;
  static constexpr int lanes = Lanes, teams = warp_size / Lanes;
  static constexpr bool stable = Choice == Pivoting::always, checked = Choice == Pivoting::checked;

  /// The teams take a warp's lanes two at a time. Lanes with the same place in their teams are then
  /// neighbours, and so are those that read one address; shared memory serves both in fewer cycles.
  /// A warp's last lanes may be left over, with a place past the team's last.
  __device__ static int team() { return threadIdx.x % warp_size / 2 % teams; }
  __device__ static int place() {
    return threadIdx.x % warp_size / (2 * teams) * 2 + threadIdx.x % 2;
  }
  __device__ static int lane_at(int place) { return (place / 2 * teams + team()) * 2 + place % 2; }

  static constexpr int a_word = 16 / sizeof(T);
  using Word = Pack<T, a_word>;

  __host__ __device__ static constexpr int words_for(int values) {
    return (values + a_word - 1) / a_word;
  }
  /// The superdiagonals of U, which only exchanges widen.
  static constexpr int reach = stable ? 2 * Lanes : Lanes;
  /// Of a row as it arrives, of a pivot's row, and of that row over its pivot, which it then lacks.
  static constexpr int words = words_for(2 * Lanes + 2), pivot_words = words_for(reach + 2),
                       scaled_words = words_for(reach + 1);

  /// An odd size puts neighbouring slots in different banks.
  struct Slot {
    Word word[words | 1];

    __device__ T& value(int j) { return word[j / a_word].at[j % a_word]; }
  };
};

/// Scales an arriving row by a power of two, so that pivots are chosen by their size within their
/// own rows.
template <class W>
__device__ __forceinline__ void equilibrate(typename W::Slot& slot) {
  RealOf<typename W::Value> size = 0;
#pragma unroll 3
  for (int w = 0; w < W::words; ++w) {
    const typename W::Word word = slot.word[w];
#pragma unroll
    for (int k = 0; k < W::a_word; ++k) size += w + k == 0 ? 0 : magnitude(word.at[k]);
  }
  const auto scale = unit_scale(size);
#pragma unroll 3
  for (int w = 0; w < W::words; ++w) {
    typename W::Word word = slot.word[w];
#pragma unroll
    for (auto& value : word.at) value = value * scale;
    slot.word[w] = word;
  }
}

template <class W>
class Elimination {
 public:
  using T = typename W::Value;
  using Real = RealOf<T>;

  /// The system begins after `lower` rows of the identity. Without pivoting, there must be one.
  __device__ __forceinline__ Elimination(int lower, bool has_system)
      : lower_(lower), place_(W::place()), has_system_(has_system && place_ < W::lanes) {
#pragma unroll
    for (int j = 0; j < length; ++j) row_[j] = j == 1 + place_ ? one<T>() : T{};
  }

  /// The whole warp makes this call.
  __device__ __forceinline__ void step(typename W::Slot& arriving, typename W::Slot& pivot) {
    const int chosen = W::stable ? place_of_largest(arriving.value(1)) : next_in_turn();
    if (has_system_ && chosen == place_) {
      for_each_word<W::pivot_words>([&](int w, Word& own) { pivot.word[w] = own; });
      for_each_word<W::words>([&](int w, Word& own) { own = arriving.word[w]; });
      if (W::checked) diagonal_ = magnitude(arriving.value(1 + lower_));
    }
    if (W::stable && has_system_ && chosen == none) {
#pragma unroll
      for (int w = place_, turn = 0; turn * W::lanes < W::pivot_words; w += W::lanes, ++turn) {
        if (w < W::pivot_words) pivot.word[w] = arriving.word[w];
      }
    }
    __syncwarp();
    recent_ = magnitude(row_[2]);
    const T factor = row_[1] * reciprocal(pivot.value(1));
    Real pivot_row_size = 0;
    Word word;
#pragma unroll
    for (int j = 0; j < length; ++j) {
      const bool is_reached = j < W::pivot_words * W::a_word;
      if (is_reached && j % W::a_word == 0) word = pivot.word[j / W::a_word];
      const T left = is_reached ? less_product(row_[j], factor, word.at[j % W::a_word]) : row_[j];
      if (j != 1) row_[j == 0 ? 0 : j - 1] = left;
      if (W::checked && is_reached && j > 1) pivot_row_size += magnitude(word.at[j % W::a_word]);
    }
    row_[length - 1] = {};
    if (W::checked) is_bounded_ &= magnitude(factor) * pivot_row_size <= most_growth * diagonal_;
  }

  __device__ __forceinline__ void promote() {
    Promotion<T> promotion;
#pragma unroll
    for (int j = 1; j < length; ++j) promotion.add(row_[j]);
    const Real factor = promotion.factor();
#pragma unroll
    for (T& value : row_) value = value * factor;
  }

  /// Before the last step, when one lane holds the system's last equation and the others hold
  /// zeros. Returns what became of the pivots that this lane has seen. `found` is for
  /// `settle_last_pivot`.
  __device__ __forceinline__ int settle(Index n, Cancellation<Real>& found) {
    if (!has_system_ || place_ >= lower_) return SOLVERBENCH_SOUND;
    if constexpr (W::checked) {
      const bool is_tiny = magnitude(row_[1]) < half_the_digits<Real> * diagonal_;
      return is_bounded_ && !is_tiny ? SOLVERBENCH_SOUND : SOLVERBENCH_ZERO_PIVOT;
    }
    return recent_ == 0 ? SOLVERBENCH_SOUND : settle_last_pivot(row_[1], recent_, n, found);
  }

 private:
  using Word = typename W::Word;
  static constexpr int length = W::words * W::a_word;
  static constexpr int none = -1;  // The arriving row has the pivot.

  /// Calls `visit(w, word w of this lane's row)`, which may change it.
  template <int Count, class Visit>
  __device__ __forceinline__ void for_each_word(Visit visit) {
#pragma unroll
    for (int w = 0; w < Count; ++w) {
      Word word;
#pragma unroll
      for (int k = 0; k < W::a_word; ++k) word.at[k] = row_[w * W::a_word + k];
      visit(w, word);
#pragma unroll
      for (int k = 0; k < W::a_word; ++k) row_[w * W::a_word + k] = word.at[k];
    }
  }

  __device__ int next_in_turn() {
    oldest_ = oldest_ + 1 < lower_ ? oldest_ + 1 : 0;
    return oldest_;
  }

  /// The leading bits of a size, which order as it does, with room for a place below them.
  __device__ static unsigned rank_of(T value) {
    const auto size = magnitude(value);
    constexpr int halves = sizeof size / sizeof(unsigned);
    return same_bits<Pack<unsigned, halves>>(size).at[halves - 1] / warp_size * warp_size;
  }

  /// Round a ring, since a team need not be a power of two.
  __device__ __forceinline__ int place_of_largest(T arriving) const {
    unsigned largest = place_ < lower_ ? rank_of(row_[1]) + place_ : 0;
#pragma unroll
    for (int distance = 1; distance < W::lanes; distance *= 2) {
      largest = max(largest, __shfl_sync(~0U, largest, W::lane_at((place_ + distance) % W::lanes)));
    }
    return lower_ > 0 && largest >= rank_of(arriving) ? static_cast<int>(largest % warp_size)
                                                      : none;
  }

  int lower_, place_, oldest_ = none;
  bool has_system_, is_bounded_ = true;
  Real diagonal_ = 1;  // Of this lane's row, as it arrived.
  Real recent_ = 0;    // Its next entry, before the last subtraction.
  T row_[length];
};

/// Calls `visit(w, word)` for each word of a pivot's row over its pivot. Returns whether that is
/// sound.
template <class W, class Visit>
__device__ __forceinline__ bool scale_row(typename W::Slot& slot, Visit visit) {
  using T = typename W::Value;
  const T pivot = slot.value(1);
  const T inverse = reciprocal(pivot);
  typename W::Word given = slot.word[0];
  typename W::Word scaled;
#pragma unroll
  for (int j = 0; j < W::scaled_words * W::a_word; ++j) {
    const int from = j == 0 ? 0 : j + 1;
    if (j > 0 && j <= W::reach && from % W::a_word == 0) given = slot.word[from / W::a_word];
    scaled.at[j % W::a_word] = j <= W::reach ? given.at[from % W::a_word] * inverse : T{};
    if ((j + 1) % W::a_word == 0) visit(j / W::a_word, scaled);
  }
  return is_finite(pivot * inverse);
}

/// Back substitution with such rows, by one thread.
template <class W>
class Substitution {
 public:
  using T = typename W::Value;

  /// Puts the unknown in the place of b.
  __device__ __forceinline__ void step(typename W::Slot& slot) {
    T sum = slot.value(0);
    typename W::Word word;
    // The unknown that was found last comes last, so that the others need not wait for it.
#pragma unroll
    for (int j = W::reach; j >= 1; --j) {
      if (j == W::reach || (j + 1) % W::a_word == 0) word = slot.word[j / W::a_word];
      sum = less_product(sum, word.at[j % W::a_word], later_[j]);
      later_[j] = later_[j - 1];
    }
    slot.value(0) = later_[1] = sum;
  }

 private:
  T later_[W::reach + 1] = {};  // Each in the place of its coefficient.
};

}  // namespace solverbench::kernels
