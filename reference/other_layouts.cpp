#include "reference/look_alikes.hpp"

namespace solverbench {
namespace {

/// The first system that one finds in memory by taking the other layout for the one that it has.
/// Without `inputs_too`, x alone is in the other layout.
Suspect in_other_layout(const Problem& problem, const Values& x, Layout given, bool inputs_too) {
  const Shape& shape = problem.key.shape;
  const Band band = std::get<Band>(problem.pattern);
  const auto found_at = [&](Index row) -> std::pair<Index, Index> {
    if (given == Layout::interleaved) return {row % shape.columns(), row / shape.columns()};
    return {row * shape.columns() / shape.n, row * shape.columns() % shape.n};
  };
  Suspect suspect;
  for (Index row = 0; row < shape.n; ++row) {
    const auto [x_column, x_row] = found_at(row);
    suspect.x.push_back(value_at(x, x_column * shape.n + x_row));
    const auto [column, i] = inputs_too ? found_at(row) : std::pair(Index{0}, row);
    suspect.b.push_back(value_at(problem.b, column * shape.n + i));
    const Index matrix = problem.matrices == 1 ? 0 : column / shape.rhs;
    const Index last = std::min(band.half_width, shape.n - 1 - row);
    for (Index k = -std::min(band.half_width, row); k <= last; ++k) {
      suspect.terms.push_back(
          {row, row + k,
           value_at(problem.a, band.place(problem.matrices, shape.n, matrix, i, i + k))});
    }
  }
  return suspect;
}

/// One column of an n by rhs array that is stored in the order `given` and read in the other.
std::vector<Complex> in_other_order(const Values& values, const Shape& shape, Index column,
                                    Detail given) {
  std::vector<Complex> found(shape.n);
  for (Index row = 0; row < shape.n; ++row) {
    const Index by_columns = column * shape.n + row;
    found[row] = value_at(values, given == Detail::column_major
                                      ? row * shape.rhs + column
                                      : by_columns % shape.rhs * shape.n + by_columns / shape.rhs);
  }
  return found;
}

std::vector<LookAlike> other_orders(const Problem& problem, const Values& x, const Suspect& suspect,
                                    Index column) {
  std::vector<LookAlike> all;
  for (const Detail given : {Detail::column_major, Detail::row_major}) {
    const auto add = [&](bool of_b, bool of_x) {
      const auto make = [=, &problem, &x, &suspect] {
        Suspect other = suspect;
        if (of_b) other.b = in_other_order(problem.b, problem.key.shape, column, given);
        if (of_x) other.x = in_other_order(x, problem.key.shape, column, given);
        return other;
      };
      all.push_back(
          {{.cause = Cause::row_major_b, .detail = given, .array = of_b ? "b" : "x"}, make});
    };
    add(true, true);
    add(true, false);
    add(false, true);
  }
  return all;
}

}  // namespace

std::vector<LookAlike> other_layouts(const Problem& problem, const Values& x,
                                     const Suspect& suspect, Index column, bool as_batch) {
  if (problem.key.shape.columns() == 1 || problem.key.family == Family::spmv) return {};
  if (problem.key.shape.batch == 1 && !as_batch) return other_orders(problem, x, suspect, column);
  if (!std::holds_alternative<Band>(problem.pattern)) return {};
  std::vector<LookAlike> all;
  for (const Layout given : {Layout::strided, Layout::interleaved}) {
    const Detail detail = given == Layout::strided ? Detail::strided : Detail::interleaved;
    for (const bool inputs_too : {true, false}) {
      all.push_back({{Cause::layout, detail}, [&problem, &x, given, inputs_too] {
                       return in_other_layout(problem, x, given, inputs_too);
                     }});
    }
  }
  return all;
}

}  // namespace solverbench
