#include "bench/measure/arrangement.hpp"

namespace solverbench {

Arrangement own_arrangement(const Description& solver, const ProblemKey& key) {
  const Interface& takes = solver.takes;
  const Shape& shape = key.shape;
  const std::optional<Grid> grid = sweep_of(key.options);
  const Layout kind = takes.layout.value_or(Layout::strided);
  const Index block = takes.format == Format::bsr ? takes.block.size : 1;
  const Index rows = (shape.n + block - 1) / block * block;
  const Index gap = takes.packed ? 0 : key.options.gap;
  const bool repeats = solver.repeats_matrix(key);
  const bool has_shift = is_shifted(key.options) && !repeats;
  const bool shares = shape.rhs > 1 && !repeats;

  const auto vectors = [&](Index own_gap) {
    std::optional<Index> side_by_side;
    if (shares && shape.batch > 1) side_by_side = shape.rhs;
    if (grid) {
      const ArrayLayout lines(*grid);
      if (takes.fits(lines)) return lines;
      if (!side_by_side) side_by_side = lines.group;
    }
    return ArrayLayout(kind, rows, shape.columns(), own_gap, side_by_side);
  };
  const ArrayLayout x = vectors(gap);
  // The wider gap is b's, so that reading it with x's strides stays inside it.
  const bool b_differs = takes.b_strides && gap > 0 && !solver.overwrites.contains(Input::b);
  const bool has_own_strides = shares ? !takes.one_stride
                                      : grid && grid->coefficients == Coefficients::shared &&
                                            takes.any_strides && takes.many_rhs;
  // One stride leads from each shared matrix to the next.
  const ArrayLayout matrices(kind == Layout::middle ? Layout::strided : kind, rows, shape.batch,
                             gap);
  return {solver.device,
          solver.family,
          takes.format,
          takes.block,
          repeats,
          has_shift,
          x,
          b_differs ? vectors(2 * gap + 1) : x,
          has_shift         ? ArrayLayout(Layout::strided, rows)
          : has_own_strides ? matrices
                            : x};
}

Arrangement arrangement_for(const Description& solver, const ProblemKey& key) {
  Arrangement arrangement = own_arrangement(solver, key);
  std::optional<Grid> grid = sweep_of(key.options);
  if (!grid) return arrangement;
  arrangement.x = arrangement.b = ArrayLayout(*grid);
  if (grid->varies()) {
    arrangement.format = Format::band;
    if (!arrangement.matrix_repeated) grid->fields = 1;
    arrangement.diagonals = ArrayLayout(*grid);
  }
  return arrangement;
}

}  // namespace solverbench
