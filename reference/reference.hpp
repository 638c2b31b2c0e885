// The trusted solution of a problem, made once for all its solvers.
#pragma once

#include <optional>
#include <vector>

#include "core/problem.hpp"
#include "core/verdict.hpp"

namespace solverbench {

struct Reference {
  /// None for a product, and for a user's b with a matrix too large to factor.
  std::optional<ReferenceKind> kind;
  /// The columns of b that Eigen solved, in order, and their solutions in double precision.
  std::vector<Index> columns;
  Values x;
  /// ‖x‖∞ for every column: of Eigen's solution, or else of the known one, or else infinite.
  std::vector<double> norms;
  /// The largest ∞-norm estimate among the systems that Eigen solved.
  std::optional<double> condition;
  /// Its own relative error, where the condition makes that worth measuring.
  double error = 0;
  std::optional<Diagnosis> singular;  ///< Why there is no trusted solution.
};

Reference make_reference(const Problem& problem);

/// Eigen's solution of one column, or else the known one; empty where there is neither.
std::vector<Complex> trusted_column(const Problem& problem, const Reference& reference,
                                    Index column);

}  // namespace solverbench
