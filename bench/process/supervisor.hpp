// Runs cases in workers, and outlives whatever happens to them.
#pragma once

#include <optional>

#include "bench/process/worker_process.hpp"

namespace solverbench {

/// How long the first set-up and the first solve may take before the case is given up.
struct TimeBudget {
  std::string rival;  ///< The solver whose time it is a multiple of.
  double set_up_s, solve_s;
};

/// In a breakdown the solver crashed, hung or returned an error.
enum class ProbeResult { nothing_found, weakness, breakdown };

/// Never touches CUDA itself. Each call throws Interrupted once a signal has arrived.
class Supervisor {
 public:
  explicit Supervisor(Settings settings) : settings_(std::move(settings)) {}

  /// Adds the solvers of --plugin and --petsc, which this process never loads. Returns notes on the
  /// options that PETSc ignores.
  std::vector<std::string> add_users_solvers(Catalog& catalog);

  Machine describe_machine();

  Result run(const Case& id, bool timed = true, const std::optional<TimeBudget>& budget = {});
  ProbeResult probe(const Case& id, const Probe& probe, double limit_s);

  void replace_worker() { worker_.reset(); }

 private:
  Reply ask(const Request& request, double limit_s, const std::optional<TimeBudget>& budget = {});
  Reply receive_within(const TimeBudget& budget, Phase phase, double limit_s);

  Settings settings_;
  std::optional<WorkerProcess> worker_;
};

}  // namespace solverbench
