// The caller's arrays, as the rows of one thread's systems.
#pragma once

#include <utility>

#include "kernels/banded/narrow_systems.hpp"
#include "kernels/banded/panel.cuh"

namespace solverbench::kernels {

/// A bundle is the systems that one thread solves in turn: one, unless they share their matrix.
template <class M>
class Rows {
 public:
  using T = typename M::Value;
  /// A row is its diagonals, and then its value of b.
  static constexpr int diagonals = M::seam + 1, arrays = diagonals + 1;
  /// Those that are read with the matrix.
  static constexpr int loaded = M::shared ? diagonals : arrays;
  using Row = T[arrays];

  /// A diagonal that the band lacks is read where the main one lies, and then set to zero. A shared
  /// matrix is shared along `inner`, so the two axes of the batch may change places.
  explicit Rows(const NarrowSystems& given)
      : in_(given), is_turned_(M::shared && (given.matrix.inner != 0 || given.inner == 1)) {
    for (int k = 0; k < diagonals; ++k) {
      const int own = k - M::width + given.lower;
      const bool exists = own >= 0 && own <= given.lower + given.upper;
      in_.diagonals[k] = given.diagonals[exists ? own : given.lower];
      missing_ |= exists ? 0 : 1 << k;
    }
    if (is_turned_) std::swap(in_.inner, in_.outer);
    for (solverbench_strides* strides : {&in_.matrix, &in_.vectors}) {
      if (is_turned_) std::swap(strides->inner, strides->outer);
      for (Index* stride : {&strides->row, &strides->inner, &strides->outer})
        *stride *= Index{sizeof(T)};
    }
    bundles_ = in_.inner;
  }

  /// Deals the systems out into about that many bundles. Neighbouring threads must read
  /// neighbouring values, so a matrix whose systems lie side by side gets several.
  void deal_into(Index bundles) {
    const Index least = interleaved() && !is_turned_ ? 128 / sizeof(T) : 1;
    turns_ = divide_up(in_.inner, std::max(least, bundles / in_.outer));
    bundles_ = divide_up(in_.inner, turns_);
  }

  __host__ __device__ Index turns() const { return M::shared ? turns_ : 1; }
  __host__ __device__ Index n() const { return in_.n; }
  __host__ __device__ Index bundles() const { return bundles_ * in_.outer; }
  Index systems() const { return in_.inner * in_.outer; }
  bool interleaved() const { return in_.vectors.row != sizeof(T); }
  __host__ __device__ bool has_one_matrix() const {
    return (in_.matrix.inner | in_.matrix.outer) == 0;
  }
  /// Whether the matrix of a contiguous system can be moved along with its b.
  bool moves_with_b() const {
    return in_.matrix.row == sizeof(T) && (M::shared || !has_one_matrix() || systems() == 1);
  }

  /// Whether each system, if contiguous, is a whole number of 16 bytes long and from the next.
  bool is_regular() const {
    const Index strides =
        in_.matrix.inner | in_.matrix.outer | in_.vectors.inner | in_.vectors.outer;
    return (in_.n * Index{sizeof(T)} | strides) % 16 == 0;
  }

  /// Whether the arrays begin on a boundary of 16 bytes, and those that are moved together meet the
  /// later ones at the same rows.
  bool are_in_step() const {
    std::uintptr_t bits = reinterpret_cast<std::uintptr_t>(in_.b);
    bits |= reinterpret_cast<std::uintptr_t>(in_.x);
    if (!moves_with_b()) return bits % 16 == 0;
    for (int k = 0; k < diagonals; ++k) bits |= reinterpret_cast<std::uintptr_t>(in_.diagonals[k]);
    if (!M::shared)
      bits |= (in_.matrix.inner ^ in_.vectors.inner) | (in_.matrix.outer ^ in_.vectors.outer);
    return bits % 16 == 0;
  }

  /// The system of a bundle's given turn, or −1 if there is none.
  __device__ Index system_of(Index bundle, Index turn) const {
    const auto [first, outer] = place_of(bundle);
    const Index inner = first + turn * bundles_;
    const Index system =
        M::shared && is_turned_ ? inner * in_.outer + outer : outer * in_.inner + inner;
    return bundle < bundles() && inner < in_.inner ? system : -1;
  }

  /// One row of a system, in bytes from the start of each array. It moves by sums, since a product
  /// of 64 bits for each element would cost more than solving it.
  struct Cursor {
    Index matrix, vectors;
  };

  __device__ __forceinline__ Cursor first_row_of(Index bundle) const {
    const auto [inner, outer] = place_of(bundle);
    return {inner * in_.matrix.inner + outer * in_.matrix.outer,
            inner * in_.vectors.inner + outer * in_.vectors.outer};
  }

  __device__ __forceinline__ Cursor moved(Cursor at, Index rows, Index systems = 0) const {
    return {at.matrix + rows * in_.matrix.row + systems * in_.matrix.inner,
            at.vectors + rows * in_.vectors.row + systems * in_.vectors.inner};
  }

  __device__ __forceinline__ Cursor turns_later(Cursor at, Index turns) const {
    return moved(at, 0, turns * bundles_);
  }

  __device__ __forceinline__ const T* input(const Cursor& at, int k) const {
    const void* array = k < diagonals ? in_.diagonals[k] : in_.b;
    const Index bytes = k < diagonals ? at.matrix : at.vectors;
    return reinterpret_cast<const T*>(static_cast<const char*>(array) + bytes);
  }

  __device__ __forceinline__ T* output(const Cursor& at) const {
    return reinterpret_cast<T*>(static_cast<char*>(in_.x) + at.vectors);
  }

  /// Those of the next `Count` rows that exist, which is `left` of them.
  template <int Count>
  __device__ __forceinline__ void read(Row (&rows)[Count], Cursor at, int left) const {
#pragma unroll
    for (int i = 0; i < Count; ++i, at = moved(at, 1)) {
#pragma unroll
      for (int k = 0; k < loaded; ++k) {
        if (i < left) rows[i][k] = *input(at, k);
      }
    }
  }

  /// What is added to the main diagonal of a bundle that exists.
  __device__ __forceinline__ T shift_for(Index bundle) const {
    return M::shared ? T{} : diagonal_shift<T>(in_, bundle);
  }

  /// The entry of the matrix that a value of diagonal k stands for.
  __device__ __forceinline__ T entry(T given, int k, T shift) const {
    if (k == M::width) return M::shared ? given : given + shift;
    return (missing_ >> k & 1) != 0 ? T{} : given;
  }

  /// Turns the rows that were read into those of the matrix.
  template <int Count>
  __device__ __forceinline__ void complete(Row (&rows)[Count], Index bundle) const {
    if (missing_ == 0 && (M::shared || in_.shift == nullptr)) return;
    const T shift = shift_for(bundle);
#pragma unroll
    for (int i = 0; i < Count; ++i) {
#pragma unroll
      for (int k = 0; k < diagonals; ++k) rows[i][k] = entry(rows[i][k], k, shift);
    }
  }

  /// Of a bundle that exists, and has no corners.
  __device__ __forceinline__ bool has_zero_sums_at_ends(Index bundle) const {
    const auto entry_at = [&, start = first_row_of(bundle)](Index row, int offset) {
      const int k = M::width + offset;
      return entry(*input(moved(start, row), k), k, shift_for(bundle));
    };
    return band_view<M::width>({n(), M::width, M::width, false}, entry_at)
        .zero_sums_at_ends()
        .any();
  }

  /// Puts rows into a panel, from its row `first` on. What lies outside the matrix becomes zero,
  /// and the rows past its end become the identity's.
  template <class P, int Count>
  __device__ __forceinline__ static void place(P& panel, int first, Row (&rows)[Count],
                                               bool begin_system, int left) {
    if (left < Count + M::width) {
#pragma unroll
      for (int i = 0; i < Count; ++i) {
#pragma unroll
        for (int k = 0; k < arrays; ++k) {
          const int reach = k > M::width && k < diagonals ? k - M::width : 0;
          if (i + reach >= left) rows[i][k] = k == M::width ? one<T>() : T{};
        }
      }
    }
#pragma unroll
    for (int i = 0; i < Count; ++i) {
#pragma unroll
      for (int k = 0; k < M::width - i; ++k) {
        if (begin_system) rows[i][k] = {};
      }
      if (M::shared) rows[i][diagonals] = one<T>();
#pragma unroll
      for (int k = 0; k < diagonals; ++k) panel.set(first + i, first + i + k, rows[i][k]);
      panel.side[first + i] = rows[i][diagonals];
    }
  }

  /// The rows from `row` on, cut to what an int holds.
  __device__ int rows_from(Index row) const {
    constexpr Index far = 1 << 30;
    return static_cast<int>(min(in_.n - row, far));
  }

 private:
  struct InBatch {
    Index inner, outer;
  };

  /// Neighbouring bundles lie along the caller's inner axis, where memory is nearest.
  __device__ InBatch place_of(Index bundle) const {
    const bool is_turned = M::shared && is_turned_;
    const Index side_by_side = is_turned ? in_.outer : bundles_;
    const Index far = bundle < side_by_side ? 0 : bundle / side_by_side;
    const Index near = bundle - far * side_by_side;
    return is_turned ? InBatch{far, near} : InBatch{near, far};
  }

  NarrowSystems in_;   // With its strides in bytes.
  Index bundles_ = 0;  // Along the inner axis.
  Index turns_ = 1;
  int missing_ = 0;  // A bit for each diagonal.
  bool is_turned_;
};

}  // namespace solverbench::kernels
