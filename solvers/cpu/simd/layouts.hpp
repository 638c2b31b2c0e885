// A whole sweep over systems as they lie in memory. x replaces b.
#pragma once

#include "solvers/cpu/simd/group.hpp"
#include "solvers/cpu/simd/sweep.hpp"

namespace solverbench::simd {

template <class T, int K, bool share>
using GroupSweep = Sweep<T, K, std::integral_constant<Index, Group<T>::size>, share>;

/// `down(top, count)` eliminates a block of rows, `store(top, count)` writes its x, and
/// `set_end(row)` gives the K unknowns beyond an end.
///
/// The workspace of a long system would leave the cache. But in a clearly dominant matrix an
/// unknown hardly depends on distant ones, and then the rows well above the last can be finished
/// early.
template <class T, int K, class Count, bool share>
void sweep_blocks(Sweep<T, K, Count, share>& sweep, const auto& down, const auto& store,
                  const auto& set_end) {
  constexpr Index block = Group<T>::block_rows;
  constexpr Index cached_elements = (1 << 18) / sizeof(T);
  const auto finish = [&](Index end, Index stored_end) {
    for (Index row = end - 1; row >= stored_end; --row) sweep.up(row);
    for (Index bottom = stored_end; bottom > sweep.first; bottom -= block) {
      const Index top = std::max(sweep.first, bottom - block);
      for (Index row = bottom - 1; row >= top; --row) sweep.up(row);
      store(top, bottom - top);
    }
  };
  Index window = std::max(2 * block, cached_elements / sweep.pitch());
  set_end(-K);
  for (Index top = 0; top < sweep.rows; top += block) {
    const Index end = std::min(top + block, sweep.rows);
    down(top, end - top);
    if (end - sweep.first < window) continue;
    const auto overlap = sweep.rows_to_fade(end, std::min(window / 2, sweep.rows - end));
    if (!overlap) {
      window *= 2;
      continue;
    }
    T* const spare = sweep.x(end + K);
    const Index elements = *overlap * sweep.pitch();
    std::copy_n(sweep.x(end - *overlap), elements, spare);
    sweep.clear_end(end);
    finish(end, end - *overlap);
    sweep.first = end - *overlap;
    std::copy_n(spare, elements, sweep.x(sweep.first));
  }
  set_end(sweep.rows);
  finish(sweep.rows, sweep.rows);
}

template <class T, int K, bool share>
void solve_contiguous(GroupSweep<T, K, share> sweep, const Group<T>& group,
                      Diagonals<T, K> diagonals, T* b) {
  sweep_blocks(
      sweep,
      [&](Index top, Index count) {
        const auto entries =
            share ? diagonals : gather_block<K>(group, advanced(diagonals, top), count);
        group.gather(b + top, count, sweep.x(top), sweep.pitch());
        const auto own = sweep;  // A copy can stay in registers.
        for (Index k = 0; k < count; ++k)
          own.down(top + k, share ? entries : advanced(entries, k * own.lanes), own.x(top + k));
      },
      [&](Index top, Index count) { group.scatter(b + top, count, sweep.x(top), sweep.pitch()); },
      [&](Index row) {
        sweep.clear_end(row);
        if (sweep.is_inner) group.gather(b + row, K, sweep.x(row), sweep.pitch());
      });
}

template <class T, int K, bool share>
void solve_interleaved(Sweep<T, K, Index, share> sweep, Index row_stride, Diagonals<T, K> diagonals,
                       T* b) {
  const Index ahead = std::max<Index>(1, 32 * line<T> / sweep.lanes);
  const auto prefetch_row = [&](const T* array, Index row) {
    if (row_stride == 1 || row < 0 || row >= sweep.rows) return;
    for (Index lane = 0; lane < sweep.lanes; lane += line<T>)
      prefetch(array + row * row_stride + lane);
  };
  sweep_blocks(
      sweep,
      [&](Index top, Index count) {
        for (Index row = top; row < top + count; ++row) {
          for (int k = 0; k <= 2 * K && !share; ++k) prefetch_row(diagonals[k], row + ahead);
          prefetch_row(b, row + ahead);
          sweep.down(row, advanced(diagonals, share ? 0 : row * row_stride), b + row * row_stride);
        }
      },
      [&](Index top, Index count) {
        for (Index row = top + count - 1; row >= top; --row) {
          prefetch_row(b, row - ahead);
          std::copy_n(sweep.x(row), sweep.lanes, b + row * row_stride);
        }
      },
      [&](Index row) { sweep.clear_end(row); });
}

}  // namespace solverbench::simd
