#include "core/layout.hpp"

#include <utility>

namespace solverbench {
namespace {

/// The first axis of the squarest grid of that many columns.
Index grid_width(Index columns) {
  auto width = static_cast<Index>(std::sqrt(columns));
  while (columns % width != 0) --width;
  return columns / width;
}

/// Turns each line into its fields. A solver finds a varying matrix only if one stride leads from
/// each to the next.
void add_fields(ArrayLayout& lines, const Grid& grid) {
  const bool is_one_group = lines.group == lines.columns;
  const bool are_neighbours = lines.columns == 1 || lines.column_stride == grid.fields;
  lines.columns *= grid.fields;
  lines.group *= grid.fields;
  if (are_neighbours && (is_one_group || !grid.varies())) {
    lines.column_stride = 1;
  } else if (is_one_group) {
    lines.group = grid.fields;
    lines.group_stride = std::exchange(lines.column_stride, 1);
  } else {
    lines.fields = grid.fields;
  }
}

}  // namespace

ArrayLayout::ArrayLayout(Layout kind, Index rows, Index columns, Index gap,
                         std::optional<Index> side_by_side)
    : kind(kind), rows(rows), columns(columns), gap(gap), group(columns) {
  if (kind == Layout::strided) {
    period = column_stride = rows + gap;
    return;
  }
  if (kind == Layout::middle) group = side_by_side ? *side_by_side : grid_width(columns);
  row_stride = group + gap;
  period = rows * row_stride;
  if (kind == Layout::middle) group_stride = period += gap;
}

ArrayLayout::ArrayLayout(const Grid& grid)
    : kind(layout_along(grid.axis)), rows(grid.length()), columns(grid.lines()) {
  std::array<Index, 4> strides{grid.fields};
  for (std::size_t k = 0; k < grid.cells.size(); ++k) {
    strides.at(k + 1) = strides.at(k) * (grid.cells.at(k) + 2 * grid.halo.cells.at(k));
    origin += grid.halo.cells.at(k) * strides.at(k);
  }
  const auto along = static_cast<std::size_t>(grid.axis);
  const std::size_t inner = grid.axis == Axis::x ? 1 : 0;
  const std::size_t outer = grid.axis == Axis::z ? 1 : 2;
  halo = grid.halo.cells.at(along);
  row_stride = strides.at(along);
  period = strides.at(along + 1);
  group = columns;
  if (columns == 1) {
    column_stride = period;  // A routine refuses one that is shorter than a column.
  } else if (grid.cells.at(inner) == 1) {
    column_stride = strides.at(outer);
  } else {
    column_stride = strides.at(inner);
    if (strides.at(outer) != grid.cells.at(inner) * column_stride) group = grid.cells.at(inner);
    if (group < columns) group_stride = strides.at(outer);
  }
  if (grid.fields > 1) add_fields(*this, grid);
}

}  // namespace solverbench
