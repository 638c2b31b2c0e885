#include "reference/residual.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace solverbench {
namespace {

/// Wider than T in digits and in range, so that sums neither round nor overflow.
template <class T>
using WideReal = std::conditional_t<std::is_same_v<Real<T>, float>, double, long double>;
template <class T>
using Wide = std::conditional_t<is_complex<T>, std::complex<WideReal<T>>, WideReal<T>>;

template <class Number>
struct RowMaximum {
  Number value = 0;
  Index row = 0;

  void raise(const RowMaximum& other) {
    if (other.value > value) *this = other;
  }
};

/// The maxima over some rows of one column.
template <class Number>
struct Maxima {
  Number matrix_norm = 0, x_norm = 0, added_norm = 0;
  RowMaximum<Number> residual, row_error;
  std::optional<Index> non_finite_row;

  void raise(const Maxima& other) {
    matrix_norm = std::max(matrix_norm, other.matrix_norm);
    x_norm = std::max(x_norm, other.x_norm);
    added_norm = std::max(added_norm, other.added_norm);
    if (!non_finite_row) non_finite_row = other.non_finite_row;
    residual.raise(other.residual);
    row_error.raise(other.row_error);
  }
};

template <class T>
struct RowProduct {
  Wide<T> sum = 0;
  WideReal<T> norm = 0;
};

template <class T>
RowProduct<T> row_times(const Problem& problem, Index system, Index row, std::span<const T> x) {
  RowProduct<T> product;
  for_each_entry<T>(problem, system, row, [&](Index column, T value) {
    add_product(product.sum, value, x[column]);
    product.norm += magnitude(round_to<Wide<T>>(value));
  });
  return product;
}

template <class T>
Maxima<WideReal<T>> measure_piece(const Problem& problem, const Values& all_x, Piece piece) {
  const Shape& shape = problem.key.shape;
  const auto x = column_of<T>(all_x, shape.n, piece.column);
  const auto b = column_of<T>(problem.b, shape.n, piece.column);
  // First, since a maximum drops NaN, and since x87 arithmetic on NaN is very slow.
  for (Index row = piece.first; row < piece.last; ++row) {
    if (!is_finite(x[row])) return {.non_finite_row = row};
  }
  const bool multiplies = is_product(problem.key.family);
  const auto factor = multiplies ? b : x;
  const auto wide = [](auto value) { return round_to<Wide<T>>(round_to<T>(value)); };
  Maxima<WideReal<T>> found;
  for (Index row = piece.first; row < piece.last; ++row) {
    auto [sum, row_norm] = row_times(problem, piece.column / shape.rhs, row, factor);
    if (multiplies) {
      const Wide<T> added =
          wide(product_beta) * wide(column_of<T>(problem.y, shape.n, piece.column)[row]);
      sum = wide(product_alpha) * sum + added;
      row_norm *= magnitude(wide(product_alpha));
      found.added_norm = std::max(found.added_norm, magnitude(added));
    }
    const WideReal<T> residual = magnitude(sum - wide(multiplies ? x[row] : b[row]));
    found.matrix_norm = std::max(found.matrix_norm, row_norm);
    found.x_norm = std::max(found.x_norm, magnitude(wide(factor[row])));
    found.residual.raise({residual, row});
    if (residual > found.row_error.value * row_norm && row_norm > 0) {
      found.row_error = {residual / row_norm, row};
    }
  }
  return found;
}

/// Raises `largest` to error / scale, and returns that. No error is zero whatever the scale, as for
/// b = 0.
template <class Number>
double raise(Largest& largest, Index column, RowMaximum<Number> error, Number scale) {
  const double value = error.value == 0 ? 0 : static_cast<double>(error.value / scale);
  if (value > largest.value) largest = {value, {column, error.row}};
  return value;
}

}  // namespace

Residual measure_residual(const Problem& problem, const Values& x,
                          std::span<const double> reference_norms) {
  return with_type(problem.key.type, [&]<class T>(T) -> Residual {
    using Number = WideReal<T>;
    const Shape& shape = problem.key.shape;
    const Index per_column = pieces_per_column(shape.n);
    std::vector<Maxima<Number>> pieces(shape.columns() * per_column);
    for_each_piece(shape.columns(), shape.n, [&](Piece piece) {
      pieces[piece.number] = measure_piece<T>(problem, x, piece);
    });

    const Number u = unit_roundoff(problem.key.type);
    Residual residual;
    for (Index column = 0; column < shape.columns(); ++column) {
      Maxima<Number> whole;
      for (const auto& piece : std::span(pieces).subspan(column * per_column, per_column)) {
        whole.raise(piece);
      }
      if (whole.non_finite_row) {
        if (!residual.non_finite) residual.non_finite = Place{column, *whole.non_finite_row};
        residual.ratios.push_back(std::numeric_limits<double>::infinity());
        continue;
      }
      const Number scale = whole.matrix_norm * whole.x_norm + whole.added_norm;
      residual.ratios.push_back(raise(residual.ratio, column, whole.residual, scale * u));
      raise(residual.row_error, column, whole.row_error, whole.x_norm);
      if (reference_norms.empty()) continue;
      const Number capped_norm = std::min(whole.x_norm, Number{10} * reference_norms[column]);
      raise(residual.capped_ratio, column, whole.residual, whole.matrix_norm * capped_norm * u);
    }
    return residual;
  });
}

RelativeResidual measure_relative_residual(const Problem& problem, const Values& all_x) {
  return with_type(problem.key.type, [&]<class T>(T) {
    const Shape& shape = problem.key.shape;
    RelativeResidual worst;
    for (Index column = 0; column < shape.columns(); ++column) {
      const auto x = column_of<T>(all_x, shape.n, column);
      const auto b = column_of<T>(problem.b, shape.n, column);
      WideReal<T> residual = 0;
      WideReal<T> b_squares = 0;
      WideReal<T> terms = 0;
      for (Index row = 0; row < shape.n; ++row) {
        const auto [sum, row_norm] = row_times(problem, column / shape.rhs, row, x);
        residual += std::norm(sum - round_to<Wide<T>>(b[row]));
        b_squares += std::norm(round_to<Wide<T>>(b[row]));
        terms += std::norm(row_norm * round_to<Wide<T>>(x[row]));
      }
      const double value = residual == 0 ? 0 : static_cast<double>(std::sqrt(residual / b_squares));
      if (value <= worst.value) continue;
      worst = {value, 4 * unit_roundoff(problem.key.type) *
                          static_cast<double>(b_squares == 0 ? 0 : std::sqrt(terms / b_squares))};
    }
    return worst;
  });
}

}  // namespace solverbench
