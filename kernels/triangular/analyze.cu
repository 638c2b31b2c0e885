// From a CSR pattern to a schedule, on the device: on the host it would cost a hundred solves.
#include <algorithm>
#include <limits>

#include "kernels/triangular/packing.cuh"

namespace solverbench::kernels {
namespace {

/// Cuts arrays from one allocation, since each allocation costs as much as several kernels.
class Arena {
 public:
  /// Calls `cut(arena)` twice: to add up the sizes, and to hand out the addresses.
  template <class Cut>
  static DeviceMemory make(const Cut& cut) {
    Arena sizes;
    cut(sizes);
    DeviceMemory memory(allocate(sizes.used_), release);
    Arena addresses;
    addresses.start_ = static_cast<char*>(memory.get());
    cut(addresses);
    return memory;
  }

  template <class Element>
  void take(Element*& array, Index count, Index element_bytes = sizeof(Element)) {
    if (start_ != nullptr) array = static_cast<Element*>(static_cast<void*>(start_ + used_));
    used_ += (count * element_bytes / 256 + 1) * 256;
  }

 private:
  char* start_ = nullptr;
  Index used_ = 0;
};

DeviceMemory allocate_graph(Graph& graph, Index entries, void* stream) {
  const Index n = graph.n;
  const Index items = std::max(n, entries);
  size_t for_sums = 0;
  sort_pairs(nullptr, graph.scratch_bytes, nullptr, nullptr, nullptr, nullptr,
             static_cast<int>(items), 32, stream);
  sum_before(nullptr, for_sums, nullptr, static_cast<int>(n + 1), stream);
  graph.scratch_bytes = std::max(graph.scratch_bytes, for_sums);
  DeviceMemory memory = Arena::make([&](Arena& arena) {
    for (int** array : {&graph.start, &graph.diagonal, &graph.level, &graph.chunk,
                        &graph.place_of_row, &graph.order})
      arena.take(*array, n + 1);
    for (int** array : {&graph.source, &graph.column, &graph.item}) arena.take(*array, items);
    for (unsigned** array : {&graph.key, &graph.sorted_key}) arena.take(*array, items);
    for (Index** array : {&graph.rank, &graph.totals}) arena.take(*array, n + 1);
    arena.take(graph.tally, 1);
    arena.take(graph.scratch, static_cast<Index>(graph.scratch_bytes));
  });
  for_each_item(n + 1, stream, [graph] __device__(Index row) {
    graph.diagonal[row] = graph.level[row] = none;
    graph.totals[row] = 0;
    if (row == 0) *graph.tally = {~0U, ~0U};
  });
  return memory;
}

DeviceMemory allocate_schedule(Schedule& out, int type, Index links) {
  Index value_bytes = 0;
  with_type(type, [&](auto value) { value_bytes = sizeof value; });
  return Arena::make([&](Arena& arena) {
    arena.take(out.task, out.tasks);
    arena.take(out.chunk, out.chunks + 1);
    arena.take(out.row_at, out.n);
    for (int** array : {&out.place_of_lane, &out.diagonal_of_lane}) arena.take(*array, out.lanes);
    for (int** array : {&out.source, &out.needs}) arena.take(*array, out.lanes * out.depth);
    arena.take(out.value, out.lanes * out.depth, value_bytes);
    arena.take(out.inverse_diagonal, out.n, value_bytes);
    arena.take(out.next_diagonal, links);
    arena.take(out.tally, 1);
  });
}

std::unique_ptr<solverbench_analysis> analyze(const solverbench_triangle& in, void* stream) {
  constexpr Index most_rows = Index{1} << 28;
  constexpr Index most_indices = std::numeric_limits<int>::max() - 1;
  require_argument(in.n >= 1 && in.n <= most_rows, "n: it must be from 1 to 2^28");
  require_argument(in.entries >= 0 && in.entries <= most_indices,
                   "entries: it must fit in 31 bits");
  require_argument(in.operation >= 0 && in.operation <= 2,
                   "operation: it must be a solverbench_operation");
  require_argument(in.base == 0 || in.base == 1, "base: it must be 0 or 1");
  require_aligned(in.row_start, sizeof(int), "row_start: it is null, or not aligned to 4 bytes");
  if (in.entries > 0)
    require_aligned(in.column, sizeof(int), "column: it is null, or not aligned to 4 bytes");
  Graph graph{in.n, (in.upper == 0) == (in.operation == 0)};
  const DeviceMemory work = allocate_graph(graph, in.entries, stream);
  find_rows(graph, in, stream);
  int kept = 0;
  download(&kept, graph.start + in.n, sizeof kept, stream);
  Schedule out{in.n};
  out.is_lower = graph.is_lower;
  out.depth = kept <= 2 * in.n ? 2 : 4;
  launch(find_levels, {divide_up(in.n, item_threads), item_threads, sizeof(int)}, stream, graph);
  cut_chunks(graph, out.depth, stream);
  Tally tally{};
  download(&tally, graph.tally, sizeof tally, stream);
  if (tally.gave_up != 0)
    throw Failure{timed_out,
                  "the analysis waited too long for a row; try again on a GPU that is less busy"};
  out.chunks = tally.chunks;
  out.levels = tally.levels;
  out.largest_chunk = tally.largest_chunk;
  order_rows(graph, out.depth, tally.chunks, stream);

  Index totals = 0;
  download(&totals, graph.totals + in.n, sizeof totals, stream);
  out.tasks = totals >> task_shift;
  out.lanes = totals - (out.tasks << task_shift);
  require_argument(tally.is_invalid == 0,
                   "row_start, column: an index is out of range, or the row starts do not rise "
                   "from base to entries + base");
  require_argument(out.lanes <= most_indices / 2,
                   "entries: the triangle is too large for 32-bit indices");
  const Index links = tally.repeats_a_diagonal != 0 ? in.entries : 0;
  DeviceMemory memory = allocate_schedule(out, in.type, links);
  if (links > 0)
    for_each_item(links, stream,
                  [out, graph] __device__(Index k) { out.next_diagonal[k] = graph.column[k]; });
  if (links == 0) out.next_diagonal = nullptr;
  fill_tasks(graph, out, stream);
  fill_lanes(graph, out, stream);
  download(&tally, out.tally, sizeof tally, stream);
  out.chunk_levels = tally.chunk_levels;
  return std::unique_ptr<solverbench_analysis>(
      new solverbench_analysis{in, out, std::move(memory)});
}

}  // namespace
}  // namespace solverbench::kernels

using namespace solverbench::kernels;

int solverbench_triangle_analyze(const solverbench_triangle* triangle,
                                 solverbench_analysis** analysis, void* stream) {
  return status_of([&] {
    require_argument(triangle != nullptr && analysis != nullptr, "triangle, analysis: one is null");
    *analysis = analyze(*triangle, stream).release();
  });
}

int solverbench_triangle_inspect(const solverbench_analysis* analysis,
                                 solverbench_triangle_facts* facts, void* stream) {
  return status_of([&] {
    require_argument(analysis != nullptr && facts != nullptr, "analysis, facts: one is null");
    Tally tally{};
    download(&tally, analysis->schedule.tally, sizeof tally, stream);
    if (tally.gave_up != 0)
      throw Failure{timed_out,
                    "a solve waited too long for an unknown, and its x holds NaN; call "
                    "solverbench_triangle_update, and solve again on a GPU that is less busy"};
    *facts = {tally.levels, tally.ignored, static_cast<int>(tally.missing_diagonal),
              static_cast<int>(tally.zero_diagonal)};
  });
}

void solverbench_triangle_free(solverbench_analysis* analysis) { delete analysis; }
