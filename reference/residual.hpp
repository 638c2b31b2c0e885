// How well x satisfies A·x = b, over every row of every system.
#pragma once

#include <optional>
#include <span>

#include "core/problem.hpp"
#include "core/verdict.hpp"

namespace solverbench {

struct Largest {
  double value = 0;
  Place place;
};

struct Residual {
  /// The first such entry of x. Its column is not measured.
  std::optional<Place> non_finite;
  /// max |b − A·x| / (‖A‖∞ · ‖x‖∞ · u). For a product, the largest error over
  /// (|alpha|·‖A‖∞·‖b‖∞ + |beta|·‖y‖∞)·u.
  Largest ratio;
  std::vector<double> ratios;  ///< Of each column; infinite where x is not finite.
  /// The same, with ‖x‖∞ held to ten times the reference's: a huge x cannot excuse itself.
  Largest capped_ratio;
  /// A row's residual over its own norm and ‖x‖∞: a huge row cannot excuse the others.
  Largest row_error;
};

/// `reference_norms` has ‖x‖∞ of the trusted solution for each column, or is empty.
Residual measure_residual(const Problem& problem, const Values& x,
                          std::span<const double> reference_norms);

/// In the 2-norm and for the worst column, over ‖b‖.
struct RelativeResidual {
  double value = 0;
  double rounding = 0;  ///< What forming it in the problem's type could add.
};

/// x must be finite.
RelativeResidual measure_relative_residual(const Problem& problem, const Values& x);

}  // namespace solverbench
