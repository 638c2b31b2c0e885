// Tests for the weaknesses that the plug-in interface allows.
#pragma once

#include "bench/measure/device.hpp"
#include "core/description.hpp"

namespace solverbench {

struct Probe {
  Caution caution = Caution::unused_ends;
  ProblemKey second;  ///< For `shared_state`: the problem of the other live solver.
};

/// Whether such a solver could have that weakness.
bool can_have(Caution caution, const Description& solver);

/// The recipe on which to look for it.
std::string recipe_for(Caution caution, const Description& solver);

/// Whether the solver, which is known to pass the problem as it is, shows the weakness.
bool shows_weakness(const Probe& probe, const Description& solver, Device& device,
                    const ProblemKey& key);

}  // namespace solverbench
