// Where the elements of a batch lie in memory.
#pragma once

#include "core/value.hpp"

namespace solverbench {

/// The systems of a batch run along the first, the last or the middle axis of a grid.
enum class Layout { strided, interleaved, middle };
constexpr auto names(Layout) { return std::array{"strided", "interleaved", "middle"}; }

/// A row of one column: of b or x, or of one system's diagonal.
struct Place {
  Index column = 0, row = 0;

  bool operator==(const Place&) const = default;
};

/// An array of columns, with `gap` unused elements added to each stride.
struct ArrayLayout {
  explicit ArrayLayout(Layout kind = Layout::strided, Index rows = 1, Index columns = 1,
                       Index gap = 0)
      : kind(kind),
        rows(rows),
        columns(columns),
        gap(gap),
        group(kind == Layout::middle ? grid_width(columns) : columns),
        row_stride(kind == Layout::strided ? 1 : group + gap),
        column_stride(kind == Layout::strided ? rows + gap : 1),
        group_stride(kind == Layout::middle ? rows * row_stride + gap : 0) {}

  Index offset(Index column, Index row) const {
    return row * row_stride + column % group * column_stride + column / group * group_stride;
  }
  /// Of an array that holds only the first `count` columns.
  Index size_of_first(Index count) const { return offset(count - 1, rows - 1) + 1 + gap; }
  /// The distance at which the rows begin again.
  Index period() const {
    return kind == Layout::strided  ? column_stride
           : kind == Layout::middle ? group_stride
                                    : rows * row_stride;
  }
  /// The inverse of `offset`.
  Place place_at(Index at) const {
    const Index within = at % period();
    if (kind == Layout::strided) return {at / period(), within};
    return {at / period() * group + within % row_stride, within / row_stride};
  }

  Layout kind;
  Index rows, columns, gap;
  Index group;  ///< The columns that lie side by side. Only `middle` has more than one such group.
  Index row_stride, column_stride, group_stride;

 private:
  /// The first axis of the squarest grid of that many columns.
  static Index grid_width(Index columns) {
    auto width = static_cast<Index>(std::sqrt(columns));
    while (columns % width != 0) --width;
    return columns / width;
  }
};

}  // namespace solverbench
