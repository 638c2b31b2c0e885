// Which problems a solver is probed on, and what a probe's outcome means.
#pragma once

#include "bench/process/supervisor.hpp"

namespace solverbench {

/// Probes a solver for each weakness that it could have. `passed` is one of its passing cases,
/// whose shape serves if the solver takes none of the usual ones. `run` gives the status of a case.
std::vector<Caution> find_cautions(const Description& solver, const Case& passed,
                                   Supervisor& supervisor,
                                   const std::function<Status(const Case&)>& run);

}  // namespace solverbench
