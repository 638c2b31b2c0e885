// Banded matrices: the everyday ones, and those of applications.
#include "generators/recipes.hpp"

namespace solverbench {
namespace {

void random_band(RowPlace& place, MatrixRow& row) {
  const Band band = place.band();
  for (Index k = -band.lower; k <= band.upper; ++k) row.push_back({place.row + k, place.draw()});
}

/// A random row in which the entry `offset` places from the diagonal outweighs all the others.
void row_led_by(Index offset, RowPlace& place, MatrixRow& row) {
  const Band band = place.band();
  for (Index k = -band.lower; k <= band.upper; ++k) {
    row.push_back({place.row + k, k == offset ? 0 : place.draw()});
  }
  lead_with(place.row + offset, place, row);
}

/// Moving the last of every `length` rows above the others would make it dominant, so it is well
/// conditioned.
void with_rotated_rows(Index length, RowPlace& place, MatrixRow& row) {
  const Index first = place.row / length * length;
  const Index last = std::min(first + length, place.n) - 1;
  row_led_by(place.row < last ? 1 : first - last, place, row);
  if (first < last) row[place.band().lower].value = 0;
}

void distant_pivots(RowPlace& place, MatrixRow& row) {
  with_rotated_rows(place.band().lower + 1, place, row);
}

/// Blocks of m rows reach 2m − 1 places from the diagonal.
void block_tridiagonal(RowPlace& place, MatrixRow& row) {
  const Index size = (std::min(place.band().lower, place.band().upper) + 1) / 2;
  const Index first = (place.row / size - 1) * size;
  for (Index column = first; column < first + 3 * size; ++column)
    row.push_back({column, place.draw()});
  lead_with(place.row, place, row);
}

void poisson(RowPlace& place, MatrixRow& row) { set_band(place, row, {-1, 2, -1}); }

void identity(RowPlace& place, MatrixRow& row) { row.push_back({place.row, 1}); }

/// I + z·(T + V), for the second difference T and a random potential V.
void crank_nicolson(RowPlace& place, MatrixRow& row) {
  const Complex z = place.complex() ? Complex{0, 2} : Complex{2};
  set_band(place, row, {-z, 1.0 + z * (3 + place.random.uniform()), -z});
}

/// The gaps between its knots.
std::vector<double> spline_gaps(RowPlace place) {
  std::vector<double> gaps(place.n + 1);
  for (double& gap : gaps) gap = 1.125 + place.random.uniform();
  return gaps;
}

void spline(RowPlace& place, MatrixRow& row) {
  const double left = place.table[place.row];
  const double right = place.table[place.row + 1];
  set_band(place, row, {left, 2 * (left + right), right});
}

/// Central differences at a cell Péclet number of 8; past 2 the matrix is not dominant.
void convection_1d(RowPlace& place, MatrixRow& row) { set_band(place, row, {-5, 2, 3}); }

void beam(RowPlace& place, MatrixRow& row) { set_band(place, row, {1, -4, 6, -4, 1}); }

/// I + beam / 4.
void hyperdiffusion(RowPlace& place, MatrixRow& row) {
  set_band(place, row, {0.25, -1, 2.5, -1, 0.25});
}

/// The left side of a compact first derivative, of order six or, with five diagonals, eight.
void compact_derivative(RowPlace& place, MatrixRow& row) {
  if (place.band().lower == 1) return set_band(place, row, {1.0 / 3, 1, 1.0 / 3});
  set_band(place, row, {1.0 / 36, 4.0 / 9, 1, 4.0 / 9, 1.0 / 36});
}

}  // namespace

void dominant_band_row(RowPlace& place, MatrixRow& row) { row_led_by(0, place, row); }

void zero_diagonal_band_row(RowPlace& place, MatrixRow& row) { with_rotated_rows(2, place, row); }

std::vector<Recipe> band_recipes() {
  const std::vector<Family> gtsv{Family::gtsv};
  const std::vector<Family> gpsv{Family::gpsv};
  const std::vector<Family> gbsv{Family::gbsv};
  const std::vector<Family> banded = families_where(is_banded);
  return {
      {"dominant", "random and diagonally dominant, so every solver should solve it", banded,
       dominant_band_row},
      {.name = "needs_pivoting",
       .purpose = "well conditioned, with a zero diagonal",
       .families = banded,
       .make_row = zero_diagonal_band_row,
       .least_band = {1, 1}},
      {.name = "distant_pivots",
       .purpose = "the same, with pivots as far down as the band reaches",
       .families = gbsv,
       .make_row = distant_pivots,
       .least_band = {1, 1}},
      {.name = "block_tridiagonal",
       .purpose = "dominant, with the largest blocks that fit: 5 x 5 for --bands=9,9",
       .families = gbsv,
       .make_row = block_tridiagonal,
       .least_band = {1, 1}},
      {"random_band", "every entry of the band uniform in (-1, 1)", gbsv, random_band},
      {.name = "identity",
       .purpose = "with b = 0, 1, 2, ...; the plainest view of a launch bug",
       .families = families_where([](Family) { return true; }),
       .make_row = identity,
       .solution = KnownSolution::counting},
      {"poisson", "(-1, 2, -1); its condition grows as n squared", gtsv, poisson},
      {"crank_nicolson", "a step of the heat equation or, if complex, of Schrodinger's", gtsv,
       crank_nicolson},
      {"spline", "a cubic spline on uneven knots", gtsv, spline, spline_gaps, Index{1} << 21},
      {"convection_1d", "convection and diffusion, past the point of dominance", gtsv,
       convection_1d},
      {"beam", "(1, -4, 6, -4, 1); its condition grows as n to the fourth", gpsv, beam},
      {.name = "hyperdiffusion",
       .purpose = "an implicit step of fourth-order diffusion",
       .families = {Family::gpsv, Family::gbsv},
       .make_row = hyperdiffusion,
       .least_band = {2, 2}},
      {"compact_derivative",
       "a compact finite-difference scheme; often used with --periodic",
       {Family::gtsv, Family::gpsv},
       compact_derivative},
  };
}

}  // namespace solverbench
