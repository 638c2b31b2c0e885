// The second half of the analysis: from rows with levels to chunks, tasks and lanes.
#pragma once

#include <algorithm>

#include "kernels/triangular/graph.cuh"

namespace solverbench::kernels {

inline constexpr int task_shift = 33;
inline constexpr int long_row = 6;

/// The logarithm of a row's lanes, or `long_row` if they are more than a warp.
__device__ inline int size_of_row(int entries, int depth) {
  int size = 0;
  while (size < long_row && depth << size < entries) ++size;
  return size;
}

__device__ inline Index lanes_of_row(int entries, int depth) {
  const int size = size_of_row(entries, depth);
  return size < long_row ? 1 << size : ((entries - 1) / (depth * warp_size) + 1) * Index{warp_size};
}

__device__ inline int lanes_in(Index totals) { return static_cast<int>(totals); }

inline void sum_totals(const Graph& graph, void* stream) {
  size_t bytes = graph.scratch_bytes;
  sum_before(graph.scratch, bytes, graph.totals, static_cast<int>(graph.n + 1), stream);
}

/// Each row takes a share of a chunk, which depends on its lanes and on whether it is close.
inline void cut_chunks(const Graph& graph, int depth, void* stream) {
  constexpr Index whole = 1 << 16;
  constexpr TriangleTuning tuning = triangle_tuning;
  const int rows_that_fit = capacity_for(find_levels).shared_bytes / sector - 1;
  const Index least_share = divide_up(whole, std::min(tuning.chunk_rows, rows_that_fit));
  // However long its rows are, a chunk has one for each warp.
  const Index most_share = whole * warp_size / tuning.threads;
  for_each_item(graph.n, stream, [=] __device__(Index step) {
    const Index row = graph.row_of_step(step);
    const int entries = graph.entries_of(row);
    const bool is_close =
        entries > 0 && step - graph.row_of_step(graph.column[graph.entry_of(row, entries - 1)]) <=
                           tuning.close_rows;
    const int width = static_cast<int>(graph.n) / graph.tally->levels;
    const int most_lanes = (width < tuning.wide_level_rows ? 2 : 4) * tuning.threads;
    const int lanes_in_chunk =
        is_close ? tuning.close_lanes
                 : max(tuning.threads, min(most_lanes, width / tuning.level_rows_a_lane));
    const Index share = whole * lanes_of_row(entries, depth) / lanes_in_chunk;
    graph.totals[step] = max(least_share, min(most_share, share));
  });
  sum_totals(graph, stream);
  for_each_item(graph.n, stream, [=] __device__(Index step) {
    const Index chunk = graph.totals[step] / whole;
    graph.chunk[graph.row_of_step(step)] = static_cast<int>(chunk);
    if (step + 1 < graph.n && graph.totals[step + 1] / whole == chunk) return;
    atomicMax(&graph.tally->chunks, static_cast<int>(chunk) + 1);
    atomicMax(&graph.tally->largest_chunk,
              static_cast<int>(step) + 1 - first_from(graph.totals, graph.n, chunk * whole));
  });
}

/// Orders the rows by chunk, level and size, and counts the lanes and tasks before each.
inline void order_rows(const Graph& graph, int depth, int chunks, void* stream) {
  const auto level_and_size = [=] __device__(Index row) {
    return static_cast<unsigned>(graph.level[row]) << 3 | size_of_row(graph.entries_of(row), depth);
  };
  for_each_item(graph.n, stream, [=] __device__(Index row) {
    graph.key[row] = level_and_size(row);
    graph.item[row] = static_cast<int>(row);
  });
  sort_items(graph, graph.order, graph.n, bits_of(graph.n) + 3, stream);
  for_each_item(graph.n, stream, [=] __device__(Index place) {
    const int row = graph.item[place] = graph.order[place];
    graph.key[place] = graph.chunk[row];
  });
  if (chunks > 1) sort_items(graph, graph.order, graph.n, bits_of(chunks - 1), stream);
  for_each_item(graph.n, stream, [=] __device__(Index place) {
    const int row = graph.order[place];
    graph.place_of_row[row] = static_cast<int>(place);
    graph.rank[place] = Index{graph.chunk[row]} << 32 | level_and_size(row);
  });
  for_each_item(graph.n, stream, [=] __device__(Index place) {
    const Index lanes = lanes_of_row(graph.entries_of(graph.order[place]), depth);
    const Index among_equals = place - first_from(graph.rank, graph.n, graph.rank[place]);
    graph.totals[place] =
        lanes + (among_equals * lanes % warp_size == 0 ? Index{1} << task_shift : 0);
    if (place == 0 || graph.rank[place - 1] >> 3 != graph.rank[place] >> 3)
      atomicAdd(&graph.tally->chunk_levels, 1);
  });
  sum_totals(graph, stream);
}

inline void fill_tasks(const Graph& graph, const Schedule& out, void* stream) {
  for_each_item(graph.n + 1, stream, [=] __device__(Index place) {
    const int first = lanes_in(graph.totals[place]);
    const auto number = static_cast<int>(graph.totals[place] >> task_shift);
    const Index chunk = place < graph.n ? graph.rank[place] >> 32 : out.chunks;
    if (place == 0 || graph.rank[place - 1] >> 32 != chunk)
      out.chunk[chunk] = {number, static_cast<int>(place)};
    if (place == 0) *out.tally = *graph.tally;
    if (place == graph.n) return;
    out.row_at[place] = graph.order[place];
    if (graph.totals[place + 1] >> task_shift == number) return;
    const int size = static_cast<int>(graph.rank[place] & 7);
    const Index end =
        size == long_row ? place + 1 : first_from(graph.rank, graph.n, graph.rank[place] + 1);
    const int lanes = lanes_in(graph.totals[end]) - first;
    // Rows of the first level have only padding, and may be half of all. In each chunk they all
    // read that of the first task, which stays in the cache.
    const bool is_padding = graph.entries_of(graph.order[place]) == 0;
    const Index reads = is_padding ? first_from(graph.rank, graph.n, graph.rank[place]) : place;
    out.task[number] = {lanes_in(graph.totals[reads]),
                        size == long_row ? lanes : min(lanes, warp_size), static_cast<int>(place),
                        min(size, long_row - 1)};
  });
}

/// Neighbouring lanes take neighbouring entries. The padding comes first, so that the last warp of
/// lanes of a long row has as many as it can of the unknowns that come last.
inline void fill_lanes(const Graph& graph, const Schedule& out, void* stream) {
  for_each_item(out.lanes, stream, [=] __device__(Index lane) {
    Index place = 0;
    for (Index step = Index{1} << (31 - __clz(static_cast<int>(graph.n))); step > 0; step /= 2) {
      if (place + step < graph.n && lanes_in(graph.totals[place + step]) <= lane) place += step;
    }
    const int row = graph.order[place];
    const Index among_own = lane - lanes_in(graph.totals[place]);
    const Index lanes = lanes_of_row(graph.entries_of(row), out.depth);
    const Index padding = lanes * out.depth - graph.entries_of(row);
    out.place_of_lane[lane] = among_own == 0 ? static_cast<int>(place) : none;
    out.diagonal_of_lane[lane] = graph.diagonal[row];
    for (int k = 0; k < out.depth; ++k) {
      const Index turn = among_own / warp_size * warp_size * out.depth +
                         k * min(lanes, Index{warp_size}) + among_own % warp_size - padding;
      const int source = turn < 0 ? none : graph.entry_of(row, turn);
      out.source[lane * out.depth + k] = source;
      out.needs[lane * out.depth + k] =
          source == none ? none : graph.place_of_row[graph.column[source]];
    }
  });
}

}  // namespace solverbench::kernels
