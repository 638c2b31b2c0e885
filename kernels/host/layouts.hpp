// A whole sweep over systems as they lie in memory. It stops, and returns false, at a row that
// needs pivoting. b is then whole, even if x is b.
#pragma once

#include "kernels/host/group.hpp"
#include "kernels/host/sweep.hpp"

namespace solverbench::kernels::host {

template <class T, int K, bool share>
using GroupSweep = Sweep<T, K, std::integral_constant<Index, Group<T>::size>, share>;

/// `down(top, count)` eliminates a block of rows, `store(top, count)` writes its x, and
/// `set_end(row)` gives the K unknowns beyond an end.
///
/// The workspace of a long system would leave the cache. But in a clearly dominant matrix an
/// unknown hardly depends on distant ones, and then the rows well above the last can be finished
/// early, unless that would overwrite a b that may yet be needed.
template <class T, int K, class Count, bool share>
bool sweep_blocks(Sweep<T, K, Count, share>& sweep, bool is_in_place, const auto& down,
                  const auto& store, const auto& set_end) {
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
  if (is_in_place && !share) window = sweep.rows + 1;
  set_end(-K);
  for (Index top = 0; top < sweep.rows; top += block) {
    const Index end = std::min(top + block, sweep.rows);
    down(top, end - top);
    if (sweep.needs_pivoting()) return false;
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
  return true;
}

template <class T, int K, bool share>
WIDEST_VECTORS bool solve_group(GroupSweep<T, K, share> sweep, const Group<T>& matrices,
                                Diagonals<T, K> diagonals, const Group<T>& vectors, const T* b,
                                T* x, const Lanes<T>* shifts = nullptr) {
  const Index down = vectors.row_stride();
  return sweep_blocks(
      sweep, b == x,
      [&](Index top, Index count) {
        const auto entries =
            share ? diagonals
                  : gather_block<K>(matrices, advanced(diagonals, top * matrices.row_stride()),
                                    count, shifts);
        vectors.gather(b + top * down, count, sweep.x(top), sweep.pitch());
        const auto own = sweep;  // A copy can stay in registers.
        for (Index k = 0; k < count; ++k)
          own.down(top + k, share ? entries : advanced(entries, k * own.lanes), own.x(top + k));
      },
      [&](Index top, Index count) {
        vectors.scatter(x + top * down, count, sweep.x(top), sweep.pitch());
      },
      [&](Index row) {
        sweep.clear_end(row);
        if (sweep.is_inner) vectors.gather(x + row * down, K, sweep.x(row), sweep.pitch());
      });
}

/// The lanes are neighbours in memory.
template <class T, int K, bool share>
WIDEST_VECTORS bool solve_interleaved(Sweep<T, K, Index, share> sweep, Index matrix_stride,
                                      Diagonals<T, K> diagonals, Index row_stride, const T* b,
                                      T* x) {
  const Index ahead = std::max<Index>(1, 32 * line<T> / sweep.lanes);
  const auto prefetch_row = [&](const T* array, Index stride, Index row) {
    if (stride == 1 || row < 0 || row >= sweep.rows) return;
    for (Index lane = 0; lane < sweep.lanes; lane += line<T>) prefetch(array + row * stride + lane);
  };
  return sweep_blocks(
      sweep, b == x,
      [&](Index top, Index count) {
        for (Index row = top; row < top + count; ++row) {
          for (int k = 0; k <= 2 * K && !share; ++k)
            prefetch_row(diagonals[k], matrix_stride, row + ahead);
          prefetch_row(b, row_stride, row + ahead);
          sweep.down(row, advanced(diagonals, share ? 0 : row * matrix_stride),
                     b + row * row_stride);
        }
      },
      [&](Index top, Index count) {
        for (Index row = top + count - 1; row >= top; --row) {
          prefetch_row(x, row_stride, row - ahead);
          std::copy_n(sweep.x(row), sweep.lanes, x + row * row_stride);
        }
      },
      [&](Index row) { sweep.clear_end(row); });
}

}  // namespace solverbench::kernels::host
