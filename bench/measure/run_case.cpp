#include "bench/measure/run_case.hpp"

#include "bench/measure/phase_times.hpp"
#include "core/errors.hpp"
#include "reference/diagnosis.hpp"
#include "reference/judge.hpp"
#include "reference/residual.hpp"
#include "reference/rounding.hpp"

namespace solverbench {
namespace {

Problem negation_of(Problem problem) {
  for (Values* values : {&problem.a, &problem.b}) vary(*values, count_of(*values), 0, -1);
  problem.traits.negated = true;
  return problem;
}

}  // namespace

Workbench::Workbench(Problem problem, Checkpoint checkpoint, Announce announce)
    : problem_(std::move(problem)),
      checkpoint_(std::move(checkpoint)),
      announce_(std::move(announce)) {}

Result Workbench::run(const Description& solver, Device& device, const Settings& settings) {
  if (const std::optional<Narrowing>& narrowing = solver.takes.narrowing)
    return run_as_stored(solver, *narrowing, device, settings);
  const bool negates = solver.needs.positive_definite && !problem_.key.matrix_file.empty() &&
                       may_be_negative_definite(problem_);
  if (!negates) return run_as_given(solver, device, settings);
  if (!negated_)
    negated_ = std::make_unique<Workbench>(negation_of(problem_), checkpoint_, announce_);
  // The device has room for one stage.
  stage_.reset();
  Result result = negated_->run_as_given(solver, device, settings);
  negated_->stage_.reset();
  return result;
}

Result Workbench::run_as_stored(const Description& solver, const Narrowing& narrowing,
                                Device& device, const Settings& settings) {
  stage_.reset();
  Workbench rounded(as_stored(problem_, narrowing), checkpoint_, announce_);
  Result result = rounded.run_as_given(solver, device, settings);
  result.traits = problem_.traits;
  result.rounding_error = rounding_error(problem_, rounded.problem_);
  if (result.least_bytes)
    *result.least_bytes -=
        problem_.traits.entries * (size_of(problem_.key.type) - size_of(narrowing.storage));
  return result;
}

Result Workbench::run_as_given(const Description& solver, Device& device,
                               const Settings& settings) {
  Result result{.traits = problem_.traits};
  try {
    solve_and_time(solver, device, settings, result);
  } catch (...) {
    result = {verdict_for_exception(), problem_.traits};
    // A few signs of b may still be changed.
    if (result.verdict.status != Status::unsupported) stage_.reset();
  }
  const bool has_passed = result.verdict.status == Status::pass;
  if (has_passed && !(settings.timed && solver.device == Processor::gpu)) return result;
  checkpoint_(&result);
  try {
    if (has_passed) {
      result.phases.merge(time_transfers(device, settings));
    } else {
      explain(solver, device, result);
    }
  } catch (const std::exception&) {
    stage_.reset();  // The verdict stands without its cause or its transfers.
  }
  // The next solver must not be blamed for a margin that this one damaged.
  if (fails_the_run(result.verdict.status)) stage_.reset();
  return result;
}

void Workbench::solve_and_time(const Description& solver, Device& device, const Settings& settings,
                               Result& result) {
  if (const auto reason = claims_.why_refused(solver))
    throw CaseStopped(Status::unsupported, *reason);
  const Arrangement arrangement = arrangement_for(solver, problem_.key);
  if (!stage_ || stage_->arrangement() != arrangement)
    stage_.emplace(device, problem_, arrangement);
  announce_(Phase::factor);

  Trial trial(solver, device, *stage_);
  trial.run(Round::first, Pace::back_to_back, [&] { announce_(Phase::solve); });
  checkpoint_(nullptr);
  result.verdict = trial.judge_answer(problem_, reference_);
  result.lacks_dominance = why_not_promised(problem_, solver) == Cause::not_dominant;
  result.least_bytes = least_bytes_moved(problem_);
  result.workspace_bytes = trial.workspace_bytes();
  // Before the solver is released, which could hang.
  if (result.verdict.status != Status::pass) return checkpoint_(&result);

  std::map<Phase, Timing> phases;
  std::optional<Verdict> later = solve_changed_systems(trial, solver, settings, result);
  if (!later && settings.timed) {
    later = time_and_check(trial, solver, settings, phases);
    result.gpu_clock_mhz = device.measure_clock_mhz();
  }
  if (later) {
    result.verdict = *later;
    return checkpoint_(&result);
  }
  result.phases = std::move(phases);
}

std::optional<Verdict> Workbench::solve_changed_systems(Trial& trial, const Description& solver,
                                                        const Settings& settings, Result& result) {
  spots_ = choose_spots(problem_.key, !settings.timed);
  // Another b might leave a singular system with no solution.
  if (!result.verdict.one_of_many && overlooks_few_in_b(trial, solver)) {
    return Verdict{.status = Status::fail,
                   .diagnosis = Diagnosis{Cause::previous_values},
                   .facts = {.round = Round::few_in_b}};
  }
  if (auto wrong = solve(trial, Round::negated, Pace::back_to_back)) return wrong;
  result.repeatable = trial.repeats_first_answer();
  stage_->negate_unknowns(spots_);
  if (auto wrong = solve(trial, Round::renewed, Pace::back_to_back)) return wrong;
  stage_->negate_unknowns({});
  return solve(trial, Round::few_values, Pace::synchronised);
}

bool Workbench::overlooks_few_in_b(Trial& trial, const Description& solver) {
  const std::vector<Spot> spots = telling_in_b(spots_, solver, problem_, stage_->answer());
  if (spots.empty()) return false;
  checkpoint_(nullptr);
  stage_->negate_in_b(spots);
  trial.run(Round::few_in_b, Pace::synchronised);
  stage_->negate_in_b(spots);
  return trial.repeats_first_answer();
}

std::optional<Verdict> Workbench::time_and_check(Trial& trial, const Description& solver,
                                                 const Settings& settings,
                                                 std::map<Phase, Timing>& phases) {
  std::optional<Verdict> wrong;
  const auto judge = [&] {
    Verdict verdict = trial.judge_answer(problem_, reference_);
    if (verdict.status != Status::pass) wrong = std::move(verdict);
  };
  checkpoint_(nullptr);
  phases = time_phases(trial, solver, *stage_, settings, [&](Nanoseconds spent) {
    // Waking the supervisor would disturb the next sample of a short phase.
    constexpr Nanoseconds long_sample = 10'000'000;
    if (spent > long_sample) checkpoint_(nullptr);
    if (!wrong && !trial.repeats_first_answer()) judge();
  });
  if (!wrong) judge();  // For the guards, which a repeated answer has not been through.
  return wrong;
}

std::optional<Verdict> Workbench::solve(Trial& trial, Round round, Pace pace) {
  checkpoint_(nullptr);
  trial.run(round, pace);
  Verdict verdict = trial.judge_answer(problem_, reference_);
  if (verdict.status == Status::pass) return std::nullopt;
  return verdict;
}

void Workbench::explain(const Description& solver, Device& device, Result& result) {
  Verdict& verdict = result.verdict;
  if (verdict.symptom == Symptom::none || verdict.cause() == Cause::singular) return;
  const bool is_wrong = verdict.status == Status::fail;
  if (is_wrong && is_for_previous_values(verdict.facts.round, solver)) {
    verdict.diagnosis = {Cause::previous_values};
  }
  diagnose(verdict, problem_, reference_, solver, stage_->answer());
  if (!is_wrong || solver.device != Processor::gpu || solver.blocking == solver.phases) return;
  checkpoint_(&result);
  if (passes_only_when_synchronised(solver, device)) verdict.diagnosis = {Cause::wrong_stream};
}

bool Workbench::is_for_previous_values(Round round, const Description& solver) const {
  // On the identity, doing nothing looks the same.
  const bool renews = round == Round::renewed || round == Round::few_values;
  if (renews ? problem_.b == problem_.known_x : round != Round::negated) return false;
  // What the round changed, from which its vectors are those that the earlier matrix would see.
  const Variation change = round == Round::renewed   ? Variations::renewed(solver, problem_)
                           : round == Round::negated ? Variation{.of_x = -1}
                                                     : Variation{};
  const auto changed = [&](Values vectors, float scale) {
    if (count_of(vectors) == 0) return vectors;
    vary(vectors, problem_.key.shape.n, change.signs, scale);
    if (renews) negate(vectors, problem_.key.shape, spots_);
    return vectors;
  };
  const Values x = changed(stage_->answer(), change.of_x);
  const auto solves = [&](const Problem& previous) {
    const std::vector<Residual> residuals = measure_residuals(previous, x);
    return residuals[worst_column(residuals)].ratio.value <=
           residual_limit(previous, solver.family);
  };
  if (solves(problem_)) return true;
  if (!renews) return false;
  Problem with_new_b = problem_;
  with_new_b.b = changed(problem_.b, change.of_b(problem_.key.family));
  with_new_b.y = changed(problem_.y, change.of_x);
  return solves(with_new_b);
}

bool Workbench::passes_only_when_synchronised(const Description& solver, Device& device) {
  const auto passes = [&](Pace pace) {
    Trial trial(solver, device, *stage_);
    return !solve(trial, Round::first, pace) && !solve(trial, Round::negated, pace) &&
           !solve(trial, Round::renewed, pace);
  };
  // A race inside one kernel also comes and goes, but not in step with the pace.
  constexpr int turns = 4;
  int lucky_passes = 0;
  for (int turn = 0; turn < turns; ++turn) {
    if (!passes(Pace::synchronised)) return false;
    if (passes(Pace::back_to_back) && ++lucky_passes > 1) return false;
  }
  return true;
}

std::map<Phase, Timing> Workbench::time_transfers(Device& device, const Settings& settings) {
  std::map<Phase, Timing>& known = transfers_[stage_->array_bytes()];
  if (!known.empty()) return known;
  const auto time = [&](const Work& work) {
    const auto take = [&] {
      Sample sample{};
      const Work measure = [&] {
        sample.measured = device.time(work, Clock::wall, settings.cache);
      };
      sample.spent = wall_time(measure);
      return sample;
    };
    return take_samples(take, budget_within(settings.timeout_s), Clock::wall);
  };
  const std::span pinned = device.pinned();
  return known = {{Phase::upload, time([&] { stage_->upload({}); })},
                  {Phase::download, time([&] { stage_->download({}); })},
                  {Phase::upload_pinned, time([&] { stage_->upload(pinned); })},
                  {Phase::download_pinned, time([&] { stage_->download(pinned); })}};
}

Verdict verdict_for_exception() {
  try {
    throw;
  } catch (const CaseStopped& stop) {
    return stop.verdict;
  } catch (const std::bad_alloc&) {
    return stopped(Status::skipped, "the host ran out of memory");
  } catch (const std::exception& error) {
    return stopped(Status::error, error.what());
  }
}

}  // namespace solverbench
