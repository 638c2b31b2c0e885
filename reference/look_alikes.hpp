// The systems that a solver may have solved in place of the one that it was given.
#pragma once

#include <functional>

#include "core/verdict.hpp"
#include "reference/suspect.hpp"

namespace solverbench {

struct LookAlike {
  Diagnosis diagnosis;
  std::function<Suspect()> make;
};

/// With another matrix. `suspect` is that column of the problem. Like the next, the result refers
/// to its arguments.
std::vector<LookAlike> other_matrices(const Problem& problem, const Suspect& suspect, Index column);

/// With the arrays read in another order. `as_batch` says that each column is a system of its own.
std::vector<LookAlike> other_layouts(const Problem& problem, const Values& x,
                                     const Suspect& suspect, Index column, bool as_batch);

}  // namespace solverbench
