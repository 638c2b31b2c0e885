#pragma once

#include <optional>
#include <string>

#include "core/value.hpp"

namespace solverbench {

/// What a routine itself says about its answer.
struct Outcome {
  std::optional<Index> singular_row;
  std::optional<Index> iterations;
  bool converged = true;
  Index perturbed_pivots = 0;
  std::string remark;  ///< Added to the reason of a case that does not pass.
};

}  // namespace solverbench
