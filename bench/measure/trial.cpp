#include "bench/measure/trial.hpp"

#include "bench/measure/profiler_range.hpp"
#include "bench/measure/run_queue.hpp"
#include "bench/measure/transposed_solver.hpp"
#include "reference/judge.hpp"

namespace solverbench {

Trial::Trial(const Description& description, Device& device, Stage& stage)
    : description_(description), device_(device), stage_(stage), operands_(stage.operands()) {
  stage_.negate_unknowns({});
  stage_.begin({});
  stage_.load_matrix();
  stage_.poison_b();
  if (!is_product(description.family) && !description.overwrites.contains(Input::b)) {
    operands_.x = x_.emplace(stage.make_vector()).data() + stage.origin_of_x();
  }
  operands_.is_definite =
      description.needs.positive_definite || stage.problem().traits.positive_definite;
  operands_.allocate = [this](Index bytes) { return add_workspace("workspace", bytes); };
  device_.finish();
  const ScopedFloatMode its_own(float_mode_);
  solver_ = description.transposes(operands_.options)
                ? make_transposed(description, operands_,
                                  own_arrangement(description, stage.problem().key), device,
                                  std::bind_front(&Trial::add_workspace, this))
                : description.make(operands_);
}

void* Trial::add_workspace(const std::string& name, Index bytes) {
  workspaces_.emplace_back(name, GuardedArray(device_, bytes, poison_for(operands_.type)));
  device_.finish();
  return workspaces_.back().second.data();
}

Trial::~Trial() {
  const ScopedFloatMode its_own(float_mode_);
  solver_.reset();
}

Index Trial::workspace_bytes() const {
  Index bytes = 0;
  for (const auto& [name, workspace] : workspaces_) bytes += workspace.bytes();
  return bytes;
}

bool Trial::reads_matrix(Phase phase) const {
  return phase != Phase::solve || !description_.phases.contains(Phase::factor);
}

void Trial::prepare(Phase phase) {
  if (reads_matrix(phase)) stage_.restore_matrix(description_.overwrites);
  if (phase != Phase::solve) return stage_.poison_b();
  stage_.load_vectors();
  if (x_) x_->poison();
}

void Trial::call(Phase phase) {
  if (phase == Phase::analyze) solver_->analyze();
  if (phase == Phase::factor) solver_->factor();
  if (phase == Phase::solve) solver_->solve();
}

Clock Trial::clock_for(Phase phase) const {
  const bool is_queued =
      description_.device == Processor::gpu && !description_.blocking.contains(phase);
  return is_queued ? Clock::events : Clock::wall;
}

void Trial::run(Round round, Pace pace, const Work& before_solve) {
  round_ = round;
  const bool renews = round == Round::renewed || round == Round::few_values;
  stage_.begin(renews ? Variations::renewed(description_, stage_.problem())
                      : Variation{.of_x = round == Round::negated ? -1.0F : 1.0F});
  const Phase earliest = round == Round::first ? Phase::analyze
                         : renews              ? Phase::factor
                                               : Phase::solve;
  const auto phases = description_.phases.lower_bound(earliest);
  const auto waits = [&](Phase phase) {
    return pace == Pace::synchronised || clock_for(phase) == Clock::wall;
  };
  if (round != Round::first && !waits(*phases)) {
    stage_.poison_b();
    device_.finish();
    device_.delay();
  }
  if (renews) stage_.load_matrix();
  std::for_each(phases, description_.phases.end(), [&](Phase phase) {
    prepare(phase);
    if (waits(phase)) device_.finish();
    if (waits(phase) && phase == Phase::solve && before_solve) before_solve();
    const ProfilerRange range(name_of(phase));
    const ScopedFloatMode its_own(float_mode_);
    call(phase);
    if (waits(phase)) device_.finish();
  });
  collect_answer();
  device_.finish();
}

void Trial::begin_sample(const Variation& variation, Phase first) {
  round_ = Round::timed;
  stage_.begin(variation);
  if (reads_matrix(first)) stage_.load_matrix();
}

Sample Trial::time(Phase phase, Cache cache) {
  prepare(phase);
  const ProfilerRange range("timed " + std::string(name_of(phase)));
  const ScopedFloatMode its_own(float_mode_);
  // Watching costs about as much as a sample that is too short to have lost its processor.
  std::optional<RunQueueWatch> watch;
  Nanoseconds& time = last_times_.try_emplace(phase, shortest_time_slice).first->second;
  if (clock_for(phase) == Clock::wall && time >= shortest_time_slice) watch.emplace();
  time = device_.time([&] { call(phase); }, clock_for(phase), cache);
  const Nanoseconds lost = watch ? watch->longest_wait() : 0;
  if (phase == Phase::solve) collect_answer();
  return {.measured = time, .lost = lost};
}

void Trial::collect_answer() {
  const void* answer = solver_->own_answer();
  if (answer == nullptr || answer == operands_.x) return;
  device_.copy(operands_.x, answer,
               operands_.n * operands_.layout.columns * size_of(operands_.type));
  device_.finish();
}

bool Trial::repeats_first_answer() {
  return !device_.first_failed({stage_.same_answer(operands_.x)});
}

Verdict Trial::judge_answer(const Problem& problem, const Reference& reference) {
  const auto breach = [&](const Diagnosis& diagnosis) {
    return Verdict{.status = Status::fail, .diagnosis = diagnosis, .facts = {.round = round_}};
  };
  Guards guards;
  if (x_) x_->guard_margins(guards, "x");
  for (const auto& [name, workspace] : workspaces_) workspace.guard_margins(guards, name);
  stage_.guard_inputs(guards, description_.overwrites);
  if (const auto failed = device_.first_failed(guards.checks))
    return breach(guards.breaches[*failed]);
  if (const auto input = stage_.find_written_halo(description_.overwrites))
    return breach({.cause = Cause::halo_written, .array = name_of(*input)});

  const Outcome outcome = solver_->outcome();
  if (round_ == Round::first) {
    stage_.keep_answer(operands_.x);
  } else if (outcome.converged && !outcome.singular_row && repeats_first_answer()) {
    // That very answer has passed, and judging is most of a large case's time.
    return {Status::pass};
  }
  if (!stage_.fetch(operands_.x)) {
    return breach(operands_.layout.has_halo()
                      ? Diagnosis{.cause = Cause::halo_written, .array = "x"}
                      : Diagnosis{Cause::ignored_stride});
  }
  Verdict verdict = judge(problem, reference, description_, stage_.answer(), outcome);
  verdict.facts.round = round_;
  return verdict;
}

}  // namespace solverbench
