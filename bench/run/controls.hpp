// Control runs, which test a suspected cause on other problems. They never change a status.
#pragma once

#include <functional>

#include "core/case.hpp"

namespace solverbench {

/// Takes back `pivot` if the solver fails without a small pivot too, and finds `offset_32`.
/// `run` gives the status of a case that is not in the plan.
void apply_controls(const Case& id, Verdict& verdict,
                    const std::function<Status(const Case&)>& run);

}  // namespace solverbench
