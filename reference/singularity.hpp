// What the entries of one system show of its singularity, without a factorisation.
#pragma once

#include "core/problem.hpp"
#include "core/verdict.hpp"

namespace solverbench {

/// Whether a matrix of that condition number is singular to the precision of the type.
inline bool is_numerically_singular(double condition, ValueType type) {
  return !(condition * unit_roundoff(type) < 0.1);
}

/// A zero column, a zero on a triangle's diagonal, or rows that all sum to zero.
std::optional<Diagnosis> find_plain_singularity(const Problem& problem, Index system);

/// Whether every row sums to zero within rounding, as with Neumann or periodic boundaries. A
/// constant can then be added to any solution.
bool has_constant_null_space(const Problem& problem, Index system);

}  // namespace solverbench
