// From a key to its numbers.
#pragma once

#include "files/system_numbers.hpp"

namespace solverbench {

/// For a run: from the key's recipe, or from its file's numbers in the store. Throws CaseStopped,
/// as `unsupported`, where the numbers overflow the key's type or the recipe has no matrix of that
/// size.
Problem make_problem(const ProblemKey& key);

/// From a user's numbers as they are, finite or not.
Problem problem_from(const ProblemKey& key, SystemNumbers numbers);

}  // namespace solverbench
