// The systems that a solver may have solved in place of the one that it was given.
#pragma once

#include <functional>

#include "core/verdict.hpp"
#include "reference/suspect.hpp"

namespace solverbench {

struct LookAlike {
  Diagnosis diagnosis;
  std::function<bool(double tolerance)> fits;  ///< Whether x solves it.
};

/// The systems with the same x and another matrix or b. `suspect` is that column of the problem.
/// The result refers to the arguments.
std::vector<LookAlike> other_matrices(const Problem& problem, const Suspect& suspect, Index column);

/// The systems that arise when the arrays are read in another order. `as_batch` says that each
/// column is a system of its own. The result refers to the arguments.
std::vector<LookAlike> other_layouts(const Problem& problem, const Values& x, bool as_batch);

}  // namespace solverbench
