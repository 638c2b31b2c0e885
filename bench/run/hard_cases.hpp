// A pass on an easy matrix says little about a plug-in that may be advised for its shape.
#pragma once

#include "core/case.hpp"

namespace solverbench {

/// The same case on a few hard recipes that the solver claims.
std::vector<Case> hard_cases_like(const Case& id, const Description& solver);

}  // namespace solverbench
