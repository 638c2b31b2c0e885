// What simulations hand to a solver: singular operators, penalty rows, mixed batches and b = 0.
#include <numbers>

#include "generators/recipes.hpp"

namespace solverbench {
namespace {

/// Of the face that follows a cell along an axis. It is the same for the cells on both sides.
double conductance(const RowPlace& place, Index cell, int axis) {
  return 1 + Random(place.key.seed).at(cell).at(axis).uniform() / 2;
}

/// Diffusion on a grid with insulated walls, so each row sums to `loss`. A periodic line has none.
void insulated_row(const RowPlace& place, MatrixRow& row, int dimensions, double loss = 0) {
  const Index side = side_of(place.n, dimensions);
  const bool wraps = place.key.options.periodic;
  const std::array<Index, 3> steps{1, side, side * side};
  for (int axis = dimensions - 1; axis >= 0; --axis) {
    const Index before = place.row - steps.at(axis);
    if (wraps || place.row / steps.at(axis) % side > 0)
      row.push_back({before, -conductance(place, (before + place.n) % place.n, axis)});
  }
  const std::size_t centre = row.size();
  row.push_back({place.row});
  for (int axis = 0; axis < dimensions; ++axis) {
    const Index after = place.row + steps.at(axis);
    if (wraps || (place.row / steps.at(axis) % side < side - 1 && after < place.n))
      row.push_back({after, -conductance(place, place.row, axis)});
  }
  Complex diagonal = loss;
  for (const Entry& entry : row) diagonal -= entry.value;
  row[centre].value = diagonal;
}

template <int dimensions>
void neumann(RowPlace& place, MatrixRow& row) {
  insulated_row(place, row, dimensions);
  for (Entry& entry : row) entry.value *= scale_of_system(place.system);
}

/// After Fourier transforms along the other axes, each mode adds its eigenvalue to the diagonal.
void pressure(RowPlace& place, MatrixRow& row) {
  const double angle = std::numbers::pi * static_cast<double>(place.system) /
                       static_cast<double>(place.key.shape.batch);
  // A series in place of the sine, whose last bit differs between libraries.
  const double chord = angle * (1 - angle * angle / 24);
  insulated_row(place, row, 1, chord * chord);
}

void impose_by_penalty(const RowPlace& place, MatrixRow& row) {
  for (Entry& entry : row) {
    if (entry.column == place.row) entry.value = 1e30;
  }
}

/// Dirichlet values, imposed as finite-element codes do: at both ends of a line, or on the first
/// and the last line of a plane.
void penalty(RowPlace& place, MatrixRow& row) {
  const int dimensions = is_banded(place.key.family) ? 1 : 2;
  const Index wall = dimensions == 1 ? 1 : side_of(place.n, 2);
  insulated_row(place, row, dimensions);
  if (place.row < wall || place.row >= place.n - wall) impose_by_penalty(place, row);
}

/// Never the first system, nor in step with a warp or a block.
void mixed_batch(RowPlace& place, MatrixRow& row) {
  constexpr Index period = 211;
  const Index pair_in_middle = place.n / 4;
  switch (place.system % period) {
    case 2:
      return zero_diagonal_band_row(place, row);
    case 13:
      return (place.row / 2 == pair_in_middle ? zero_diagonal_band_row : dominant_band_row)(place,
                                                                                            row);
    case 29:
      dominant_band_row(place, row);
      if (place.row == 0 || place.row == place.n - 1) impose_by_penalty(place, row);
      return;
    default:
      return dominant_band_row(place, row);
  }
}

/// Positive definite, so that every solver takes it.
void zero_b(RowPlace& place, MatrixRow& row) {
  insulated_row(place, row, is_banded(place.key.family) ? 1 : 2, 1);
}

}  // namespace

std::vector<Recipe> engineering_recipes() {
  const std::vector<Family> narrow{Family::gtsv, Family::gpsv};
  const std::vector<Family> general{Family::general};
  const Band tridiagonal{1, 1};
  return {
      {"neumann_1d", "diffusion between insulated walls; singular, with a consistent b", narrow,
       neumann<1>},
      {"neumann_2d", "the same on a square grid", general, neumann<2>},
      {"neumann_3d", "the same on a cubic grid", general, neumann<3>},
      {"pressure", "the Fourier modes of a pressure equation; system 0 is singular", narrow,
       pressure},
      {.name = "penalty",
       .purpose = "diffusion, with boundary values imposed by diagonal entries of 1e30",
       .families = families_where(eliminates),
       .make_row = penalty,
       .least_band = tridiagonal},
      {.name = "mixed_batch",
       .purpose = "dominant, but a few systems need pivoting or have penalty rows",
       .families = families_where(is_banded),
       .make_row = mixed_batch,
       .least_band = tridiagonal},
      {.name = "zero_b",
       .purpose = "b = 0, in the first right-hand side and every second one",
       .families = families_where([](Family family) { return !is_product(family); }),
       .make_row = zero_b,
       .least_band = tridiagonal,
       .solution = KnownSolution::partly_zero},
  };
}

}  // namespace solverbench
