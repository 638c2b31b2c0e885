// The patterns of the triangles that preconditioners and factorisations make. The values are random
// and dominant, and an upper triangle has the pattern of the lower one's transpose.
#include <numeric>

#include "generators/recipes.hpp"

namespace solverbench {
namespace {

using Point = std::array<Index, 3>;

/// A cube of points in their natural order.
struct Cube {
  Index side;

  Index size() const { return side * side * side; }
  Point point(Index number) const {
    return {number % side, number / side % side, number / side / side};
  }
  /// Calls `visit(number)` for a point and those neighbours that differ on up to `axes` axes.
  void for_each_neighbour(Index number, int axes, const auto& visit) const {
    const Point own = point(number);
    for (Index k = 0; k < 27; ++k) {
      const Point step{k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1};
      bool is_linked = std::ranges::count(step, 0) >= 3 - axes;
      for (int axis = 0; axis < 3; ++axis)
        is_linked = is_linked && own[axis] + step[axis] >= 0 && own[axis] + step[axis] < side;
      if (is_linked) visit(number + step[0] + side * (step[1] + side * step[2]));
    }
  }
};

Index red_or_black(Point at) { return (at[0] + at[1] + at[2]) % 2; }
Index one_of_eight_colours(Point at) { return at[0] % 2 + at[1] % 2 * 2 + at[2] % 2 * 4; }
Index distance_from_corner(Point at) { return at[0] + at[1] + at[2]; }

/// The point of each row, and then the row of each point, when the points are sorted by `rank`.
template <Index (*rank)(Point)>
std::vector<double> ordered_by(RowPlace place) {
  const Cube cube{side_of(place.n, 3)};
  std::vector<Index> order(cube.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index number) { return rank(cube.point(number)); });
  std::vector<double> table(order.begin(), order.end());
  table.resize(2 * order.size());
  for (Index row = 0; row < cube.size(); ++row)
    table[cube.size() + order[row]] = static_cast<double>(row);
  return table;
}

template <int axes>
void reordered_mesh(RowPlace& place, MatrixRow& row) {
  const Cube cube{side_of(place.n, 3)};
  cube.for_each_neighbour(static_cast<Index>(place.table[place.row]), axes, [&](Index number) {
    row.push_back({static_cast<Index>(place.table[cube.size() + number])});
  });
  make_dominant(place, row);
}

template <Index unknowns>
void mesh_of_27(RowPlace& place, MatrixRow& row) {
  const Cube cube{side_of((place.n + unknowns - 1) / unknowns, 3)};
  cube.for_each_neighbour(place.row / unknowns, 3, [&](Index node) {
    for (Index k = 0; k < unknowns; ++k) row.push_back({node * unknowns + k});
  });
  make_dominant(place, row);
}

/// Links a row to the points at these steps, and at their opposites, on a square or a cube.
void link_points(RowPlace& place, MatrixRow& row, int dimensions,
                 std::initializer_list<Point> steps) {
  const Cube cube{side_of(place.n, dimensions)};
  const Point own = cube.point(place.row);
  const auto is_inside = [&](Index at) { return at >= 0 && at < cube.side; };
  for (const auto& [x, y, z] : steps) {
    for (const Index sign : {-1, 1}) {
      if (is_inside(own[0] + sign * x) && is_inside(own[1] + sign * y))
        row.push_back({place.row + sign * (x + cube.side * (y + cube.side * z))});
    }
  }
  make_dominant(place, row);
}

void filled_ilu_2d(RowPlace& place, MatrixRow& row) {
  link_points(place, row, 2, {{1, 0}, {2, 0}, {0, 1}, {-1, 1}, {-2, 1}, {-3, 1}});
}

void filled_ilu_3d(RowPlace& place, MatrixRow& row) {
  link_points(place, row, 3, {{1, 0, 0}, {0, 1, 0}, {-1, 1, 0}, {0, 0, 1}, {-1, 0, 1}, {0, -1, 1}});
}

/// The points from `low` up to `high`, which nested dissection numbers from `first` on: one half,
/// the other half, and last the separator between them.
struct Box {
  Point low, high;
  Index first;

  Index extent(int axis) const { return high[axis] - low[axis]; }
  Index size() const { return extent(0) * extent(1) * extent(2); }
  Index end() const { return first + size(); }

  /// The two halves and the separator.
  std::array<Box, 3> parts() const {
    const int axis = std::max({0, 1, 2}, [&](int a, int b) { return extent(a) < extent(b); });
    auto [before, after, separator] = std::array{*this, *this, *this};
    before.high[axis] = separator.low[axis] = low[axis] + extent(axis) / 2;
    after.low[axis] = separator.high[axis] = separator.low[axis] + 1;
    after.first = before.end();
    separator.first = after.end();
    return {before, after, separator};
  }

  /// Of a separator, whose points are in their natural order.
  Point point(Index number) const {
    const Index k = number - first;
    return {low[0] + k % extent(0), low[1] + k / extent(0) % extent(1),
            low[2] + k / extent(0) / extent(1)};
  }

  /// Whether a point is one of its own or a nearest neighbour of one.
  bool touches(const Point& at) const {
    Index distance = 0;
    for (int axis = 0; axis < 3; ++axis)
      distance += std::max({Index{0}, low[axis] - at[axis], at[axis] - high[axis] + 1});
    return size() > 0 && distance <= 1;
  }
};

/// Eliminating a box links its separator to all that touches the box.
void add_separators_touching(const Point& at, const Box& box, MatrixRow& row) {
  if (!box.touches(at)) return;
  const auto [before, after, separator] = box.parts();
  add_separators_touching(at, before, row);
  add_separators_touching(at, after, row);
  for (Index number = separator.first; number < separator.end(); ++number) row.push_back({number});
}

/// Where the grid has more than n points, the first that are eliminated are left out.
template <int dimensions>
void dissected_factor(RowPlace& place, MatrixRow& row) {
  const Index side = side_of(place.n, dimensions);
  Box box{{}, {side, side, dimensions == 3 ? side : 1}, 0};
  box.first = place.n - box.size();
  std::vector<Box> separators;
  while (true) {
    const auto [before, after, separator] = box.parts();
    separators.push_back(separator);
    if (place.row >= separator.first) break;
    box = place.row < after.first ? before : after;
  }
  if (place.key.options.triangle == Triangle::lower) {
    add_separators_touching(separators.back().point(place.row), box, row);
  } else {
    for (const Box& separator : separators) {
      for (Index number = separator.first; number < separator.end(); ++number) {
        if (box.touches(separator.point(number))) row.push_back({number});
      }
    }
  }
  make_dominant(place, row);
}

void add_columns(Index first, Index end, MatrixRow& row) {
  for (Index column = first; column < end; ++column) row.push_back({column});
}

void dense_blocks(RowPlace& place, MatrixRow& row) {
  const Index first = place.row / 32 * 32;
  add_columns(first, first + 32, row);
  make_dominant(place, row);
}

void full_band(RowPlace& place, MatrixRow& row) {
  add_columns(place.row - 40, place.row + 41, row);
  make_dominant(place, row);
}

void bordered(RowPlace& place, MatrixRow& row) {
  const Index border = std::max<Index>(0, place.n - 8);
  const Index first = place.row / 100 * 100;
  place.row >= border
      ? add_columns(0, border, row)
      : add_columns(std::max(first, place.row - 1), std::min(first + 100, place.row + 2), row);
  add_columns(border, place.n, row);
  make_dominant(place, row);
}

void nearly_diagonal(RowPlace& place, MatrixRow& row) {
  if (place.random.below(10) == 0) row.push_back({place.random.below(place.n)});
  make_dominant(place, row);
}

}  // namespace

std::vector<Recipe> triangle_recipes() {
  const std::vector<Family> trsv{Family::trsv};
  constexpr Index any = Recipe::any_n;
  return {
      {"factor_2d",
       "of a square grid in nested-dissection order, as LU or Cholesky makes it",
       trsv,
       dissected_factor<2>,
       nullptr,
       Index{1} << 22,
       {},
       70},
      {"factor_3d",
       "the same of a cubic grid",
       trsv,
       dissected_factor<3>,
       nullptr,
       Index{1} << 19,
       {},
       700},
      {"filled_ilu_2d", "of ILU(3) on a square grid", trsv, filled_ilu_2d},
      {"filled_ilu_3d", "of ILU(1) on a cubic grid", trsv, filled_ilu_3d},
      {"full_stencil", "27 points on a cubic grid", trsv, mesh_of_27<1>, nullptr, any, {}, 14},
      {"three_unknowns",
       "the same with three unknowns at each point",
       trsv,
       mesh_of_27<3>,
       nullptr,
       any,
       {},
       42},
      {"eight_colours",
       "27 points in multicolour order",
       trsv,
       reordered_mesh<3>,
       ordered_by<one_of_eight_colours>,
       any,
       {},
       14},
      {"red_black", "seven points in red-black order", trsv, reordered_mesh<1>,
       ordered_by<red_or_black>},
      {"cuthill_mckee", "seven points in order of their distance from a corner", trsv,
       reordered_mesh<1>, ordered_by<distance_from_corner>},
      {"dense_blocks",
       "block diagonal, with 32 rows in a block",
       trsv,
       dense_blocks,
       nullptr,
       any,
       {},
       17},
      {"full_band", "with 40 diagonals beside the main one", trsv, full_band, nullptr, any, {}, 41},
      {"bordered", "chains of 100 rows, and 8 full rows and columns", trsv, bordered},
      {"nearly_diagonal", "with one more entry in few of its rows", trsv, nearly_diagonal},
  };
}

}  // namespace solverbench
