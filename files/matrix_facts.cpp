#include "files/matrix_facts.hpp"

#include <algorithm>
#include <cmath>

namespace solverbench {
namespace {

std::pair<Index, Index> nonzero_bandwidths(const SparseMatrix& matrix) {
  Index lower = 0;
  Index upper = 0;
  matrix.for_each([&](Index row, Index column, Complex value) {
    if (value == 0.0) return;
    lower = std::max(lower, row - column);
    upper = std::max(upper, column - row);
  });
  return {lower, upper};
}

bool is_dominant(const SparseMatrix& matrix) {
  for (Index row = 0; row < matrix.rows; ++row) {
    double others = 0;
    for (Index k = matrix.pattern.row_start[row]; k < matrix.pattern.row_start[row + 1]; ++k) {
      if (matrix.pattern.column[k] != row) others += std::abs(matrix.value(k));
    }
    // A row of a Laplacian balances only to within rounding.
    const double diagonal = std::abs(matrix.at(row, row));
    if (!(diagonal > 0 && others <= diagonal * (1 + 8 * unit_roundoff(ValueType::f64))))
      return false;
  }
  return true;
}

}  // namespace

bool has_periodic_corners(const SparseMatrix& matrix) {
  const Index n = matrix.rows;
  Index reach = 0;  // Of the band, round the ring.
  bool wraps = false;
  matrix.for_each([&](Index row, Index column, Complex value) {
    if (value == 0.0) return;
    const Index distance = std::abs(row - column);
    reach = std::max(reach, std::min(distance, n - distance));
    wraps = wraps || distance > n - distance;
  });
  return wraps && (4 * reach <= n || (reach == 2 && n > 5));
}

std::optional<Family> periodic_family_of(const SparseMatrix& matrix) {
  for (const Family family : families_where(is_banded)) {
    const Band band = band_of(family, {.periodic = true});
    bool holds = true;
    matrix.for_each([&](Index row, Index column, Complex value) {
      holds = holds && (value == 0.0 || band.offset(matrix.rows, row, column));
    });
    if (holds) return family;
  }
  return std::nullopt;
}

MatrixFacts facts_of(const SparseMatrix& matrix) {
  const bool square = matrix.rows == matrix.cols;
  MatrixFacts facts{.symmetric = square,
                    .hermitian = square,
                    .zero_diagonal_entries = std::min(matrix.rows, matrix.cols)};
  long double squares = 0;  // Wide enough for the square of any double.
  matrix.for_each([&](Index row, Index column, Complex value) {
    squares += std::norm(std::complex<long double>(value));
    facts.lower_bandwidth = std::max(facts.lower_bandwidth, row - column);
    facts.upper_bandwidth = std::max(facts.upper_bandwidth, column - row);
    if (row == column && value != 0.0) --facts.zero_diagonal_entries;
    if (facts.symmetric || facts.hermitian) {
      const Complex mirror = matrix.at(column, row);
      facts.symmetric = facts.symmetric && mirror == value;
      facts.hermitian = facts.hermitian && mirror == std::conj(value);
    }
  });
  facts.dominant = square && is_dominant(matrix);
  facts.periodic_corners = square && has_periodic_corners(matrix);
  facts.frobenius_norm = static_cast<double>(std::sqrt(squares));
  return facts;
}

bool is_triangular(const SparseMatrix& matrix) {
  const auto [lower, upper] = nonzero_bandwidths(matrix);
  return std::min(lower, upper) == 0;
}

Triangle natural_triangle(const SparseMatrix& matrix) {
  const auto [lower, upper] = nonzero_bandwidths(matrix);
  return upper > 0 && lower == 0 ? Triangle::upper : Triangle::lower;
}

Family structure_of(const SparseMatrix& matrix) {
  const auto [lower, upper] = nonzero_bandwidths(matrix);
  for (const Family family : families_where(is_banded)) {
    if (band_of(family).holds({lower, upper})) return family;
  }
  return std::min(lower, upper) == 0 ? Family::trsv : Family::general;
}

}  // namespace solverbench
