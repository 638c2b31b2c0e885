#include "bench/measure/run_case.hpp"

#include <atomic>

#include "bench/measure/timer.hpp"
#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "generators/make_problem.hpp"
#include "reference/diagnosis.hpp"
#include "reference/judge.hpp"

namespace solverbench {
namespace {

/// Whether x is right for the problem's own matrix with the vectors of a round.
bool solves_with_vectors_of(Round round, Problem problem, const Values& x, Family family) {
  const Scaling scaling(round, problem.key);
  const auto scale = [&](Values& values, float (Scaling::*factor)(Index) const) {
    std::visit(
        [&]<class T>(std::vector<T>& all) {
          for (Index k = 0; k < std::ssize(all); ++k) {
            all[k] *= Real<T>{(scaling.*factor)(k % problem.key.shape.n)};
          }
        },
        values);
  };
  scale(problem.b, &Scaling::of_b);
  scale(problem.y, &Scaling::of_x);
  const Residual residual = measure_residual(problem, x, {});
  return !residual.non_finite && residual.ratio.value <= residual_limit(problem, family);
}

bool are_equal(const Values& one, const Values& other) {
  std::atomic<bool> equal = true;
  std::visit(
      [&]<class All>(const All& all) {
        for_each_piece(1, std::ssize(all), [&](Piece piece) {
          if (!std::equal(all.begin() + piece.first, all.begin() + piece.last,
                          std::get<All>(other).begin() + piece.first)) {
            equal = false;
          }
        });
      },
      one);
  return equal;
}

Verdict with_cause(Verdict verdict, const char* cause, const char* reason) {
  verdict.cause = cause;
  verdict.reason = reason;
  return verdict;
}

Timing time_phase(Device& device, const Settings& settings, Clock clock, const Work& prepare,
                  const Work& work) {
  constexpr Nanoseconds wanted = 100'000'000;
  const Budget budget{wanted, std::llround(settings.timeout_s * 1e9 / 10)};
  const auto sample = [&] {
    Nanoseconds measured = 0;
    const Nanoseconds spent = wall_time([&] {
      prepare();
      measured = device.time(work, clock, settings.cache);
    });
    return Sample{measured, spent};
  };
  return {take_samples(sample, budget), clock};
}

}  // namespace

Workbench::Workbench(Problem problem)
    : problem_(std::move(problem)), reference_(make_reference(problem_)) {}

Result Workbench::run(const Description& solver, Device& device, const Settings& settings) {
  Result result = run_guarded(solver, device, settings);
  Verdict& verdict = result.verdict;
  if (verdict.status != Status::fail || verdict.cause != pivot_cause) return result;
  // A small pivot explains nothing if the solver fails without one too.
  Workbench control(make_problem({key().family, key().type,
                                  is_banded(key().family) ? "dominant" : "random_sparse",
                                  key().shape, key().seed, key().options}));
  if (fails_the_run(control.run_guarded(solver, device, {.timed = false}).verdict.status)) {
    verdict.cause.reset();
    verdict.reason.erase(0, verdict.reason.find("; ") + 2);
  }
  return result;
}

Result Workbench::run_guarded(const Description& solver, Device& device, const Settings& settings) {
  Result result;
  try {
    if (const auto reason = claims_.why_refused(solver)) return {{Status::unsupported, *reason}};
    const Arrangement arrangement = arrangement_for(solver, key());
    if (!stage_ || stage_->arrangement() != arrangement)
      stage_.emplace(device, problem_, arrangement);
    result = run_staged(solver, device, settings);
  } catch (...) {
    result = {with_known_faults(verdict_for_exception(), problem_, solver)};
  }
  // The next solver must not be blamed for a margin that this one damaged.
  const Status status = result.verdict.status;
  if (fails_the_run(status) || status == Status::known_fault) stage_.reset();
  return result;
}

Result Workbench::run_staged(const Description& solver, Device& device, const Settings& settings) {
  Trial trial(solver, device, *stage_);
  for (const Phase phase : solver.phases) trial.run(phase);
  Result result{.verdict = judge_round(trial, solver, Round::first),
                .least_bytes = least_bytes_moved(problem_),
                .workspace_bytes = trial.workspace_bytes()};
  if (result.verdict.status != Status::pass) return result;

  const bool on_gpu = solver.device == Processor::gpu;
  std::map<Phase, Timing> phases;
  for (const Phase phase : settings.timed ? solver.phases : std::set<Phase>{}) {
    const Clock clock = on_gpu && !solver.blocking.contains(phase) ? Clock::events : Clock::wall;
    phases[phase] = time_phase(
        device, settings, clock, [&] { trial.prepare(phase); }, [&] { trial.call(phase); });
  }

  std::optional<Verdict> later = solve_negated(trial, solver);
  if (!later) {
    result.repeatable = repeats_first_;
    later = solve_renewed(trial, solver);
  }
  if (later) {
    result.verdict = *later;
    return result;
  }
  result.phases = std::move(phases);
  if (on_gpu && settings.timed) result.phases.merge(time_transfers(device, settings));
  return result;
}

Verdict Workbench::judge_round(Trial& trial, const Description& solver, Round round) {
  if (auto damage = trial.find_damage()) return with_known_faults(*damage, problem_, solver);
  const Values& answer = trial.answer(round);
  const Outcome outcome = trial.outcome();
  if (round == Round::first) first_answer_ = &answer;
  repeats_first_ = round != Round::first && are_equal(answer, *first_answer_);
  // That very answer has passed, and judging is most of a large case's time.
  if (repeats_first_ && outcome.converged && !outcome.singular_row) return {Status::pass};
  return judge(problem_, reference_, solver, answer, outcome);
}

std::optional<Verdict> Workbench::solve_negated(Trial& trial, const Description& solver) {
  const bool late = solver.device == Processor::gpu && !solver.blocking.contains(Phase::solve);
  stage_->begin(Round::negated);
  late ? trial.solve_with_late_b() : trial.run(Phase::solve);
  Verdict verdict = judge_round(trial, solver, Round::negated);
  if (verdict.status == Status::pass) return std::nullopt;
  if (verdict.status == Status::fail) {
    if (solves_with_vectors_of(Round::first, problem_, trial.answer(Round::first), solver.family)) {
      return with_cause(verdict, "previous_values",
                        "on a later solve with a new b, x is the answer for the previous values");
    }
    // A race can fail once and then pass, but only a missed b leaves NaN.
    if (late && !verdict.residual_ratio) {
      trial.run(Phase::solve);
      if (judge_round(trial, solver, Round::negated).status == Status::pass) {
        return with_cause(verdict, "wrong_stream",
                          "the solver works on another stream: x is wrong when b arrives late on "
                          "the stream that it was given");
      }
    }
  }
  verdict.reason += " (on a later solve with a new b; the first was right)";
  return verdict;
}

std::optional<Verdict> Workbench::solve_renewed(Trial& trial, const Description& solver) {
  // Staging a second large matrix takes long, and a solver of one phase has no factors to keep.
  constexpr double large = 1 << 22;
  if (solver.phases.size() == 1 && key().shape.unknowns() >= large) return std::nullopt;
  stage_->begin(Round::renewed);
  if (solver.phases.contains(Phase::factor)) trial.run(Phase::factor);
  trial.run(Phase::solve);
  Verdict verdict = judge_round(trial, solver, Round::renewed);
  if (verdict.status == Status::pass) return std::nullopt;
  // On the identity, doing nothing looks the same.
  if (verdict.status == Status::fail && problem_.b != problem_.known_x &&
      solves_with_vectors_of(Round::renewed, problem_, trial.answer(Round::first), solver.family)) {
    return with_cause(verdict, "previous_values",
                      "after the matrix changed, x is still the answer for its previous values");
  }
  verdict.reason += " (after the matrix's values changed; the first solves were right)";
  return verdict;
}

std::map<Phase, Timing> Workbench::time_transfers(Device& device, const Settings& settings) {
  std::map<Phase, Timing>& known = transfers_[stage_->array_bytes()];
  if (!known.empty()) return known;
  const auto time = [&](const Work& work) {
    return time_phase(
        device, settings, Clock::wall, [] {}, work);
  };
  const Timing upload = time([&] { stage_->upload(); });
  const Timing download = time([&] { stage_->download(); });
  return known = {{Phase::upload, upload}, {Phase::download, download}};
}

Verdict verdict_for_exception() {
  try {
    throw;
  } catch (const CaseStopped& stop) {
    return {stop.status, stop.what()};
  } catch (const std::bad_alloc&) {
    return {Status::skipped, "the host ran out of memory"};
  } catch (const std::exception& error) {
    return {Status::error, error.what()};
  }
}

}  // namespace solverbench
