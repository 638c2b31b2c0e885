#include "bench/run/runner.hpp"

#include <future>
#include <mutex>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "bench/plan/plan.hpp"
#include "bench/plan/reproduce.hpp"
#include "bench/plan/routine_names.hpp"
#include "bench/plan/screen.hpp"
#include "bench/run/bandwidth_limit.hpp"
#include "bench/run/boundary.hpp"
#include "bench/run/cautions.hpp"
#include "bench/run/controls.hpp"
#include "bench/run/hard_cases.hpp"
#include "bench/run/progress.hpp"
#include "bench/run/time_budget.hpp"
#include "reference/judge.hpp"
#include "reports/findings.hpp"
#include "reports/ranking.hpp"
#include "reports/sentences.hpp"

namespace solverbench {
namespace {

/// Two workers that keep waiting for the GPU would only wait for each other's time slices. A large
/// case that is only queued spends most of its time on the host, where it is made and judged.
enum class Lane { cpu, gpu, large_on_gpu };

Lane lane_of(const Case& id, const Description& solver) {
  constexpr double large = 1 << 14;
  if (solver.device == Processor::cpu) return Lane::cpu;
  const bool waits = solver.blocking.contains(Phase::solve);
  return !waits && id.problem.shape.unknowns() >= large ? Lane::large_on_gpu : Lane::gpu;
}

}  // namespace

Runner::Runner(const RunOptions& options, const Catalog& catalog, std::vector<Case> plan,
               Supervisor& supervisor, const ExpectedFaults& expected, Context context,
               const std::optional<Report>& earlier)
    : options_(options),
      catalog_(catalog),
      plan_(std::move(plan)),
      supervisor_(supervisor),
      expected_(expected),
      report_{std::move(context)} {
  std::unordered_map<std::string_view, const Record*> finished;
  if (earlier) {
    for (const Record& record : earlier->cases) {
      if (record.status() != Status::skipped) finished[record.name] = &record;
    }
  }
  for (const Case& id : plan_) {
    Record& record = report_.cases.emplace_back(unfinished_record(id));
    if (finished.contains(record.name)) record = *finished[record.name];
  }
}

Record Runner::unfinished_record(const Case& id) const {
  const Description& solver = description_of(id, catalog_);
  Settings settings = options_.settings;
  settings.plugins.assign(solver.plugin.empty() ? 0 : 1, solver.plugin);
  settings.petsc.assign(solver.users_options.empty() ? 0 : 1, solver.users_options);
  return {.name = case_name(id),
          .problem = problem_name(id.problem),
          .family = id.family,
          .problem_family = id.problem.family,
          .solver = id.solver,
          .library = solver.library,
          .call = call_of(solver, id.problem),
          .has_users_options = !solver.users_options.empty(),
          .type = id.problem.type,
          .matrix = id.problem.matrix,
          .from_file = !id.problem.matrix_file.empty(),
          .shape = id.problem.shape,
          .options = shown_options(id.problem.options, id.problem.family),
          .layout = solver.takes.layout,
          .device = solver.device,
          .one_core = solver.uses_one_core(id.problem.shape) && report_.context.machine.threads > 1,
          .pivots = solver.pivots,
          .matrix_repeated = solver.repeats_matrix(id.problem),
          .transposed = solver.transposes(id.problem.options),
          .tolerance = solver.iterative
                           ? std::optional(tolerance_for(id.problem.type, id.problem.options))
                           : std::nullopt,
          .reproduce = reproduce_command(id, settings, report_.context.executable),
          .result = {{Status::skipped}},
          .reason = "the run was interrupted before this case"};
}

Result Runner::solve(Supervisor& supervisor, const Case& id, bool timed,
                     const std::optional<TimeBudget>& budget) {
  const Description& solver = description_of(id, catalog_);
  const Machine& machine = report_.context.machine;
  if (const auto verdict =
          screen(id, solver, machine, is_there_to_load_a_gpu(options_.selection, id)))
    return {*verdict};
  Result result = supervisor.run(id, timed, budget);
  if (result.verdict.status != Status::pass) return result;
  const auto impossible_on = [&](const Machine& measured) {
    return find_impossible_time(result, solver.device, options_.settings.cache, measured);
  };
  // The machine may have been busy when its copy rate was first measured.
  if (impossible_on(machine)) {
    if (const auto verdict = impossible_on(supervisor.describe_machine()))
      return {*verdict, result.traits};
  }
  result.floor_ns = bandwidth_limit(result, solver.device, machine);
  return result;
}

Record Runner::run(Supervisor& supervisor, const Case& id, bool timed,
                   const std::optional<TimeBudget>& budget) {
  const Machine& machine = report_.context.machine;
  Record record = unfinished_record(id);
  record.result = solve(supervisor, id, timed, budget);
  Verdict& verdict = record.result.verdict;
  apply_controls(id, verdict, [&](const Case& control) {
    return solve(supervisor, control, false).verdict.status;
  });
  if (const auto& traits = record.result.traits) {
    apply_known_faults(description_of(id, catalog_).faults, machine.versions, id.problem, *traits,
                       verdict);
  }
  expected_.apply(record.name, verdict);
  record.reason = reason_text(verdict, id.problem);
  record.notes = notes_text(notes_on(verdict, id.problem), id.problem);
  return record;
}

void Runner::run_cases(ReportWriter& writer) {
  Progress progress(std::ssize(plan_), options_.settings.timed);
  std::vector<Lane> lanes(plan_.size());
  std::ranges::transform(plan_, lanes.begin(),
                         [&](const Case& id) { return lane_of(id, description_of(id, catalog_)); });
  std::mutex turn;
  const auto run_on = [&](Supervisor& supervisor, std::optional<Lane> lane) {
    std::unique_lock lock(turn);
    for (std::size_t k = 0; k < plan_.size(); ++k) {
      Record& record = report_.cases[k];
      if (lane && lanes[k] != lane) continue;
      if (record.status() != Status::skipped) {
        progress.skip();
        continue;
      }
      progress.starting(record.name);
      const auto budget = time_budget_for(description_of(plan_[k], catalog_), record,
                                          std::span(report_.cases).first(k));
      lock.unlock();
      Record finished = run(supervisor, plan_[k], true, budget);
      lock.lock();
      writer.append(record = std::move(finished));
      progress.finished(record);
    }
  };
  const std::set<Lane> in_use(lanes.begin(), lanes.end());
  // A timed case needs the machine to itself, and a plug-in's races show best on all its cores.
  const Machine& machine = report_.context.machine;
  if (options_.selection.suite != Suite::validate || !options_.settings.plugins.empty() ||
      machine.threads < 4 || in_use.size() < 2)
    return run_on(supervisor_, std::nullopt);
  Settings share = options_.settings;
  share.threads = machine.threads / static_cast<int>(in_use.size());
  std::vector<std::future<void>> running(in_use.size());
  std::ranges::transform(in_use, running.begin(), [&](Lane lane) {
    return std::async(std::launch::async, [&, lane] {
      Supervisor own(share);
      run_on(own, lane);
    });
  });
  for (auto& lane : running) lane.get();
}

void Runner::run_quietly() {
  for (std::size_t k = 0; k < plan_.size(); ++k)
    report_.cases[k] = run(supervisor_, plan_[k], true);
}

void Runner::try_hard_cases() {
  mark_failed_solvers(report_.cases);
  std::unordered_set<std::string> tried;
  for (const Record& record : report_.cases) tried.insert(record.name);
  std::unordered_set<const Description*> failed;
  for (std::size_t k = 0, planned = plan_.size(); k < planned; ++k) {
    const Description& solver = description_of(plan_[k], catalog_);
    if (solver.library != Library::plugin || report_.cases[k].from_file ||
        !is_advisable(report_.cases[k]))
      continue;
    for (const Case& id : hard_cases_like(plan_[k], solver)) {
      if (failed.contains(&solver) || !tried.insert(case_name(id)).second) continue;
      Record record = run(supervisor_, id, false);
      if (!is_wrong(record.status())) continue;
      failed.insert(&solver);
      record.unplanned = true;
      plan_.push_back(id);
      report_.cases.push_back(std::move(record));
    }
  }
}

void Runner::repeat_findings() {
  constexpr int most_repeats = 5;
  constexpr Nanoseconds most_time = 3'000'000'000;
  for (const Finding& finding : findings_of(report_.cases)) {
    const std::size_t k = finding.smallest - report_.cases.data();
    Result& result = report_.cases[k].result;
    if (result.verdict.status == Status::timeout) continue;
    // A result can depend on earlier calls in its process.
    supervisor_.replace_worker();
    result.intermittent = false;
    Nanoseconds spent = 0;
    for (int repeat = 0; repeat < most_repeats && spent < most_time; ++repeat) {
      Verdict again;
      spent += wall_time([&] { again = solve(supervisor_, plan_[k], true).verdict; });
      if (repeat == 0) result.recurs = fails_the_run(again.status);
      // The solve at which a race between streams shows says nothing new.
      const bool failed_at_another_solve = again.status == result.verdict.status &&
                                           again.facts.round != result.verdict.facts.round &&
                                           result.verdict.cause() != Cause::wrong_stream;
      if (again.status == Status::pass || failed_at_another_solve) result.intermittent = true;
    }
  }
}

void Runner::investigate() {
  repeat_findings();
  std::map<const Description*, std::vector<Ran>> solvers;
  for (std::size_t k = 0; k < plan_.size(); ++k) {
    Record& record = report_.cases[k];
    if (record.ran()) solvers[&description_of(plan_[k], catalog_)].push_back({&plan_[k], &record});
  }
  for (const auto& [solver, cases] : solvers) {
    find_boundary(cases, [&](const Case& id) { return run(supervisor_, id, false); });
  }
  for (const auto& [solver, cases] : solvers) {
    const Case* passed = nullptr;
    bool is_steady = true;  // Otherwise a probe could fail by chance.
    for (const auto& [id, record] : cases) {
      if (record->status() == Status::pass && (passed == nullptr || passed->problem.shape.n < 16))
        passed = id;
      is_steady = is_steady && record->result.intermittent != true;
    }
    if (passed == nullptr || !is_steady) continue;
    const std::vector<Caution> cautions =
        find_cautions(*solver, *passed, supervisor_,
                      [&](const Case& id) { return solve(supervisor_, id, false).verdict.status; });
    for (const auto& [id, record] : cases) {
      if (record->status() == Status::pass) record->result.cautions = cautions;
    }
  }
}

void Runner::remeasure_suspects(const Report& base) {
  std::unordered_map<std::string, std::size_t> places;
  for (std::size_t k = 0; k < plan_.size(); ++k) places[report_.cases[k].name] = k;
  constexpr int attempts = 3;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    std::map<std::size_t, std::vector<PhaseChange>> suspects;  // In the order of the plan.
    for (CaseChange& found : compare(base, report_, options_.rules).cases) {
      if (found.change != Change::slower && found.change != Change::too_noisy) continue;
      suspects[places.at(found.name)] = std::move(found.phases);
    }
    if (suspects.empty()) return;
    announce_remeasuring(std::ssize(suspects));
    supervisor_.replace_worker();
    for (const auto& [k, changes] : suspects) {
      Result& result = report_.cases[k].result;
      const Record again = run(supervisor_, plan_[k], true);
      if (fails_the_run(again.status())) report_.cases[k] = again;
      // Only the suspect phases, since the least of several times is a little too good.
      for (const auto& [phase, timing] : again.result.phases) {
        const auto is_suspect = [name = name_of(phase)](const PhaseChange& change) {
          return change.change <= Change::too_noisy &&
                 (change.phase == name || change.phase == "total");
        };
        if (std::any_of(changes.begin(), changes.end(), is_suspect) &&
            again.result.time_of({phase}) < result.time_of({phase})) {
          result.phases[phase] = timing;
        }
      }
    }
  }
}

}  // namespace solverbench
