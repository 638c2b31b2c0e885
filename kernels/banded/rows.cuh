// The caller's arrays, as the rows of one thread's systems.
#pragma once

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

  explicit Rows(const NarrowSystems& given) : in_(given), bundles_(given.inner) {
    for (solverbench_strides* strides : {&in_.matrix, &in_.vectors}) {
      for (Index* stride : {&strides->row, &strides->inner, &strides->outer})
        *stride *= Index{sizeof(T)};
    }
  }

  /// Deals the systems out into at most that many bundles, or one for each matrix.
  void deal_into(Index bundles) {
    turns_ = divide_up(in_.inner, std::max<Index>(1, bundles / in_.outer));
    bundles_ = divide_up(in_.inner, turns_);
  }

  __host__ __device__ Index turns() const { return M::shared ? turns_ : 1; }
  __host__ __device__ Index n() const { return in_.n; }
  __host__ __device__ Index bundles() const { return bundles_ * in_.outer; }
  Index systems() const { return in_.inner * in_.outer; }
  bool interleaved() const { return in_.matrix.row != sizeof(T) || in_.vectors.row != sizeof(T); }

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
    for (int k = 0; k < diagonals; ++k) bits |= reinterpret_cast<std::uintptr_t>(in_.diagonals[k]);
    if (!M::shared)
      bits |= (in_.matrix.inner ^ in_.vectors.inner) | (in_.matrix.outer ^ in_.vectors.outer);
    return bits % 16 == 0;
  }

  /// The system of a bundle's given turn, or −1 if there is none.
  __device__ Index system_of(Index bundle, Index turn) const {
    const Index outer = outer_of(bundle);
    const Index inner = bundle + (turn - outer) * bundles_;
    return outer < in_.outer && inner < in_.inner ? outer * in_.inner + inner : -1;
  }

  /// One row of a system, in bytes from the start of each array. It moves by sums, since a product
  /// of 64 bits for each element would cost more than solving it.
  struct Cursor {
    Index matrix, vectors;
  };

  __device__ __forceinline__ Cursor first_row_of(Index bundle) const {
    const Index outer = outer_of(bundle);
    const Index inner = bundle - outer * bundles_;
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
      if (M::stable) equilibrate(rows[i]);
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
  __device__ Index outer_of(Index bundle) const {
    return bundle < bundles_ ? 0 : bundle / bundles_;
  }

  /// So that pivots are chosen by their size within their own rows.
  __device__ __forceinline__ static void equilibrate(Row& row) {
    auto size = magnitude(row[0]);
#pragma unroll
    for (int k = 1; k < diagonals; ++k) size += magnitude(row[k]);
    const auto scale = unit_scale(size);
#pragma unroll
    for (T& value : row) value = value * scale;
  }

  NarrowSystems in_;  // With its strides in bytes.
  Index bundles_;     // Along the inner axis.
  Index turns_ = 1;
};

}  // namespace solverbench::kernels
