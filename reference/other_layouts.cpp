#include "reference/look_alikes.hpp"

namespace solverbench {
namespace {

/// A system that one finds in memory by taking the other layout for the one that it has.
/// Without `inputs_too`, x alone is in the other layout.
Suspect in_other_layout(const Problem& problem, const Values& x, Index system, Layout given,
                        bool inputs_too) {
  const Shape& shape = problem.key.shape;
  const Band band = std::get<Band>(problem.pattern);
  const ArrayLayout stored(given, shape.n, shape.columns());
  const ArrayLayout taken(given == Layout::strided ? Layout::interleaved : Layout::strided, shape.n,
                          shape.columns());
  Suspect suspect;
  for (Index row = 0; row < shape.n; ++row) {
    const Place found = stored.place_at(taken.offset(system, row));
    suspect.x.push_back(value_at(x, found.column * shape.n + found.row));
    const Place input = inputs_too ? found : Place{system, row};
    suspect.b.push_back(value_at(problem.b, input.column * shape.n + input.row));
    const Index matrix = problem.matrix_of(input.column / shape.rhs);
    for (Index offset = -band.lower; offset <= band.upper; ++offset) {
      if (const auto column = band.column(shape.n, row, offset)) {
        suspect.terms.push_back(
            {row, *column, value_at(problem.a, problem.place_in_band(matrix, input.row, offset))});
      }
    }
  }
  return suspect;
}

/// One column of an n by rhs array that is stored in the order `given` and read in the other.
std::vector<Complex> in_other_order(const Values& values, const Shape& shape, Index column,
                                    Detail given) {
  const ArrayLayout by_columns(Layout::strided, shape.n, shape.rhs);
  const ArrayLayout by_rows(Layout::interleaved, shape.n, shape.rhs);
  std::vector<Complex> found(shape.n);
  for (Index row = 0; row < shape.n; ++row) {
    const Place place = given == Detail::row_major
                            ? by_rows.place_at(by_columns.offset(column, row))
                            : by_columns.place_at(by_rows.offset(column, row));
    found[row] = value_at(values, by_columns.offset(place.column, place.row));
  }
  return found;
}

/// A mistake in the order of an array spoils every column, so it must explain them all.
LookAlike for_all_columns(const Problem& problem, Diagnosis diagnosis,
                          const std::function<Suspect(Index column)>& make) {
  return {std::move(diagnosis), [make, columns = problem.key.shape.columns()](double tolerance) {
            for (Index column = 0; column < columns; ++column) {
              if (!make(column).is_solved_within(tolerance)) return false;
            }
            return true;
          }};
}

std::vector<LookAlike> other_orders(const Problem& problem, const Values& x) {
  std::vector<LookAlike> all;
  for (const Detail given : {Detail::column_major, Detail::row_major}) {
    const auto add = [&](bool of_b, bool of_x) {
      const auto make = [=, &problem, &x](Index column) {
        Suspect other = suspect_of(problem, x, column);
        if (of_b) other.b = in_other_order(problem.b, problem.key.shape, column, given);
        if (of_x) other.x = in_other_order(x, problem.key.shape, column, given);
        return other;
      };
      all.push_back(for_all_columns(
          problem, {.cause = Cause::row_major_b, .detail = given, .array = of_b ? "b" : "x"},
          make));
    };
    add(true, true);
    add(true, false);
    add(false, true);
  }
  return all;
}

}  // namespace

std::vector<LookAlike> other_layouts(const Problem& problem, const Values& x, bool as_batch) {
  if (problem.key.shape.columns() == 1 || is_product(problem.key.family)) return {};
  if (problem.key.shape.batch == 1 && !as_batch) return other_orders(problem, x);
  if (!std::holds_alternative<Band>(problem.pattern)) return {};
  std::vector<LookAlike> all;
  for (const Layout given : {Layout::strided, Layout::interleaved}) {
    const Detail detail = given == Layout::strided ? Detail::strided : Detail::interleaved;
    for (const bool inputs_too : {true, false}) {
      all.push_back(
          for_all_columns(problem, {Cause::layout, detail}, [=, &problem, &x](Index system) {
            return in_other_layout(problem, x, system, given, inputs_too);
          }));
    }
  }
  return all;
}

}  // namespace solverbench
