// How well x satisfies A·x = b, over every row. D scales each row of A to norm 1, r = b − A·x, and
// each norm is the ∞-norm unless it says otherwise. Zero over zero is zero.
#pragma once

#include <optional>

#include "core/problem.hpp"

namespace solverbench {

/// Wider than T in digits and in range, so that sums neither round nor overflow.
template <class T>
using WideReal = std::conditional_t<std::is_same_v<Real<T>, float>, double, long double>;
template <class T>
using Wide = std::conditional_t<is_complex<T>, std::complex<WideReal<T>>, WideReal<T>>;

/// One column of an array of answers.
struct Column {
  const Values& array;
  Index number;
};

struct Largest {
  double value = 0;
  Index row = 0;
};

/// Of one system and right-hand side.
struct Residual {
  /// The first row in which x is not finite. The measures are then infinite.
  std::optional<Index> non_finite;
  /// The first such row of a product whose terms overflow the type. It is not measured.
  std::optional<Index> overflow;
  /// ‖r‖ / (‖A‖·‖x‖·u). For a product, the error over (|alpha|·‖A‖·‖b‖ + |beta|·‖y‖)·u.
  Largest ratio;
  Largest by_row;          ///< ‖D·r‖ / ‖x‖, in which a huge row cannot hide the others.
  double unexplained = 0;  ///< ‖D·r‖ / ‖D·b‖, which a huge x cannot make small.
  double x_norm = 0;
};

/// For each column of x.
std::vector<Residual> measure_residuals(const Problem& problem, const Values& x);

/// For that column of b.
Residual measure_residual(const Problem& problem, Index column, Column x);

/// The first column that is not finite, or else the one with the largest ratio.
Index worst_column(const std::vector<Residual>& residuals);

struct RelativeResidual {
  double value = 0;     ///< ‖r‖₂ / ‖b‖₂
  double rounding = 0;  ///< What forming it in the problem's type could add.
};

/// x must be finite.
RelativeResidual measure_relative_residual(const Problem& problem, Index column, Column x);

}  // namespace solverbench
