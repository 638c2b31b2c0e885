#include "reference/residual.hpp"

#include <algorithm>

#include "core/parallel.hpp"

namespace solverbench {
namespace {

template <class Number>
struct RowMaximum {
  Number value = 0;
  Index row = 0;

  void raise(const RowMaximum& other) {
    if (other.value > value) *this = other;
  }
  /// To top / bottom, dividing only if that is the larger.
  void raise(Number top, Number bottom, Index at) {
    if (top > value * bottom) *this = {top / bottom, at};
  }
  Largest over(Number scale) const {
    return {value == 0 ? 0 : static_cast<double>(value / scale), row};
  }
};

/// The maxima over some rows of one column.
template <class Number>
struct Maxima {
  Number matrix_norm = 0, x_norm = 0, added_norm = 0;
  RowMaximum<Number> residual, scaled_residual;
  RowMaximum<Number> scaled_b;  ///< For a product, of beta·y.
  std::optional<Index> non_finite, overflow;

  void raise(const Maxima& other) {
    matrix_norm = std::max(matrix_norm, other.matrix_norm);
    x_norm = std::max(x_norm, other.x_norm);
    added_norm = std::max(added_norm, other.added_norm);
    if (!non_finite) non_finite = other.non_finite;
    if (!overflow) overflow = other.overflow;
    residual.raise(other.residual);
    scaled_residual.raise(other.scaled_residual);
    scaled_b.raise(other.scaled_b);
  }
};

template <class T>
Wide<T> widened(auto value) {
  return round_to<Wide<T>>(round_to<T>(value));
}

template <class T>
struct RowProduct {
  Wide<T> sum = 0;
  WideReal<T> norm = 0;
};

template <class T>
[[gnu::always_inline]] inline RowProduct<T> row_times(const Problem& problem, Index system,
                                                      Index row, std::span<const T> x) {
  RowProduct<T> product;
  for_each_entry<T>(problem, system, row, [&](Index column, T value) {
    add_product(product.sum, value, x[column]);
    product.norm += magnitude(widened<T>(value));
  });
  return product;
}

template <class T>
Maxima<WideReal<T>> measure_solve(const Problem& problem, std::span<const T> x, Piece piece) {
  const Shape& shape = problem.key.shape;
  const Index system = piece.column / shape.rhs;
  const auto b = column_of<T>(problem.b, shape.n, piece.column);
  // First, since a maximum drops NaN, and since x87 arithmetic on NaN is very slow.
  for (Index row = piece.first; row < piece.last; ++row) {
    if (!is_finite(x[row])) return {.non_finite = row};
  }
  Maxima<WideReal<T>> found;
  for (Index row = piece.first; row < piece.last; ++row) {
    const auto [sum, norm] = row_times(problem, system, row, x);
    const WideReal<T> residual = magnitude(sum - widened<T>(b[row]));
    found.matrix_norm = std::max(found.matrix_norm, norm);
    found.x_norm = std::max(found.x_norm, magnitude(widened<T>(x[row])));
    found.residual.raise({residual, row});
    found.scaled_residual.raise(residual, norm, row);
    if (norm > 0) found.scaled_b.raise(magnitude(widened<T>(b[row])), norm, row);
  }
  return found;
}

template <class T>
Maxima<WideReal<T>> measure_product(const Problem& problem, std::span<const T> x, Piece piece) {
  const Shape& shape = problem.key.shape;
  const Index system = piece.column / shape.rhs;
  const auto b = column_of<T>(problem.b, shape.n, piece.column);
  const auto y = column_of<T>(problem.y, shape.n, piece.column);
  const Wide<T> alpha = widened<T>(product_alpha);
  Maxima<WideReal<T>> found;
  for (Index row = piece.first; row < piece.last; ++row) {
    const Wide<T> added = widened<T>(product_beta) * widened<T>(y[row]);
    found.x_norm = std::max(found.x_norm, magnitude(widened<T>(b[row])));
    if (!is_finite(x[row])) {
      WideReal<T> terms = magnitude(added);
      for_each_entry<T>(problem, system, row, [&](Index column, T value) {
        terms += magnitude(alpha * widened<T>(value) * widened<T>(b[column]));
      });
      if (terms <= std::numeric_limits<Real<T>>::max()) return {.non_finite = row};
      if (!found.overflow) found.overflow = row;
      continue;
    }
    auto [sum, norm] = row_times(problem, system, row, b);
    norm *= magnitude(alpha);
    const WideReal<T> error = magnitude(alpha * sum + added - widened<T>(x[row]));
    found.matrix_norm = std::max(found.matrix_norm, norm);
    found.added_norm = std::max(found.added_norm, magnitude(added));
    found.residual.raise({error, row});
    if (norm == 0) continue;
    found.scaled_residual.raise(error, norm, row);
    found.scaled_b.raise(magnitude(added), norm, row);
  }
  return found;
}

template <class T>
Residual measure_column(const Problem& problem, Index column, std::span<const T> x) {
  const Index n = problem.key.shape.n;
  const bool multiplies = is_product(problem.key.family);
  const auto measure = [&](Index first, Index last) {
    return (multiplies ? measure_product<T> : measure_solve<T>)(problem, x,
                                                                {0, column, first, last});
  };
  Maxima<WideReal<T>> whole;
  if (n <= piece_rows) {
    whole = measure(0, n);
  } else {
    std::vector<Maxima<WideReal<T>>> pieces(pieces_per_column(n));
    for_each_piece(1, n,
                   [&](Piece piece) { pieces[piece.number] = measure(piece.first, piece.last); });
    for (const auto& piece : pieces) whole.raise(piece);
  }
  if (whole.non_finite) {
    const Largest infinite{HUGE_VAL, *whole.non_finite};
    return {whole.non_finite, std::nullopt, infinite, infinite, HUGE_VAL, HUGE_VAL};
  }
  const WideReal<T> u = unit_roundoff(problem.key.type);
  const WideReal<T> scaled_b = whole.scaled_b.value;
  return {.overflow = whole.overflow,
          .ratio = whole.residual.over((whole.matrix_norm * whole.x_norm + whole.added_norm) * u),
          .by_row = whole.scaled_residual.over(whole.x_norm + (multiplies ? scaled_b : 0)),
          .unexplained = whole.scaled_residual.over(scaled_b).value,
          .x_norm = static_cast<double>(whole.x_norm)};
}

}  // namespace

Residual measure_residual(const Problem& problem, Index column, Column x) {
  return with_type(problem.key.type, [&]<class T>(T) {
    return measure_column(problem, column, column_of<T>(x.array, problem.key.shape.n, x.number));
  });
}

std::vector<Residual> measure_residuals(const Problem& problem, const Values& x) {
  const Shape& shape = problem.key.shape;
  std::vector<Residual> residuals(shape.columns());
  // A few long columns are each shared out by themselves.
  const Index cost = pieces_per_column(shape.n) > shape.columns() ? 0 : shape.n;
  parallel_for(shape.columns(), cost, [&](Index column) {
    residuals[column] = measure_residual(problem, column, {x, column});
  });
  return residuals;
}

Index worst_column(const std::vector<Residual>& residuals) {
  const auto badness = [](const Residual& residual) {
    return std::pair(residual.non_finite.has_value(), residual.ratio.value);
  };
  return std::max_element(residuals.begin(), residuals.end(),
                          [&](auto& a, auto& b) { return badness(a) < badness(b); }) -
         residuals.begin();
}

RelativeResidual measure_relative_residual(const Problem& problem, Index column, Column answer) {
  return with_type(problem.key.type, [&]<class T>(T) -> RelativeResidual {
    const Shape& shape = problem.key.shape;
    const auto x = column_of<T>(answer.array, shape.n, answer.number);
    const auto b = column_of<T>(problem.b, shape.n, column);
    WideReal<T> residual = 0;
    WideReal<T> b_squares = 0;
    WideReal<T> terms = 0;
    for (Index row = 0; row < shape.n; ++row) {
      const auto [sum, row_norm] = row_times(problem, column / shape.rhs, row, x);
      residual += std::norm(sum - widened<T>(b[row]));
      b_squares += std::norm(widened<T>(b[row]));
      terms += std::norm(row_norm * widened<T>(x[row]));
    }
    if (residual == 0) return {};
    return {static_cast<double>(std::sqrt(residual / b_squares)),
            4 * unit_roundoff(problem.key.type) *
                static_cast<double>(b_squares == 0 ? 0 : std::sqrt(terms / b_squares))};
  });
}

}  // namespace solverbench
