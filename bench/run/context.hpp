#pragma once

#include "bench/run/run_options.hpp"

namespace solverbench {

/// All that a report says of its run but the machine. `plan` is the whole one, before sharding.
Context make_context(const RunOptions& options, const std::vector<Case>& plan,
                     const Invocation& invocation);

}  // namespace solverbench
