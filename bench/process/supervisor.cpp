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

Reply Supervisor::ask(const Request& request, const std::optional<TimeBudget>& budget) {
  if (!worker_) worker_.emplace(settings_);
  Reply reply;
  std::optional<Traits> traits;
  std::optional<Result> settled;
  try {
    worker_->send(request);
    // Making the problem and its reference is the harness's work, so the solver's time excludes it.
    constexpr double preparation_s = 3600;
    const double limit_s = request.settings.timeout_s;
    const bool only_loads = request.ask == Ask::plugins || request.ask == Ask::petsc;
    reply = worker_->receive(limit_s + (only_loads ? 10 : preparation_s));
    for (traits = reply.traits; reply.interim;) {
      if (reply.result) settled = reply.result;
      reply = budget && reply.begins ? receive_within(*budget, *reply.begins, limit_s)
                                     : worker_->receive(limit_s);
    }
  } catch (const CaseStopped& stop) {
    reply = {.spoiled = true, .result = settled.value_or(Result{stop.verdict, traits})};
  }
  if (reply.spoiled) worker_.reset();
  if (reply.input_error) throw InputError(*reply.input_error);
  return reply;
}

void Supervisor::add_plugins(Catalog& catalog) {
  if (settings_.plugins.empty()) return;
  const Reply reply = ask({Ask::plugins, {}, settings_});
  if (reply.result) {
    const bool needs_python = std::ranges::any_of(settings_.plugins, is_python_plugin);
    throw InputError("--plugin: while loading, " + reply.result->verdict.facts.message +
                     (needs_python ? "; Python plug-ins need Python 3.10 or later, as python3 on "
                                     "the PATH or as SOLVERBENCH_PYTHON"
                                   : ""));
  }
  const auto in_a_worker = [](const Operands&) -> std::unique_ptr<Solver> {
    throw std::logic_error("only a worker runs a plug-in");
  };
  for (const PluginFacts& facts : reply.plugins) add_to_catalog({facts, in_a_worker}, catalog);
}

std::vector<std::string> Supervisor::add_petsc_options(Catalog& catalog) {
  if (settings_.petsc.empty()) return {};
  add_petsc_solvers(settings_.petsc, catalog);
  std::vector<std::string> notes = ask({Ask::petsc, {}, settings_}).notes;
  worker_.reset();  // PETSc may have chosen a GPU in it.
  return notes;
}

Machine Supervisor::describe_machine() {
  const Reply reply = ask({Ask::machine, {}, settings_});
  if (reply.machine) return *reply.machine;
  throw std::runtime_error("cannot examine this machine: " +
                           reply.result.value().verdict.facts.message);
}

Result Supervisor::run(const Case& id, bool timed, const std::optional<TimeBudget>& budget) {
  Request request{Ask::run, id, settings_};
  request.settings.timed = settings_.timed && timed;
  return ask(request, budget).result.value();
}

Status Supervisor::probe(const Case& id, const Probe& probe, double limit_s) {
  Request request{Ask::run, id, settings_, probe};
  request.settings.timeout_s = limit_s;
  return ask(request).result.value().verdict.status;
}

}  // namespace solverbench
