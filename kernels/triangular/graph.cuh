// The first half of the analysis: which rows each row needs, and its level.
#pragma once

#include "kernels/ordering.cuh"
#include "kernels/triangular/schedule.cuh"

namespace solverbench::kernels {

/// The first place in a sorted array whose value is not below `value`.
template <class Element>
__device__ inline int first_from(const Element* sorted, Index count, Index value) {
  Index low = 0;
  for (Index high = count; low < high;) {
    const Index middle = (low + high) / 2;
    if (sorted[middle] < value)
      low = middle + 1;
    else
      high = middle;
  }
  return static_cast<int>(low);
}

/// The matrix that acts on x, without its diagonal, and the work arrays of the analysis.
struct Graph {
  Index n;
  bool is_lower;
  int *start, *source, *column;  ///< Row by row; `column` is by the caller's entries.
  int *diagonal, *level, *chunk, *place_of_row, *order;
  unsigned *key, *sorted_key;
  int* item;
  Index* rank;    ///< By place: the chunk in the high bits, then the level, and then the size.
  Index* totals;  ///< Before each row in order: lanes in the low bits, and tasks above them.
  Tally* tally;
  char* scratch;
  size_t scratch_bytes;

  /// The row that substitution takes at a step, or the other way round.
  __device__ Index row_of_step(Index step) const { return is_lower ? step : n - 1 - step; }
  __device__ int entries_of(Index row) const { return start[row + 1] - start[row]; }
  /// Which of the caller's entries a row takes in a given turn, if its columns are sorted: those
  /// whose unknowns come first, first.
  __device__ int entry_of(Index row, Index turn) const {
    return source[is_lower ? start[row] + turn : start[row + 1] - 1 - turn];
  }
};

inline int bits_of(Index largest) {
  int bits = 1;
  while (largest >> bits != 0) ++bits;
  return bits;
}

inline void sort_items(const Graph& graph, int* sorted_items, Index count, int bits, void* stream) {
  size_t bytes = graph.scratch_bytes;
  sort_pairs(graph.scratch, bytes, graph.key, graph.sorted_key, graph.item, sorted_items,
             static_cast<int>(count), bits, stream);
}

/// Sorting by row transposes where that is asked for, and moves what is left out to the end.
inline void find_rows(const Graph& graph, const solverbench_triangle& in, void* stream) {
  for_each_item(in.entries, stream, [=] __device__(Index k) {
    const int row = first_from(in.row_start, in.n + 1, k + in.base + 1) - 1;
    const Index column = Index{in.column[k]} - in.base;
    const bool is_valid = row >= 0 && row < in.n && column >= 0 && column < in.n;
    const bool is_kept = is_valid && (in.upper != 0 ? column > row : column < row);
    graph.column[k] = in.operation == 0 ? static_cast<int>(column) : row;
    if (!is_valid) {
      graph.tally->is_invalid = 1;
    } else if (column == row) {
      // Nothing needs the column of a diagonal entry, so it links those of one row.
      graph.column[k] = atomicExch(&graph.diagonal[row], static_cast<int>(k));
      if (graph.column[k] != none) graph.tally->repeats_a_diagonal = 1;
    } else if (!is_kept) {
      atomicAdd(&graph.tally->ignored, 1);
    }
    graph.key[k] = static_cast<unsigned>(!is_kept ? in.n : in.operation == 0 ? row : column);
    graph.item[k] = static_cast<int>(k);
  });
  sort_items(graph, graph.source, in.entries, bits_of(in.n), stream);
  for_each_item(in.n + 1, stream, [=] __device__(Index row) {
    graph.start[row] = first_from(graph.sorted_key, in.entries, row);
    const Index next = row < in.n ? in.row_start[row + 1] : in.entries + in.base;
    if (in.row_start[row] > next || in.row_start[0] != in.base ||
        in.row_start[in.n] != in.entries + in.base) {
      graph.tally->is_invalid = 1;
    }
    if (row < in.n && in.unit_diagonal == 0 && graph.diagonal[row] == none) {
      atomicMin(&graph.tally->missing_diagonal, static_cast<unsigned>(row));
    }
  });
}

/// A thread for each row waits for the levels of those that it needs. Blocks take their rows by
/// ticket, so each waits only for blocks that have started.
static __global__ void find_levels(Graph graph) {
  int& ticket = *shared_memory<int>();
  if (threadIdx.x == 0) ticket = atomicAdd(&graph.tally->next_ticket, 1);
  __syncthreads();
  const Index step = Index{ticket} * item_threads + threadIdx.x;
  if (step >= graph.n) return;
  const Index row = graph.row_of_step(step);
  const int count = graph.entries_of(row);
  const auto column = [&](int turn) { return graph.column[graph.entry_of(row, turn)]; };
  volatile int* levels = graph.level;
  constexpr int most_polls = 1 << 26;
  int level = 0;
  int needed = count > 0 ? column(0) : 0;
  // One flat loop: a lane that left it early would wait for those that wait for it.
  for (int done = 0, polls = 0; done <= count;) {
    if (done == count) {
      levels[row] = level;
      ++done;
    } else if (const int found = levels[needed]; found != none || ++polls > most_polls) {
      if (found == none) graph.tally->gave_up = 1;
      level = max(level, found + 1);
      if (++done < count) needed = column(done);
    } else {
      __nanosleep(20);
    }
  }
  if (level >= graph.tally->levels) atomicMax(&graph.tally->levels, level + 1);
}

}  // namespace solverbench::kernels
