#include "bench/measure/run_case.hpp"

#include "bench/measure/timer.hpp"
#include "core/errors.hpp"
#include "reference/diagnosis.hpp"
#include "reference/judge.hpp"
#include "reference/residual.hpp"
#include "reference/rounding.hpp"

namespace solverbench {
namespace {

void scale_rows(Values& values, Index n, const std::function<float(Index)>& factor) {
  std::visit(
      [&]<class T>(std::vector<T>& all) {
        for (Index k = 0; k < std::ssize(all); ++k) all[k] *= Real<T>{factor(k % n)};
      },
      values);
}

Problem negation_of(Problem problem) {
  for (Values* values : {&problem.a, &problem.b})
    scale_rows(*values, 1, [](Index) { return -1.0F; });
  problem.traits.negated = true;
  return problem;
}

/// `sample` returns what it measured. `afterwards` does not count against the budget.
Timing time_phase(
    const Settings& settings, Clock clock, const std::function<Nanoseconds()>& sample,
    const std::function<void(Nanoseconds spent)>& afterwards = [](Nanoseconds) {}) {
  constexpr Nanoseconds wanted = 100'000'000;
  const Budget budget{wanted, std::llround(settings.timeout_s * 1e9 / 10)};
  const auto take = [&] {
    Nanoseconds measured = 0;
    const Nanoseconds spent = wall_time([&] { measured = sample(); });
    afterwards(spent);
    return Sample{measured, spent};
  };
  return {take_samples(take, budget), clock};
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
  }
  checkpoint_(&result);
  try {
    if (result.verdict.status != Status::pass) {
      explain(solver, device, result);
    } else if (settings.timed && solver.device == Processor::gpu) {
      result.phases.merge(time_transfers(device, settings));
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
  std::optional<Verdict> later;
  if (settings.timed) {
    later = time_phases(trial, solver, settings, phases);
    result.gpu_clock_mhz = device.measure_clock_mhz();
  }
  if (!later) later = solve(trial, Round::negated, Pace::back_to_back);
  if (!later) result.repeatable = trial.repeats_first_answer();
  if (!later) later = solve(trial, Round::renewed, Pace::back_to_back);
  if (later) {
    result.verdict = *later;
    return checkpoint_(&result);
  }
  result.phases = std::move(phases);
}

std::optional<Verdict> Workbench::time_phases(Trial& trial, const Description& solver,
                                              const Settings& settings,
                                              std::map<Phase, Timing>& phases) {
  std::optional<Verdict> wrong;
  // A solver whose last bits vary would otherwise be judged in full for every sample.
  int judgements_left = 2;
  for (const Phase phase : solver.phases) {
    const auto check_answer = [&](Nanoseconds spent) {
      // Waking the supervisor would disturb the next sample of a short phase.
      constexpr Nanoseconds long_sample = 10'000'000;
      if (spent > long_sample) checkpoint_(nullptr);
      if (phase != Phase::solve || wrong || judgements_left == 0 || trial.repeats_first_answer())
        return;
      --judgements_left;
      if (Verdict verdict = trial.judge_answer(problem_, reference_);
          verdict.status != Status::pass) {
        wrong = std::move(verdict);
      }
    };
    checkpoint_(nullptr);
    phases[phase] = time_phase(
        settings, trial.clock_for(phase), [&] { return trial.time(phase, settings.cache); },
        check_answer);
  }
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
  if (is_wrong && is_for_previous_values(verdict.facts.round, solver.family)) {
    verdict.diagnosis = {Cause::previous_values};
  }
  diagnose(verdict, problem_, reference_, solver, stage_->answer());
  if (!is_wrong || solver.device != Processor::gpu || solver.blocking == solver.phases) return;
  checkpoint_(&result);
  if (passes_only_when_synchronised(solver, device)) verdict.diagnosis = {Cause::wrong_stream};
}

bool Workbench::is_for_previous_values(Round round, Family family) const {
  // On the identity, doing nothing looks the same.
  const bool may_be_stale =
      round == Round::negated || (round == Round::renewed && problem_.b != problem_.known_x);
  if (!may_be_stale) return false;
  const Index n = problem_.key.shape.n;
  const Scaling scaling(round, problem_, stage_->arrangement().renewal);
  Values x = stage_->answer();
  scale_rows(x, n, [&](Index row) { return scaling.of_x(row); });
  Problem previous = problem_;
  if (round == Round::renewed) {
    scale_rows(previous.b, n, [&](Index row) { return scaling.of_b(row); });
    scale_rows(previous.y, n, [&](Index row) { return scaling.of_x(row); });
  }
  const std::vector<Residual> residuals = measure_residuals(previous, x);
  return residuals[worst_column(residuals)].ratio.value <= residual_limit(previous, family);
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
    return time_phase(settings, Clock::wall,
                      [&] { return device.time(work, Clock::wall, settings.cache); });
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
