// No solver can move its data faster than memory does.
#pragma once

#include "reports/report.hpp"

namespace solverbench {

/// Of a case that passed: its bytes over the processor's copy rate, in nanoseconds.
double bandwidth_limit(const Result& result, Processor device, const Machine& machine);

/// The failure of a case whose time cannot hold all its work, as when that runs on another stream.
std::optional<Verdict> find_impossible_time(const Result& result, Processor device, Cache cache,
                                            const Machine& machine);

}  // namespace solverbench
