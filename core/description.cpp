#include "core/description.hpp"

namespace solverbench {

bool Interface::fits(const ArrayLayout& lines) const {
  if (lines.fields > 1) return false;
  if (any_strides) return true;
  if (lines.group < lines.columns) return false;
  const bool is_alone = lines.columns == 1;
  if (layout.value_or(Layout::strided) == Layout::strided)
    return lines.row_stride == 1 && (!packed || is_alone || lines.column_stride == lines.rows);
  return (is_alone || lines.column_stride == 1) && (!packed || lines.row_stride == lines.columns);
}

bool Description::transposes(const Options& options) const {
  const std::optional<Grid> grid = sweep_of(options);
  if (!grid) return false;
  const bool needs_own_matrix =
      takes.format != Format::band || (grid->fields > 1 && !takes.any_strides);
  return !takes.fits(ArrayLayout(*grid)) || (grid->varies() && needs_own_matrix);
}

bool Description::repeats_matrix(const ProblemKey& key) const {
  if (is_shifted(key.options)) return takes.shifts == Shifts::never;
  const bool would_lie_unevenly = takes.one_stride && key.options.grid && key.shape.batch > 1;
  return takes.layout && key.shape.rhs > 1 && (!takes.many_rhs || would_lie_unevenly);
}

}  // namespace solverbench
