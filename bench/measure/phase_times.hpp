// The times of a solver's phases, with all of its work in them.
#pragma once

#include "bench/measure/trial.hpp"
#include "bench/options.hpp"

namespace solverbench {

/// Each sample gets a system of its own and goes on to its solve, after which `check` is called
/// with the time that all of it took. That call does not count against the budget.
std::map<Phase, Timing> time_phases(Trial& trial, const Description& solver, const Stage& stage,
                                    const Settings& settings,
                                    const std::function<void(Nanoseconds spent)>& check);

/// The work that a phase leaves to those after it. `first_uses` holds their times right after each
/// sample, and `steady` what they take when they are repeated.
Nanoseconds deferred_time(const Timing& first_uses, Nanoseconds steady);

}  // namespace solverbench
