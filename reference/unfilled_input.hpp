// Inputs that look as if the code that should have filled them did not finish.
#pragma once

#include "core/problem.hpp"
#include "core/verdict.hpp"

namespace solverbench {

/// Each is `unfilled_input`, with the first row that is zero or not finite. The rows of a batch
/// count in the order of its file.
struct UnfilledInputs {
  std::optional<Diagnosis> a, b;
};

UnfilledInputs find_unfilled_inputs(const Problem& problem);

}  // namespace solverbench
