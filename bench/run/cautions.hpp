// Which problems a solver is probed on, and what a probe's outcome means.
#pragma once

#include "bench/process/supervisor.hpp"
#include "bench/run/boundary.hpp"

namespace solverbench {

/// The other workers that a probe allows, since the gauge of a GPU's memory would count them.
enum class Company { any, none };

/// Probes a solver for each such weakness that it could have, and adds those that it shows to its
/// passing cases. `run` gives the status of a case.
void add_cautions(const Description& solver, const std::vector<Ran>& cases, Company company,
                  Supervisor& supervisor, const std::function<Status(const Case&)>& run);

}  // namespace solverbench
