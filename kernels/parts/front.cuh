// Gaussian elimination with partial pivoting down one part. The front is the rows that are at work,
// and a thread holds one of its columns: b, an unknown of the left seam, or one of a ring of the
// unknowns from the pivot's on.
#pragma once

#include "kernels/number.cuh"
#include "kernels/parts/level.cuh"
#include "kernels/systems/pivots.hpp"

namespace solverbench::kernels {

template <class T>
class Front {
 public:
  static constexpr int most_threads = 256;
  /// The ring has one column more than the window, which is cleared before it is used again.
  __host__ __device__ static int columns(const Level<T>& level) { return level.kept_width() + 2; }
  __host__ __device__ static int size(const Level<T>& level) {
    return columns(level) * pitch(level);
  }

  __device__ __forceinline__ Front(const Level<T>& level, T* memory)
      : seam_(level.seam),
        window_(level.window()),
        pitch_(pitch(level)),
        column_(threadIdx.x),
        has_column_(column_ < columns(level)),
        least_pivot_(level.closes ? half_the_digits<RealOf<T>> : 0),
        ring_(memory + (1 + seam_) * pitch_),
        own_(memory + (has_column_ ? column_ : 0) * pitch_),
        place_(column_ - 1 - seam_) {
    for (int row = 0; has_column_ && row < pitch_; ++row) own_[row] = {};
  }

  /// Takes some of the part's first `seam` rows. `entry(row, k)` is b for k = 0, and then the
  /// entries of the row's group.
  template <class Entry>
  __device__ __forceinline__ void begin(const Level<T>& level, int first, int end, Entry entry) {
    const bool closes = level.closes;
#pragma unroll 4
    for (int row = first; has_column_ && row < end; ++row) {
      const int k = column_ - (level.group == 1 ? row : 0);
      if (column_ == 0)
        own_[row] = entry(row, 0);
      else if (!closes && k > 0 && k <= window_)
        own_[row] = entry(row, k);
      else if (closes && place_ >= 0 && place_ < seam_)
        own_[row] = entry(row, 1 + place_) + entry(row, 1 + seam_ + place_);
    }
  }

  /// Takes the next group of rows.
  template <class Entry>
  __device__ __forceinline__ void admit(int group, Entry entry) {
    if (!has_column_ || (column_ != 0 && (place_ < 0 || place_ == window_))) return;
#pragma unroll 4
    for (int row = 0; row < group; ++row)
      own_[seam_ + row] = entry(row, column_ == 0 ? 0 : 1 + place_);
  }

  /// Eliminates one unknown from that many rows, and leaves one fewer. Every thread calls it.
  __device__ __forceinline__ void step(int rows, T* kept) {
    __syncthreads();
    const T* const leading = ring_ + leading_ * pitch_;
    const int pivot = row_of_largest(leading, rows);
    const T inverse = reciprocal(leading[pivot]);
    if (has_column_) {
      const T entry = place_ == window_ ? T{} : own_[pivot];
      is_sound_ &= column_ == 0 || magnitude(entry) <= most_entry;
      is_sound_ &= place_ != 0 || magnitude(entry) > least_pivot_;
      if (place_ != 0) subtract(leading, rows, pivot, entry * inverse, kept);
    }
    leading_ = leading_ == window_ ? 0 : leading_ + 1;
    if (place_ >= 0) place_ = place_ == 0 ? window_ : place_ - 1;
  }

  /// Here a thread takes a row, so a barrier must come before it. The next step has the one after.
  __device__ __forceinline__ void promote() const {
    if (column_ >= seam_) return;
    T* const row = ring_ + column_;
    const int spent = leading_ == 0 ? window_ : leading_ - 1;
    Promotion<T> promotion;
#pragma unroll 4
    for (int k = 0; k <= window_; ++k) promotion.add(k == spent ? T{} : row[k * pitch_]);
#pragma unroll 4
    for (int k = -seam_; k < 0; ++k) promotion.bound(row[k * pitch_]);
    const RealOf<T> factor = promotion.factor();
#pragma unroll 4
    for (int k = -seam_ - 1; k <= window_; ++k) row[k * pitch_] = row[k * pitch_] * factor;
  }

  /// After the last step. A row of a node is b, the left seam and the right one.
  __device__ __forceinline__ void hand_on(T* node) const {
    if (!has_column_ || place_ >= seam_) return;
    const int k = place_ < 0 ? column_ : 1 + seam_ + place_;
    for (int row = 0; row < seam_; ++row) node[row * (1 + 2 * seam_) + k] = own_[row];
  }

  /// False once this thread has seen U grow, or a pivot so small that the matrix may be singular.
  __device__ bool is_sound() const { return is_sound_; }

 private:
  static constexpr int a_word = 16 / sizeof(T);
  using Word = Pack<T, a_word>;
  /// For rows that are scaled to about 1. Pivoting does not bound the left seam's columns.
  static constexpr int most_entry = 32;

  /// An odd number of words puts neighbouring columns in different banks.
  __host__ __device__ static int pitch(const Level<T>& level) {
    return ((level.window() + a_word - 1) / a_word | 1) * a_word;
  }

  /// Each warp finds it for itself. The leading bits of a size order as it does.
  __device__ __forceinline__ static int row_of_largest(const T* leading, int rows) {
    constexpr int most_rows = 4 * SOLVERBENCH_WIDEST_BAND;
    constexpr int halves = sizeof(RealOf<T>) / sizeof(int);
    int largest = 0;
#pragma unroll 1
    for (int row = threadIdx.x % warp_size; row < rows; row += warp_size) {
      const int rank = same_bits<Pack<int, halves>>(magnitude(leading[row])).at[halves - 1];
      largest = max(largest, (rank & -most_rows) + row);
    }
    return largest_in_warp(largest) & (most_rows - 1);
  }

  /// The last row then takes the place of the pivot's.
  __device__ __forceinline__ void subtract(const T* leading, int rows, int pivot, T scaled,
                                           T* kept) const {
    const bool is_spent = place_ == window_;
    if (!is_spent) kept[place_ < 0 ? column_ : seam_ + place_] = scaled;
    const auto* const factors = reinterpret_cast<const Word*>(leading);
    auto* const words = reinterpret_cast<Word*>(own_);
#pragma unroll 3
    for (int w = 0; w * a_word < rows; ++w) {
      const Word factor = factors[w];
      Word word = is_spent ? Word{} : words[w];
#pragma unroll
      for (int k = 0; k < a_word; ++k) word.at[k] = less_product(word.at[k], factor.at[k], scaled);
      words[w] = word;
    }
    own_[pivot] = own_[rows - 1];
    own_[rows - 1] = {};
  }

  int seam_, window_, pitch_, column_;
  bool has_column_, is_sound_ = true;
  RealOf<T> least_pivot_;  // Before the last level, a small one is only chance.
  T *ring_, *own_;
  int place_;        // Of this column after the pivot's, or negative if it is not in the ring.
  int leading_ = 0;  // The pivot's column in the ring.
};

}  // namespace solverbench::kernels
