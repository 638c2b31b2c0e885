#pragma once

#include "bench/plan/plan.hpp"
#include "bench/run/run_options.hpp"

namespace solverbench {

/// All that a report says of its run but the machine. `plan` is the whole one, before sharding.
Context make_context(const RunOptions& options, const Plan& plan, const Catalog& catalog,
                     const Invocation& invocation);

}  // namespace solverbench
