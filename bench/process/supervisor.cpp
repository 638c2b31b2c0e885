#include "bench/process/supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "solvers/petsc/options.hpp"

namespace solverbench {

Reply Supervisor::receive_within(const TimeBudget& budget, Phase phase, double limit_s) {
  const bool solves = phase == Phase::solve;
  const double seconds = std::min(limit_s, solves ? budget.solve_s : budget.set_up_s);
  try {
    return worker_.value().receive(seconds);
  } catch (const CaseStopped& stop) {
    if (stop.verdict.status != Status::timeout) throw;
    Verdict verdict = stopped(Status::skipped, "slower than " + budget.rival,
                              fmt::format("its first {} was stopped after {:.0f} s; select it "
                                          "alone with --filter to let it finish",
                                          solves ? "solve" : "set-up", seconds));
    verdict.facts.limit = seconds;
    throw CaseStopped(verdict);
  }
}

Reply Supervisor::ask(const Request& request, double limit_s,
                      const std::optional<TimeBudget>& budget) {
  if (!worker_) worker_.emplace(settings_);
  Reply reply;
  std::optional<Traits> traits;
  std::optional<Result> settled;
  try {
    worker_->send(request);
    // Making the problem and its reference is the harness's work, so the solver's time excludes it.
    constexpr double preparation_s = 3600;
    reply = worker_->receive(limit_s +
                             (std::holds_alternative<LoadSolvers>(request) ? 10 : preparation_s));
    while (const auto* step = std::get_if<StepDone>(&reply)) {
      if (step->traits) traits = step->traits;
      if (step->settled) settled = step->settled;
      reply = budget && step->begins ? receive_within(*budget, *step->begins, limit_s)
                                     : worker_->receive(limit_s);
    }
  } catch (const CaseStopped& stop) {
    reply = Finished{settled.value_or(Result{stop.verdict, traits}), true};
  }
  if (const auto* end = std::get_if<Finished>(&reply); end != nullptr && end->spoiled)
    worker_.reset();
  if (const auto* refusal = std::get_if<Refused>(&reply)) throw InputError(refusal->message);
  return reply;
}

std::vector<std::string> Supervisor::add_users_solvers(Catalog& catalog) {
  if (settings_.plugins.empty() && settings_.petsc.empty()) return {};
  const Reply reply = ask(LoadSolvers{}, settings_.timeout_s);
  if (const auto* end = std::get_if<Finished>(&reply)) {
    const bool needs_python = std::ranges::any_of(settings_.plugins, is_python_plugin);
    throw InputError(fmt::format(
        "{}: while loading, {}{}", settings_.plugins.empty() ? "--petsc" : "--plugin",
        end->result.verdict.facts.message,
        needs_python ? "; Python plug-ins need Python 3.10 or later, as python3 on the PATH or as "
                       "SOLVERBENCH_PYTHON"
                     : ""));
  }
  const auto in_a_worker = [](const Operands&) -> std::unique_ptr<Solver> {
    throw std::logic_error("only a worker runs a plug-in");
  };
  const auto& [plugins, notes] = std::get<Loaded>(reply);
  for (const PluginFacts& facts : plugins) add_to_catalog({facts, in_a_worker}, catalog);
  add_petsc_solvers(settings_.petsc, catalog);
  if (!settings_.petsc.empty()) worker_.reset();  // PETSc may have chosen a GPU in it.
  return notes;
}

Machine Supervisor::describe_machine() {
  const Reply reply = ask(DescribeMachine{}, settings_.timeout_s);
  if (const auto* machine = std::get_if<Machine>(&reply)) return *machine;
  throw std::runtime_error("cannot examine this machine: " +
                           std::get<Finished>(reply).result.verdict.facts.message);
}

Result Supervisor::run(const Case& id, bool timed, const std::optional<TimeBudget>& budget) {
  return std::get<Finished>(
             ask(RunCase{id, timed, budget.has_value()}, settings_.timeout_s, budget))
      .result;
}

ProbeResult Supervisor::probe(const Case& id, const Probe& probe, double limit_s) {
  const Reply reply = ask(ProbeCase{id, probe}, limit_s);
  const auto* probed = std::get_if<Probed>(&reply);
  if (probed != nullptr && !probed->shows_weakness) return ProbeResult::nothing_found;
  worker_.reset();  // Its memory may be damaged.
  if (probed != nullptr) return ProbeResult::weakness;
  return fails_the_run(std::get<Finished>(reply).result.verdict.status)
             ? ProbeResult::breakdown
             : ProbeResult::nothing_found;
}

}  // namespace solverbench
