// What the supervisor and a worker say to each other. A worker's first message is its Settings.
#pragma once

#include <optional>
#include <variant>

#include "bench/measure/probes.hpp"
#include "bench/options.hpp"
#include "core/case.hpp"
#include "reports/report.hpp"
#include "solvers/plugin/plugin.hpp"

namespace solverbench {

struct LoadSolvers {};
struct DescribeMachine {};
struct RunCase {
  Case id;
  bool timed = true;
  bool has_budget = false;  ///< The first set-up and the first solve have time limits of their own.
};
struct ProbeCase {
  Case id;
  Probe probe;
};
using Request = std::variant<LoadSolvers, DescribeMachine, RunCase, ProbeCase>;

/// The user's own solvers, with notes on the options of --petsc.
struct Loaded {
  std::vector<PluginFacts> plugins;
  std::vector<std::string> notes;
};
/// A step of a case is done, and the time limit starts again. Another reply follows.
struct StepDone {
  /// What comes next, if it is the first set-up, which is given as `factor`, or the first solve.
  std::optional<Phase> begins;
  std::optional<Traits> traits;   ///< For a case that then crashes.
  std::optional<Result> settled;  ///< It stands if no other result follows.
};
struct Finished {
  Result result;
  bool spoiled = false;  ///< The worker cannot go on, as after an illegal address.
};
struct Probed {
  bool shows_weakness = false;
};
/// An InputError.
struct Refused {
  std::string message;
};
/// Any request may end with Finished or Refused.
using Reply = std::variant<Loaded, Machine, StepDone, Finished, Probed, Refused>;

}  // namespace solverbench
