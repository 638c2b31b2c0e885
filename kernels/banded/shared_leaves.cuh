// The leaves of a shared matrix. A thread loads its rows once, and then the right-hand sides that
// fall to it, a round of them while it solves the round before.
#pragma once

#include "kernels/banded/row_leaves.cuh"

namespace solverbench::kernels {

template <class M, int Count>
class SharedLeaves : public RowLeaves<M, Count> {
  using Base = RowLeaves<M, Count>;

 public:
  using Base::Base;
  using typename Base::Leaf;
  using typename Base::Span;
  using typename Base::T;

  /// The tree lies after the staged arrays of two rounds. In each, b gives way to x.
  __host__ __device__ int tree_start(const Tiling& tiling) const {
    return 2 * this->pitch(tiling) << (tiling.log_systems + tiling.log_columns);
  }

  /// What pivoting has multiplied each row by.
  struct Scales {
    typename Leaf::Real of_row[Count];
  };

  /// Of a leaf that has just been loaded, with a right-hand side of ones.
  __device__ __forceinline__ static Scales scales_of(const Leaf& leaf) {
    Scales scales;
#pragma unroll
    for (int i = 0; i < Count; ++i) scales.of_row[i] = M::stable ? magnitude(leaf.side[i]) : 1;
    return scales;
  }

  /// Calls `visit(span, column, array)` for each right-hand side of the round that begins at
  /// `turn`. The thread's own bundle has `own_turns`, and any later span is empty.
  template <class Visit>
  __device__ __forceinline__ void for_each_column(const Tiling& tiling, Span span, Index turn,
                                                  Index own_turns, Visit visit) const {
    const int columns = 1 << tiling.log_columns;
    const auto count = static_cast<int>(min(this->turns() - turn, Index{columns}));
    const auto own_count = static_cast<int>(min(own_turns - turn, Index{columns}));
    const int first_array = static_cast<int>(turn) & columns;
    span.start = this->turns_later(span.start, turn);
#pragma unroll 1
    for (int column = 0; column < count; ++column, span.start = this->turns_later(span.start, 1)) {
      if (column >= own_count) span.rows = 0;
      visit(span, column, first_array + column);
    }
  }

  __device__ __forceinline__ void request(const Tiling& tiling, const Place& place,
                                          const Span& span, int array) const {
    if (!tiling.interleaved) {
      const T* const b = this->input(span.start, Base::diagonals);
      const int shift = this->shift_of(this->output(span.start));
      T* const to = computed_now(this->staged(tiling, place.system, array) + shift);
      this->template for_each_move<true>(tiling, place, span, shift, [&](auto pack, int row) {
        using Moved = decltype(pack);
        start_copy(reinterpret_cast<Moved*>(to + row), reinterpret_cast<const Moved*>(b + row),
                   false);
      });
      return;
    }
    T* const run = this->staged_run(tiling, span, array);
    auto at = this->moved(span.start, span.first);
#pragma unroll 1
    for (int i = 0; i < min(span.rows - span.first, Count); ++i, at = this->moved(at, 1))
      start_copy(run + i, this->input(at, Base::diagonals), false);
  }

  /// Takes a staged b through the leaf's factors. What `resume` needs is left in its place.
  __device__ __forceinline__ void replay(Leaf& leaf, const Scales& scales, const Tiling& tiling,
                                         const Span& span, int array) const {
    T* const run = this->staged_run(tiling, span, array);
#pragma unroll
    for (int i = 0; i < Count; ++i)
      leaf.side[i] = span.has_row(i) ? run[i] * scales.of_row[i] : T{};
    leaf.replay();
#pragma unroll
    for (int i = M::width; i < Count - M::width; ++i) run[i] = leaf.side[i];
  }

  __device__ __forceinline__ void resume(Leaf& leaf, const Tiling& tiling, const Span& span,
                                         int array) const {
    const T* const run = this->staged_run(tiling, span, array);
#pragma unroll
    for (int i = M::width; i < Count - M::width; ++i) leaf.side[i] = run[i];
  }
};

}  // namespace solverbench::kernels
