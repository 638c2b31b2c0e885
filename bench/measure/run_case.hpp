// The path of one case: solve, judge, change the system and judge again, time, and explain.
#pragma once

#include <optional>

#include "bench/measure/trial.hpp"
#include "bench/options.hpp"
#include "reference/claims.hpp"

namespace solverbench {

/// Called after each step of a case, which restarts the time limit. Once the verdict is final it is
/// given the result, which then stands even if what follows hangs or crashes.
using Checkpoint = std::function<void(const Result* settled)>;

/// Like a checkpoint, before the first set-up, which it gives as `factor`, and the first solve.
using Announce = std::function<void(Phase)>;

/// A problem, with what its solvers share.
class Workbench {
 public:
  explicit Workbench(
      Problem problem, Checkpoint checkpoint = [](const Result*) {},
      Announce announce = [](Phase) {});

  const Problem& problem() const { return problem_; }

  /// Whatever the solver throws becomes the result's status. A solver that needs a positive
  /// definite matrix gets −A and −b, if a user's A may be negative definite. One with narrow
  /// storage gets the values that it can hold.
  Result run(const Description& solver, Device& device, const Settings& settings);

 private:
  Result run_as_stored(const Description& solver, const Narrowing& narrowing, Device& device,
                       const Settings& settings);
  Result run_as_given(const Description& solver, Device& device, const Settings& settings);
  void solve_and_time(const Description& solver, Device& device, const Settings& settings,
                      Result& result);
  /// Each returns the verdict of a solve that did not pass, if there is one.
  std::optional<Verdict> solve_changed_systems(Trial& trial, const Description& solver,
                                               const Settings& settings, Result& result);
  std::optional<Verdict> time_and_check(Trial& trial, const Description& solver,
                                        const Settings& settings, std::map<Phase, Timing>& phases);
  std::optional<Verdict> solve(Trial& trial, Round round, Pace pace);

  bool overlooks_few_in_b(Trial& trial, const Description& solver);

  void explain(const Description& solver, Device& device, Result& result);
  bool is_for_previous_values(Round round, const Description& solver) const;
  bool passes_only_when_synchronised(const Description& solver, Device& device);
  std::map<Phase, Timing> time_transfers(Device& device, const Settings& settings);

  Problem problem_;
  Checkpoint checkpoint_;
  Announce announce_;
  Reference reference_{problem_};
  Claims claims_{problem_};
  std::optional<Stage> stage_;
  std::vector<Spot> spots_;  ///< Where the present case changes a few entries.
  std::unique_ptr<Workbench> negated_;
  /// By the sizes of the arrays, since layouts that move the same bytes take the same time.
  std::map<std::vector<Index>, std::map<Phase, Timing>> transfers_;
};

/// The verdict for the exception that is being handled.
Verdict verdict_for_exception();

}  // namespace solverbench
