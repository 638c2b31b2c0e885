// The path of one case: solve, judge, time, judge again.
#pragma once

#include <optional>

#include "bench/measure/trial.hpp"
#include "bench/options.hpp"
#include "reference/claims.hpp"
#include "reference/reference.hpp"

namespace solverbench {

/// A problem, with what its solvers share.
class Workbench {
 public:
  explicit Workbench(Problem problem);

  const ProblemKey& key() const { return problem_.key; }

  /// Whatever the solver throws becomes the result's status.
  Result run(const Description& solver, Device& device, const Settings& settings);

 private:
  Result run_guarded(const Description& solver, Device& device, const Settings& settings);
  Result run_staged(const Description& solver, Device& device, const Settings& settings);
  /// Of the solve that has just run.
  Verdict judge_round(Trial& trial, const Description& solver, Round round);
  /// The two later solves. Each returns nothing if it passes.
  std::optional<Verdict> solve_negated(Trial& trial, const Description& solver);
  std::optional<Verdict> solve_renewed(Trial& trial, const Description& solver);
  std::map<Phase, Timing> time_transfers(Device& device, const Settings& settings);

  Problem problem_;
  Reference reference_;
  Claims claims_{problem_};
  std::optional<Stage> stage_;
  const Values* first_answer_ = nullptr;
  bool repeats_first_ = false;  ///< Of the last answer that was judged.
  /// By the sizes of the arrays, since layouts that move the same bytes take the same time.
  std::map<std::vector<Index>, std::map<Phase, Timing>> transfers_;
};

/// The verdict for the exception that is being handled.
Verdict verdict_for_exception();

}  // namespace solverbench
