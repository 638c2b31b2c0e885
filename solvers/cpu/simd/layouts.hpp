// A whole sweep over systems as they lie in memory. x replaces b.
#pragma once

#include "solvers/cpu/simd/group.hpp"
#include "solvers/cpu/simd/sweep.hpp"

namespace solverbench::simd {

template <class T, int K, bool share>
using GroupSweep = Sweep<T, K, std::integral_constant<Index, Group<T>::size>, share>;

template <class T, int K, bool share>
void solve_contiguous(const GroupSweep<T, K, share> sweep, const Group<T>& group,
                      Diagonals<T, K> diagonals, T* b) {
  constexpr Index block = Group<T>::block_rows;
  sweep.clear_ends();
  if (sweep.is_inner) {
    for (const Index row : {Index{-K}, sweep.rows})
      group.gather(b + row, K, sweep.x(row), sweep.pitch());
  }
  const auto down = [&](Index top, Index count, Diagonals<T, K> entries) {
    group.gather(b + top, count, sweep.x(top), sweep.pitch());
    for (Index k = 0; k < count; ++k) {
      sweep.down(top + k, share ? entries : advanced(entries, k * sweep.lanes), sweep.x(top + k));
    }
  };
  if constexpr (share) {
    for (Index top = 0; top < sweep.rows; top += block)
      down(top, std::min(block, sweep.rows - top), {});
  } else {
    for_each_block<K>(group, diagonals, sweep.rows, down);
  }
  for (Index top = (sweep.rows - 1) / block * block; top >= 0; top -= block) {
    const Index count = std::min(block, sweep.rows - top);
    for (Index row = top + count - 1; row >= top; --row) sweep.up(row);
    group.scatter(b + top, count, sweep.x(top), sweep.pitch());
  }
}

template <class T, int K, bool share>
void solve_interleaved(const Sweep<T, K, Index, share> sweep, Index row_stride,
                       Diagonals<T, K> diagonals, T* b) {
  const Index ahead = std::max<Index>(1, 32 * line<T> / sweep.lanes);
  const auto prefetch_row = [&](const T* array, Index row) {
    if (row < 0 || row >= sweep.rows) return;
    for (Index lane = 0; lane < sweep.lanes; lane += line<T>)
      prefetch(array + row * row_stride + lane);
  };
  sweep.clear_ends();
  for (Index row = 0; row < sweep.rows; ++row) {
    for (int k = 0; k <= 2 * K && !share; ++k) prefetch_row(diagonals[k], row + ahead);
    prefetch_row(b, row + ahead);
    sweep.down(row, advanced(diagonals, share ? 0 : row * row_stride), b + row * row_stride);
  }
  for (Index row = sweep.rows - 1; row >= 0; --row) {
    prefetch_row(b, row - ahead);
    sweep.up(row);
    std::copy_n(sweep.x(row), sweep.lanes, b + row * row_stride);
  }
}

}  // namespace solverbench::simd
