// One solver at work on a stage, with a guard on everything that it could touch.
#pragma once

#include <list>

#include "bench/measure/stage.hpp"
#include "bench/measure/timer.hpp"
#include "reference/reference.hpp"

namespace solverbench {

enum class Pace {
  /// As a program would call it: nothing waits between the phases, and new inputs reach the stream
  /// only after the solver has been called. Work on another stream then reads the wrong data.
  back_to_back,
  synchronised  ///< The device is idle before and after each phase.
};

class Trial {
 public:
  Trial(const Description& description, Device& device, Stage& stage);
  ~Trial();

  Index workspace_bytes() const;

  /// Runs the phases that the round's changes call for, and waits for the end.
  /// `before_solve` is called once the set-up has finished, if the solve waits for that.
  void run(Round round, Pace pace, const Work& before_solve = {});
  /// Makes the given system the next to be timed, whose phases must then follow from `first` on.
  void begin_sample(const Variation& variation, Phase first);
  Sample time(Phase phase, Cache cache);
  Clock clock_for(Phase phase) const;

  /// Of the solve that has just run: the guards, and then x, unless it repeats the first round's.
  Verdict judge_answer(const Problem& problem, const Reference& reference);
  bool repeats_first_answer();

 private:
  /// The step before a phase, which is never timed. b is poison until the solve, so that no work
  /// can hide in an earlier phase.
  void prepare(Phase phase);
  void call(Phase phase);
  bool reads_matrix(Phase phase) const;
  void collect_answer();
  void* add_workspace(const std::string& name, Index bytes);

  const Description& description_;
  Device& device_;
  Stage& stage_;
  Operands operands_;
  Round round_ = Round::first;
  std::map<Phase, Nanoseconds> last_times_;
  std::optional<FloatMode> float_mode_ = description_.float_mode;
  std::optional<GuardedArray> x_;
  std::list<std::pair<std::string, GuardedArray>> workspaces_;  ///< Each with its name.
  std::unique_ptr<Solver> solver_;
};

}  // namespace solverbench
