// Sparse matrices. The triangular family takes the triangle of each.
#include "generators/recipes.hpp"

namespace solverbench {
namespace {

template <int dimensions>
std::vector<double> grid_side(RowPlace place) {
  return {static_cast<double>(side_of(place.n, dimensions))};
}

/// The nearest neighbours on a grid: `before` towards lower rows, and `after` towards higher.
void stencil(const RowPlace& place, MatrixRow& row, int dimensions, Complex before, Complex centre,
             Complex after) {
  const auto side = static_cast<Index>(place.table[0]);
  const std::array<Index, 3> steps{1, side, side * side};
  for (int axis = dimensions - 1; axis >= 0; --axis) {
    if (place.row / steps[axis] % side > 0) row.push_back({place.row - steps[axis], before});
  }
  row.push_back({place.row, centre});
  for (int axis = 0; axis < dimensions; ++axis) {
    if (place.row / steps[axis] % side < side - 1) row.push_back({place.row + steps[axis], after});
  }
}

/// Of modulus 1. Where it is complex, a matrix can be Hermitian without being symmetric, so that a
/// missing conjugate shows.
Complex link(const RowPlace& place) { return place.complex() ? Complex{-0.8, 0.6} : Complex{-1}; }

template <int dimensions>
void laplacian(RowPlace& place, MatrixRow& row) {
  stencil(place, row, dimensions, link(place), 2 * dimensions, std::conj(link(place)));
}

/// Upwind differences.
template <int dimensions>
void convection(RowPlace& place, MatrixRow& row) {
  stencil(place, row, dimensions, 3.0 * link(place), 4 * dimensions, -1);
}

void anisotropic_2d(RowPlace& place, MatrixRow& row) {
  constexpr double across = 1.0 / 1024;
  stencil(place, row, 2, link(place), 2 + 2 * across, std::conj(link(place)));
  for (Entry& entry : row) {
    if (std::abs(entry.column - place.row) > 1) entry.value *= across;
  }
}

std::vector<double> side_of_elastic_body(RowPlace place) {
  return {static_cast<double>(side_of((place.n + 2) / 3, 3))};
}

/// −μ·Δu − (λ + μ)·∇(∇·u) by central differences, with λ = 2 and μ = 1, in a clamped cube. The
/// three components of a node are neighbouring rows.
void elasticity_3d(RowPlace& place, MatrixRow& row) {
  const auto side = static_cast<Index>(place.table[0]);
  const Index node = place.row / 3;
  const Index own = place.row % 3;
  for (Index neighbour = 0; neighbour < 27; ++neighbour) {
    const std::array<Index, 3> step{neighbour % 3 - 1, neighbour / 3 % 3 - 1, neighbour / 9 - 1};
    bool is_inside = true;
    Index moves = 0;
    for (Index axis = 0, stride = 1; axis < 3; ++axis, stride *= side) {
      const Index at = node / stride % side + step[axis];
      is_inside = is_inside && at >= 0 && at < side;
      moves += std::abs(step[axis]);
    }
    const Index first = 3 * (node + step[0] + side * (step[1] + side * step[2]));
    for (Index other = 0; other < 3 && is_inside; ++other) {
      if (other == own && moves < 2) {
        row.push_back({first + other, moves == 0 ? 12 : step[own] != 0 ? -4 : -1});
      } else if (const Index sign = step[own] * step[other];
                 other != own && moves == 2 && sign != 0) {
        row.push_back({first + other, -0.75 * static_cast<double>(sign)});
      }
    }
  }
}

/// The side, and then the pivots of the 2D Laplacian's factorisation without fill.
std::vector<double> incomplete_pivots(RowPlace place) {
  const Index side = side_of(place.n, 2);
  std::vector<double> table{static_cast<double>(side)};
  for (Index row = 0; row < place.n; ++row) {
    table.push_back(4 - (row % side > 0 ? 1 / table[row] : 0) -
                    (row >= side ? 1 / table[row + 1 - side] : 0));
  }
  return table;
}

void incomplete_factor(RowPlace& place, MatrixRow& row) {
  stencil(place, row, 2, link(place), place.table[place.row + 1], std::conj(link(place)));
}

/// [K Bᴴ; B 0] with its unknowns mingled: every third is a constraint on the two before it.
void saddle_point(RowPlace& place, MatrixRow& row) {
  const Index i = place.row;
  const Complex below = link(place);
  const Complex above = std::conj(below);
  if (i % 3 == 0) row = {{i - 2, below}, {i, 4}, {i + 1, above}, {i + 2, 1}};
  if (i % 3 == 1) row = {{i - 1, below}, {i, 4}, {i + 1, -1}, {i + 2, above}};
  if (i % 3 == 2) row = {{i - 2, 1}, {i - 1, -1}};
}

void arrow(RowPlace& place, MatrixRow& row) {
  const Index last = place.n - 1;
  if (place.row < last) {
    row = {{place.row, 2}, {last, std::conj(link(place))}};
    return;
  }
  for (Index column = 0; column < last; ++column) row.push_back({column, link(place)});
  row.push_back({last, static_cast<double>(place.n)});
}

/// A general matrix stays near its diagonal, since a wholly random one has dense factors.
void scatter(RowPlace& place, MatrixRow& row, Index count) {
  Index first = 0;
  Index last = place.n - 1;
  if (is_triangular(place.key.family)) {
    (place.key.options.triangle == Triangle::lower ? last : first) = place.row;
  } else if (is_general_solve(place.key.family)) {
    first = place.row - 2 * count;
    last = place.row + 2 * count;
  }
  for (Index k = 0; k < count; ++k) row.push_back({first + place.random.below(last - first + 1)});
  make_dominant(place, row);
}

/// One row in k has k entries or more.
void power_law(RowPlace& place, MatrixRow& row) {
  const Index longest = std::min<Index>(place.n, 4096);
  scatter(place, row, longest / (1 + place.random.below(longest)));
}

void weak_diagonal(RowPlace& place, MatrixRow& row) {
  random_sparse_row(place, row);
  for (Entry& entry : row) {
    if (entry.column == place.row) entry.value = place.draw();
  }
}

/// Each row is led by the entry of its partner, so exchanging rows would make the matrix dominant.
/// Rows form pairs, and for an odd n the last three form a cycle.
void zero_pivots(RowPlace& place, MatrixRow& row) {
  const Index cycle = place.n % 2 == 1 && place.n > 1 ? place.n - 3 : place.n;
  const Index partner =
      place.row >= cycle ? cycle + (place.row - cycle + 1) % 3 : std::min(place.row ^ 1, cycle - 1);
  row = {{partner}};
  random_sparse_row(place, row);
  for (Entry& entry : row) {
    if (entry.column == place.row) entry.value = 0;
  }
  lead_with(partner, place, row);
}

void chain(RowPlace& place, MatrixRow& row) {
  row = {{place.row - 1}, {place.row + 1}};
  make_dominant(place, row);
}

void dense_triangle(RowPlace& place, MatrixRow& row) {
  for (Index column = 0; column < place.n; ++column) row.push_back({column});
  make_dominant(place, row);
}

/// Each row depends on a few of the level before its own.
void levels(RowPlace& place, MatrixRow& row) {
  const Index count = std::min(place.parameter, place.n);
  const auto first_row_of = [&](Index level) { return (level * place.n + count - 1) / count; };
  const Index level =
      place.row * count / place.n + (place.key.options.triangle == Triangle::lower ? -1 : 1);
  for (int k = 0; k < 4 && level >= 0 && level < count; ++k) {
    const Index first = first_row_of(level);
    row.push_back({first + place.random.below(first_row_of(level + 1) - first)});
  }
  make_dominant(place, row);
}

}  // namespace

void random_sparse_row(RowPlace& place, MatrixRow& row) { scatter(place, row, 8); }

std::vector<Recipe> sparse_recipes() {
  const std::vector<Family> all{Family::general, Family::trsv, Family::spmv};
  const std::vector<Family> whole{Family::general, Family::spmv};
  const std::vector<Family> trsv{Family::trsv};
  return {
      {"random_sparse", "dominant, with 8 random entries beside each diagonal one", all,
       random_sparse_row},
      {"laplacian_2d", "five points on a square grid; positive definite", all, laplacian<2>,
       grid_side<2>},
      {"laplacian_3d", "seven points on a cubic grid; positive definite", all, laplacian<3>,
       grid_side<3>},
      {"convection_2d", "upwind convection and diffusion; not symmetric", all, convection<2>,
       grid_side<2>},
      {"convection_3d", "the same on a cubic grid", all, convection<3>, grid_side<3>},
      {"anisotropic_2d", "diffusion, 1024 times stronger along x; positive definite", whole,
       anisotropic_2d, grid_side<2>},
      {.name = "elasticity_3d",
       .purpose = "three unknowns at each point of a cube; positive definite",
       .families = whole,
       .make_row = elasticity_3d,
       .prepare = side_of_elastic_body,
       .average_row = 15,
       .is_definite = true},
      {"arrow", "a diagonal, with a full last row and column", all, arrow},
      {"power_law", "dominant, with a few very long rows", all, power_law},
      {"saddle_point", "symmetric and indefinite, with zeros on the diagonal", whole, saddle_point},
      {"weak_diagonal", "random, diagonal and all", whole, weak_diagonal},
      {"zero_pivots",
       "well conditioned, but no order of elimination avoids row exchanges",
       {Family::general},
       zero_pivots},
      {.name = "strict_triangle",
       .purpose = "random; with --diag=unit, no diagonal entry is stored",
       .families = trsv,
       .make_row = random_sparse_row,
       .stores_unit_diagonal = false},
      {"incomplete_factor", "of the 2D Laplacian, as a preconditioner uses it", trsv,
       incomplete_factor, incomplete_pivots},
      {"chain", "bidiagonal: each row waits for the last", trsv, chain},
      {.name = "dense_triangle",
       .purpose = "every entry stored",
       .families = trsv,
       .make_row = dense_triangle,
       .max_n = 8193,
       .is_dense = true},
      {"levels_K", "with K levels of dependence, as in levels_100", trsv, levels},
  };
}

}  // namespace solverbench
