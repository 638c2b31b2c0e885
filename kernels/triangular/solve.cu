// New values, and solves.
#include <algorithm>

#include "kernels/systems/arguments.hpp"
#include "kernels/triangular/sweep.cuh"

namespace solverbench::kernels {
namespace {

template <class T>
void update(const solverbench_analysis& analysis, const T* values, void* stream) {
  const Schedule out = analysis.schedule;
  const bool is_unit = analysis.triangle.unit_diagonal != 0;
  const bool conjugates = analysis.triangle.operation == 2;
  fill_bytes(&out.tally->zero_diagonal, 0xFF, sizeof(unsigned), stream);
  for_each_item(out.lanes * out.depth, stream, [=] __device__(Index slot) {
    if (slot == 0) out.tally->gave_up = 0;
    const auto value_at = [&](int entry) {
      return entry == none ? T{} : conjugates ? conjugate(values[entry]) : values[entry];
    };
    const Index lane = slot >> (out.depth / 2);
    int source = is_unit ? none : out.diagonal_of_lane[lane];
    T diagonal = is_unit ? one<T>() : value_at(source);
    while (out.next_diagonal != nullptr && source != none) {
      source = out.next_diagonal[source];
      diagonal = diagonal + value_at(source);
    }
    const T inverse = reciprocal(diagonal);
    static_cast<T*>(out.value)[slot] =
        out.source[slot] == none ? T{} : value_at(out.source[slot]) * inverse;
    const int place = slot == lane * out.depth ? out.place_of_lane[lane] : none;
    if (place == none) return;
    static_cast<T*>(out.inverse_diagonal)[place] = inverse;
    if (magnitude(diagonal) == 0)
      atomicMin(&out.tally->zero_diagonal, static_cast<unsigned>(out.row_at[place]));
  });
}

/// Several right-hand sides share each entry and each wait.
template <class T>
constexpr int columns_in_group = std::min(4, sector / static_cast<int>(sizeof(T)));

/// A group moves fewer bytes for each column, but a level takes it up to twice as long. So it pays
/// only if it is more than half full, and the columns would otherwise crowd the GPU.
template <class T>
bool groups_pay(const Schedule& in, Index columns) {
  if (2 * columns <= columns_in_group<T>) return false;
  const Index room = in.levels * capacity_for(sweep_chunks<T, 2, 1, true>).processors;
  return in.lanes * columns > triangle_tuning.uncrowded_lanes * room ||
         in.chunk_levels * columns > triangle_tuning.uncrowded_chunks * room;
}

/// The workspace is the last ticket, padded to a sector, and then the unknowns.
template <class T>
Index bytes_to_clear(Index n, Index columns, Index group) {
  return sector + n * divide_up(columns, group) * group * Index{sizeof(T)};
}

template <class T, int Columns, bool IsLone = false>
void solve(const Schedule& in, const T* b, T* x, Index columns, Index stride, void* workspace,
           void* stream) {
  using Unknown = Flagged<T, Columns>;
  char* const start =
      static_cast<char*>(workspace) + -reinterpret_cast<std::uintptr_t>(workspace) % sector;
  fill_bytes(start, unposted_byte, bytes_to_clear<T>(in.n, columns, Columns), stream);
  const Vectors<T, Columns> vectors{b,
                                    x,
                                    columns,
                                    stride,
                                    static_cast<int>(divide_up(columns, Columns)),
                                    reinterpret_cast<Unknown*>(start + sector),
                                    reinterpret_cast<int*>(start)};
  const auto threads =
      static_cast<int>(std::min<Index>(triangle_tuning.threads, in.tasks * warp_size));
  launch(in.depth == 2 ? sweep_chunks<T, 2, Columns, IsLone> : sweep_chunks<T, 4, Columns, IsLone>,
         {in.chunks * vectors.groups, threads, (in.largest_chunk + 1) * Index{sizeof(Unknown)}},
         stream, in, vectors);
}

size_t workspace_bytes(const solverbench_analysis* analysis, Index columns) {
  require_argument(analysis != nullptr, "analysis: it is null");
  require_argument(columns >= 0 && columns < Index{1} << 27,
                   "columns: it must be from 0 to 2^27 - 1");
  size_t bytes = 0;
  with_type(analysis->triangle.type, [&](auto value) {
    using T = decltype(value);
    const Index group = columns == 1 ? 1 : columns_in_group<T>;
    bytes = sector + bytes_to_clear<T>(analysis->schedule.n, columns, group);
  });
  return columns == 0 ? 0 : bytes;
}

}  // namespace
}  // namespace solverbench::kernels

using namespace solverbench::kernels;

int solverbench_triangle_update(solverbench_analysis* analysis, const void* values, void* stream) {
  return status_of([&] {
    require_argument(analysis != nullptr, "analysis: it is null");
    with_type(analysis->triangle.type, [&](auto value) {
      if (analysis->triangle.entries > 0)
        require_aligned(values, sizeof value,
                        "values: it is null, or not aligned to the size of an element");
      update(*analysis, static_cast<const decltype(value)*>(values), stream);
    });
    analysis->has_values = true;
  });
}

int solverbench_triangle_workspace(const solverbench_analysis* analysis, int64_t columns,
                                   size_t* bytes) {
  return status_of([&] {
    require_argument(bytes != nullptr, "bytes: it is null");
    *bytes = workspace_bytes(analysis, columns);
  });
}

int solverbench_triangle_solve(const solverbench_analysis* analysis, const void* b, void* x,
                               int64_t columns, int64_t stride, void* workspace, size_t bytes,
                               void* stream) {
  return status_of([&] {
    require_argument(
        bytes >= workspace_bytes(analysis, columns),
        "bytes: the workspace is too small; ask solverbench_triangle_workspace for its size");
    require_argument(analysis->has_values,
                     "analysis: it has no values; call solverbench_triangle_update first");
    require_argument(columns <= 1 || stride >= analysis->schedule.n,
                     "stride: it must be at least n");
    if (columns == 0) return;
    with_type(analysis->triangle.type, [&](auto value) {
      using T = decltype(value);
      require_aligned(workspace, sizeof(T),
                      "workspace: it is null, or not aligned to the size of an element");
      const Schedule& in = analysis->schedule;
      require_vectors({.type = analysis->triangle.type,
                       .n = in.n,
                       .inner = columns,
                       .outer = 1,
                       .b = b,
                       .x = x,
                       .vectors = {1, stride}});
      const auto method = columns == 1                 ? solve<T, 1, true>
                          : groups_pay<T>(in, columns) ? solve<T, columns_in_group<T>>
                                                       : solve<T, 1>;
      method(in, static_cast<const T*>(b), static_cast<T*>(x), columns, stride, workspace, stream);
    });
  });
}
