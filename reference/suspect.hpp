// One system with the answer given for it, in a form that is easy to alter.
#pragma once

#include "core/problem.hpp"

namespace solverbench {

struct Term {
  Index row, column;
  Complex value;
};

struct Suspect {
  std::vector<Term> terms;
  std::vector<Complex> b, x;
  double least_x_norm = 0;  ///< Where x was computed from larger numbers, and has their errors.

  /// Each row's residual over its own size. Infinite where a term is not finite.
  std::vector<double> row_errors() const;
  double error() const;
  /// Whether no row's error exceeds the tolerance, and not merely because x is huge beside b.
  bool is_solved_within(double tolerance) const;
  /// Leaves those equations out.
  void forget_rows(const std::vector<bool>& rows);
  std::vector<Complex> product() const;
  std::vector<double> row_norms() const;
};

/// The ∞-norm of those entries that are finite.
double largest_finite(const std::vector<Complex>& values);

/// A product is turned round: its input must solve A·input = (x − beta·y) / alpha.
Suspect suspect_of(const Problem& problem, const Values& x, Index column);

/// The nonzero ends of a band's diagonals, where they would lie in a periodic matrix.
std::vector<Term> corners_of(const Problem& problem, Index column);

}  // namespace solverbench
