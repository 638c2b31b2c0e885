#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "bench/commands/commands.hpp"
#include "bench/plan/launcher.hpp"
#include "bench/plan/plan.hpp"
#include "bench/process/interrupt.hpp"
#include "bench/run/context.hpp"
#include "bench/run/outputs.hpp"
#include "bench/run/runner.hpp"
#include "bench/run/save_findings.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "reports/ranking.hpp"

namespace solverbench {
namespace {

/// Without the cases that this run was not asked for.
std::optional<Report> read_baseline(const RunOptions& options, const Plan& whole,
                                    const std::vector<Case>& share) {
  if (options.baseline.empty()) return std::nullopt;
  Report base = read_report(options.baseline);
  std::set<std::string> elsewhere;
  if (options.shard) {
    for (const Case& id : whole.cases) elsewhere.insert(case_name(id));
    for (const Case& id : share) elsewhere.erase(case_name(id));
  }
  const Filter filter(options.selection.filter);
  std::erase_if(base.cases, [&](const Record& record) {
    return !filter.matches(record.name) || elsewhere.contains(record.name);
  });
  return base;
}

/// Why the run has not judged what it was meant to, if it has not.
std::optional<std::string> why_not_judged(const std::vector<Case>& plan, const Report& report,
                                          const RunOptions& options, const Catalog& catalog) {
  const auto any = [&](auto test) {
    return std::any_of(plan.begin(), plan.end(),
                       [&](const Case& id) { return test(id, report.cases[&id - plan.data()]); });
  };
  const auto judged = [](const Record& record) {
    return record.status() == Status::pass || record.status() == Status::known_fault;
  };
  // A file's triangle and its product can pass though the file's own system has no answer.
  const auto is_aside = [](const Case& id) {
    return !id.problem.matrix_file.empty() && !eliminates(id.family);
  };
  const bool system_ran =
      any([&](auto& id, auto& record) { return record.ran() && !is_aside(id); });
  if (!any([&](auto& id, auto& record) {
        return judged(record) && !(system_ran && is_aside(id));
      })) {
    const auto first = std::find_if(
        report.cases.begin(), report.cases.end(),
        [&](const Record& record) { return !judged(record) && (record.ran() || !system_ran); });
    const bool some_were = any([&](auto&, auto& record) { return judged(record); });
    return fmt::format("no {} could be judged: {}", some_were ? "solver of the system" : "case",
                       first == report.cases.end() ? "none ran" : printable(first->reason));
  }
  if (options.require_gpu && !any([&](auto&, auto& record) {
        return judged(record) && record.device == Processor::gpu;
      })) {
    return "--require-gpu: no GPU case could be judged";
  }
  for (const std::string& plugin : options.settings.plugins) {
    if (any([&](auto& id, auto& record) {
          return judged(record) && description_of(id, catalog).plugin == plugin;
        }))
      continue;
    return fmt::format("--plugin: no case of {} could be judged", plugin);
  }
  for (const std::string& petsc : options.settings.petsc) {
    if (!any([&](auto& id, auto& record) {
          return record.ran() && description_of(id, catalog).users_options == petsc;
        }))
      return fmt::format(
          "--petsc: no case of '{}' ran; it needs PETSc, and a general system in f64 with one "
          "right-hand side",
          printable(petsc));
  }
  return std::nullopt;
}

ExitStatus exit_status(const std::vector<Case>& plan, const Report& report,
                       const RunOptions& options, const Catalog& catalog) {
  if (!report.context.complete) return bad_usage;
  const auto fails = [&](const Record& record) {
    return fails_the_run(record.status()) || (options.strict && !record.result.cautions.empty());
  };
  if (std::any_of(report.cases.begin(), report.cases.end(), fails)) return something_wrong;
  // One shard's share may hold nothing that can be judged.
  const auto missed = why_not_judged(plan, report, options, catalog);
  if (!missed || (options.shard && options.shard->count > 1)) return all_well;
  fmt::print(stderr, "bench: {}\n", *missed);
  return bad_usage;
}

/// A failure outweighs bad input.
ExitStatus worse(ExitStatus first, ExitStatus second) {
  return first == something_wrong || second == all_well ? first : second;
}

ExitStatus run_plan(const Plan& whole, const std::vector<Case>& plan, const RunOptions& options,
                    const Catalog& catalog, Supervisor& supervisor, const Invocation& invocation) {
  const ExpectedFaults expected(options.expect, catalog);
  const std::optional<Report> base = read_baseline(options, whole, plan);
  refuse_to_overwrite_inputs(options, whole);
  Context context = make_context(options, whole, catalog, invocation);
  context.machine = supervisor.describe_machine();
  if (options.require_gpu && !context.machine.gpu) {
    throw InputError("--require-gpu: " + context.machine.no_gpu_reason);
  }
  ReportWriter writer = open_report(options);
  Runner runner(options, catalog, plan, supervisor, expected, context,
                read_resumed(options, context));
  Report& report = runner.report();
  if (const auto kept = options.resume ? std::nullopt : writer.set_partial_aside()) {
    fmt::print(stderr, "bench: the cases of an earlier run that did not finish are kept in {}\n",
               printable(*kept));
  }
  writer.begin(report);
  std::string path = writer.path();
  defer_interrupts();
  std::optional<std::string> stopped_by;
  try {
    runner.run_cases(writer);
    if (base) runner.remeasure_suspects(*base);
    runner.try_hard_cases();
    report.context.complete = true;
    runner.investigate();
  } catch (const Interrupted&) {
    // The report below holds what has finished.
  } catch (const InputError& error) {
    stopped_by = error.what();
  }
  try {
    path = writer.finish(report);
  } catch (const InputError& error) {
    stopped_by = fmt::format(
        "{}; the finished cases are above, and --out={} --resume goes on from those that were "
        "saved",
        error.what(), path);
  }

  mark_failed_solvers(report.cases);
  print_view(report, {.report = path}, invocation);
  std::fflush(stdout);
  if (stopped_by) throw InputError(*stopped_by);
  ExitStatus status = exit_status(plan, report, options, catalog);
  if (base)
    status =
        worse(status, print_comparison(compare(*base, report, options.rules), CompareFormat::text));
  if (!options.save.empty()) save_findings(runner.cases(), report.cases, options.save);
  fmt::print("Report: {}\n", printable(path));
  return status;
}

}  // namespace

ExitStatus run_command(RunOptions options, Catalog catalog, const Invocation& invocation) {
  Settings& settings = options.settings;
  const std::optional<int> rank = options.shard ? options.shard->local_rank : std::nullopt;
  settings.device = options.device.value_or(rank.value_or(0));
  settings.device_wraps = !options.device && rank;
  settings.timed = is_timed(options.selection.suite);
  if (options.shard) {
    options.shard = place_in_array(*options.shard, options.out, options.resume);
    share_cores_with_other_ranks();
  }
  if (!options.list) settle_outputs(options);
  Supervisor supervisor(settings);
  const std::vector<std::string> notes = supervisor.add_users_solvers(catalog);
  Plan whole = make_plan(options.selection, catalog);
  whole.notes.insert(whole.notes.end(), notes.begin(), notes.end());
  const std::vector<Case> plan =
      options.shard ? share_of(whole.cases, catalog, *options.shard) : whole.cases;

  ExitStatus status = all_well;
  if (options.list) {
    for (const Case& id : plan) fmt::print("{}\n", case_name(id));
    for (const std::string& note : whole.notes)
      fmt::print(stderr, "bench: note: {}\n", printable(note));
  } else {
    status = run_plan(whole, plan, options, catalog, supervisor, invocation);
  }
  std::fflush(stdout);
  for (const std::string& cause : whole.bad_files)
    fmt::print(stderr, "bench: left out {}\n", cause);
  supervisor.replace_worker();  // Dying by a signal would skip its destructor.
  deliver_deferred_interrupt();
  return worse(status, whole.bad_files.empty() ? all_well : bad_usage);
}

}  // namespace solverbench
