// Each family's everyday matrix, made hard in one way. The kinds follow LAPACK's tests.
#include "generators/recipes.hpp"

namespace solverbench {
namespace {

void everyday_row(RowPlace& place, MatrixRow& row) {
  (is_banded(place.key.family) ? dominant_band_row : random_sparse_row)(place, row);
  trim(place, row);
}

void scaled_by(double factor, RowPlace& place, MatrixRow& row) {
  everyday_row(place, row);
  for (Entry& entry : row) entry.value *= factor;
}

void diagonal(RowPlace& place, MatrixRow& row) {
  row.push_back({place.row});
  lead_with(place.row, place, row);
}

/// Each row sums to `margin`, so the vector of ones is nearly a null vector.
void with_row_sums(double margin, RowPlace& place, MatrixRow& row) {
  everyday_row(place, row);
  double others = 0;
  for (const Entry& entry : row)
    others += entry.column == place.row ? 0 : 1 + magnitude(entry.value);
  for (Entry& entry : row) {
    entry.value = entry.column == place.row ? margin + (others > 0 ? 1 : 0)
                                            : -(1 + magnitude(entry.value)) / others;
  }
}

void ill_conditioned(RowPlace& place, MatrixRow& row) {
  with_row_sums(2 * std::sqrt(unit_roundoff(place.key.type)), place, row);
}

void nearly_singular(RowPlace& place, MatrixRow& row) {
  with_row_sums(20 * unit_roundoff(place.key.type), place, row);
}

/// As far inside the range as the type has digits, so that a careful solver loses none.
void near_underflow(RowPlace& place, MatrixRow& row) {
  scaled_by(place.by_precision(0x1p-966, 0x1p-100), place, row);
}

void near_overflow(RowPlace& place, MatrixRow& row) {
  scaled_by(place.by_precision(0x1p966, 0x1p100), place, row);
}

void scaled_rows(RowPlace& place, MatrixRow& row) {
  const double exponent = place.by_precision(40, 16) * place.random.uniform();
  scaled_by(std::ldexp(1, static_cast<int>(exponent)), place, row);
}

/// −`before` and −`after` on the two sides of the diagonal, which outweighs them by `margin`.
void diffusion_row(double before, double after, double margin, RowPlace& place, MatrixRow& row) {
  const Band band = place.band();
  const double sum =
      before * static_cast<double>(band.lower) + after * static_cast<double>(band.upper);
  for (Index k = -band.lower; k <= band.upper; ++k)
    row.push_back({place.row + k, k < 0 ? -before : k > 0 ? -after : sum + margin});
}

/// Long stretches, short ones, and some that only a few systems of a batch have.
void weak_patches(RowPlace& place, MatrixRow& row) {
  const bool is_weak = place.row / 1700 % 4 == 2 || place.row % 997 > 900 ||
                       (place.system % 32 == 3 && place.row / 600 % 7 == 1);
  is_weak ? diffusion_row(1, 1, 0, place, row) : everyday_row(place, row);
}

void fading_dominance(RowPlace& place, MatrixRow& row) {
  diffusion_row(1, 1, std::ldexp(4, -static_cast<int>(18 * place.row / place.n)), place, row);
}

/// In each stretch a value carries far one way, and dies at once the other way.
void one_way_flow(RowPlace& place, MatrixRow& row) {
  constexpr Index length = 2500;
  constexpr double weak = 1.0 / 64;
  if (place.row % length < 400) return everyday_row(place, row);
  const bool is_forward = place.row / length % 2 == 0;
  diffusion_row(is_forward ? 1 : weak, is_forward ? weak : 1, 0, place, row);
}

/// The zeros stay stored, so that only the values show it.
template <int halves>
void zero_column(RowPlace& place, MatrixRow& row) {
  everyday_row(place, row);
  for (Entry& entry : row) {
    if (entry.column == (place.n - 1) * halves / 2) entry.value = 0;
  }
}

}  // namespace

std::vector<Recipe> hard_recipes() {
  const std::vector<Family> narrow{Family::gtsv, Family::gpsv};
  const auto solved = families_where([](Family family) { return !is_product(family); });
  const auto all = families_where([](Family) { return true; });
  return {
      {"diagonal", "random, with nothing off the diagonal", all, diagonal},
      {"ill_conditioned", "a condition near 1/sqrt(u)", solved, ill_conditioned},
      {"nearly_singular", "a condition near 0.1/u", solved, nearly_singular},
      {"near_underflow", "entries near 1e-291, or 1e-30 in single precision", all, near_underflow},
      {"near_overflow", "entries near 1e291, or 1e30 in single precision", all, near_overflow},
      {"scaled_rows", "rows that differ in size by up to 1e24, or 1e9", all, scaled_rows},
      {"weak_patches", "strongly dominant, but barely so in some stretches", narrow, weak_patches},
      {"fading_dominance", "from strongly dominant in the first row to barely so in the last",
       narrow, fading_dominance},
      {"one_way_flow", "barely dominant stretches, in which values carry in one direction", narrow,
       one_way_flow},
      {"singular_first", "the first column is zero", solved, zero_column<0>},
      {"singular_middle", "the middle column is zero", solved, zero_column<1>},
      {"singular_last", "the last column is zero", solved, zero_column<2>},
  };
}

}  // namespace solverbench
