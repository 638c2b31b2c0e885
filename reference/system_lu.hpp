// The factors of one system of a problem, and the solutions that they give.
#pragma once

#include <memory>

#include "core/problem.hpp"
#include "core/verdict.hpp"

namespace solverbench {

/// What is known of the solution for one column of b. D scales each row of A to norm 1.
struct Solution {
  Values x;          ///< In double precision. It is empty where there is no single solution.
  double error = 0;  ///< An estimate of x's own relative error.
  /// Of D·A in the ∞-norm, where it was estimated and is finite.
  std::optional<double> condition;
  double row_spread = 1;                 ///< The largest norm of a row over the smallest.
  std::optional<Diagnosis> singularity;  ///< The evidence, if A is singular to working precision.
};

enum class LuMethod { eigen, band };

/// Its functions may be called from several threads. The problem and the pattern must outlive it.
class SystemLu {
 public:
  virtual ~SystemLu() = default;

  /// By the LU of D·A in double precision, with iterative refinement. The condition number costs
  /// as much again, and without it only an exact singularity is found.
  virtual Solution solve(Index column, bool with_condition) const = 0;
  /// By the LU of A itself with partial pivoting, in the problem's type. It is empty after a zero
  /// pivot.
  virtual Values solve_as_witness(Index column) const = 0;
};

/// `pattern` is the problem's `csr_pattern`. A triangle is solved by substitution.
std::unique_ptr<SystemLu> make_system_lu(const Problem& problem, const Csr& pattern, Index system,
                                         LuMethod method);

}  // namespace solverbench
