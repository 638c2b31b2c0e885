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
  const auto solved = families_where([](Family family) { return !is_product(family); });
  const auto all = families_where([](Family) { return true; });
  return {
      {"diagonal", "random, with nothing off the diagonal", all, diagonal},
      {"ill_conditioned", "a condition near 1/sqrt(u)", solved, ill_conditioned},
      {"nearly_singular", "a condition near 0.1/u", solved, nearly_singular},
      {"near_underflow", "entries near 1e-291, or 1e-30 in single precision", all, near_underflow},
      {"near_overflow", "entries near 1e291, or 1e30 in single precision", all, near_overflow},
      {"scaled_rows", "rows that differ in size by up to 1e24, or 1e9", all, scaled_rows},
      {"singular_first", "the first column is zero", solved, zero_column<0>},
      {"singular_middle", "the middle column is zero", solved, zero_column<1>},
      {"singular_last", "the last column is zero", solved, zero_column<2>},
  };
}

}  // namespace solverbench
