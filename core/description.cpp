#include "core/description.hpp"

namespace solverbench {

bool Interface::fits(const ArrayLayout& lines) const {
  if (any_strides) return true;
  if (lines.group < lines.columns) return false;
  const bool is_alone = lines.columns == 1;
  if (layout.value_or(Layout::strided) == Layout::strided)
    return lines.row_stride == 1 && (!packed || is_alone || lines.column_stride == lines.rows);
  return (is_alone || lines.column_stride == 1) && (!packed || lines.row_stride == lines.columns);
}

bool Description::transposes(const Options& options) const {
  const std::optional<Grid> grid = sweep_of(options);
  return grid &&
         (!takes.fits(ArrayLayout(*grid)) || (grid->varies() && takes.format != Format::band));
}

}  // namespace solverbench
