// Where the elements of a batch lie in memory.
#pragma once

#include "core/grid.hpp"

namespace solverbench {

/// The systems of a batch run along the first, the last or the middle axis of a grid.
/// plugin.h numbers them in this order.
enum class Layout { strided, interleaved, middle };
constexpr auto names(Layout) { return std::array{"strided", "interleaved", "middle"}; }

constexpr Layout layout_along(Axis axis) {
  return axis == Axis::x ? Layout::strided : axis == Axis::y ? Layout::middle : Layout::interleaved;
}

/// A row of one column: of b or x, or of one system's diagonal.
struct Place {
  Index column = 0, row = 0;

  bool operator==(const Place&) const = default;
};

/// An array of columns.
struct ArrayLayout {
  /// With `gap` unused elements added to each stride. `middle` has `side_by_side` columns in each
  /// group, or by default as many as the squarest grid has.
  explicit ArrayLayout(Layout kind = Layout::strided, Index rows = 1, Index columns = 1,
                       Index gap = 0, std::optional<Index> side_by_side = std::nullopt);
  /// The lines of a grid, field by field. They are one group wherever one stride leads from each to
  /// the next.
  explicit ArrayLayout(const Grid& grid);

  bool operator==(const ArrayLayout&) const = default;

  /// From the first row of the first column.
  Index offset(Index column, Index row) const {
    const Index within = column % group;
    return row * row_stride + within % fields + within / fields * column_stride +
           column / group * group_stride;
  }
  /// Of an array that holds only the first `count` columns.
  Index size_of_first(Index count) const {
    return origin + offset(count - 1, rows - 1) + 1 + gap + origin;
  }
  bool has_halo() const { return origin > 0; }
  /// The inverse of `offset`, for an array that is no grid.
  Place place_at(Index at) const {
    const Index within = at % period;
    if (kind == Layout::strided) return {at / period, within};
    return {at / period * group + within % row_stride, within / row_stride};
  }

  Layout kind;
  Index rows, columns, gap = 0;
  /// The columns that are `column_stride` apart. Only `middle` and a grid have several such groups.
  Index group = 1;
  Index row_stride = 1, column_stride = 1, group_stride = 0;
  /// Above 1 only where two strides cannot describe a grid. `column_stride` then leads from one run
  /// of so many neighbouring columns to the next.
  Index fields = 1;
  Index period = 1;  ///< The distance at which the rows begin again.
  Index halo = 0;    ///< Along the rows.
  Index origin = 0;  ///< The halo cells that come before the first row, and after the last.
};

}  // namespace solverbench
