#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "bench/commands/commands.hpp"
#include "bench/plan/plan.hpp"
#include "bench/process/interrupt.hpp"
#include "bench/run/context.hpp"
#include "bench/run/runner.hpp"
#include "bench/run/save_findings.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"

namespace solverbench {
namespace {

namespace fs = std::filesystem;

/// Under `auto` every shard has the same flags, so each adds its number to the report's name.
std::string shard_suffix(const RunOptions& options) {
  if (!options.shard || (!options.shard->local_rank && !options.out.empty())) return "";
  return fmt::format(".{}-of-{}", options.shard->number, options.shard->count);
}

void settle_out(RunOptions& options) {
  if (options.resume && options.out.empty()) throw InputError("--resume needs the report's --out");
  if (options.out.empty()) return;
  if (!is_special_file(options.out)) {
    options.out.insert(options.out.size() - fs::path(options.out).extension().string().size(),
                       shard_suffix(options));
  }
  require_writable(options.out);
  const Selection& selection = options.selection;
  std::vector<std::string> inputs = selection.matrices;
  inputs.insert(inputs.end(), options.settings.plugins.begin(), options.settings.plugins.end());
  inputs.insert(inputs.end(),
                {selection.b_file, selection.diagonals, options.expect, options.baseline});
  for (const std::string& input : inputs) {
    if (std::error_code absent; fs::equivalent(input, options.out, absent)) {
      throw InputError(fmt::format("--out: {} is an input of this run", options.out));
    }
  }
}

std::optional<Report> read_resumed(const RunOptions& options, const Context& context) {
  if (!options.resume) return std::nullopt;
  std::optional<Report> earlier = read_earlier_attempt(options.out);
  if (!earlier) return std::nullopt;
  const Context& before = earlier->context;
  if (before.plan != context.plan || before.shard != context.shard ||
      before.shards != context.shards) {
    throw InputError(fmt::format("--resume: {} is the report of another plan, that of: {}",
                                 options.out, printable(before.command)));
  }
  return earlier;
}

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
  return std::nullopt;
}

ExitStatus exit_status(const std::vector<Case>& plan, const Report& report,
                       const RunOptions& options, const Catalog& catalog) {
  if (!report.context.complete) return bad_usage;
  const auto is_wrong = [&](const Record& record) {
    return fails_the_run(record.status()) || (options.strict && !record.result.cautions.empty());
  };
  if (std::any_of(report.cases.begin(), report.cases.end(), is_wrong)) return something_wrong;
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
  const ExpectedFaults expected(options.expect);
  const std::optional<Report> base = read_baseline(options, whole, plan);
  Context context = make_context(options, whole.cases, invocation);
  const std::optional<Report> earlier = read_resumed(options, context);
  context.machine = supervisor.describe_machine();
  if (options.require_gpu && !context.machine.gpu) {
    throw InputError("--require-gpu: " + context.machine.no_gpu_reason);
  }
  Runner runner(options, catalog, plan, supervisor, expected, context, earlier);
  Report& report = runner.report();
  Report so_far{context};
  std::copy_if(report.cases.begin(), report.cases.end(), std::back_inserter(so_far.cases),
               [](const Record& record) { return record.status() != Status::skipped; });
  const std::string path =
      options.out.empty() ? default_report_path(shard_suffix(options)) : options.out;
  ReportWriter writer(path, so_far);
  defer_interrupts();
  std::optional<std::string> stopped_by;
  try {
    runner.run_cases(writer);
    if (base) runner.remeasure_suspects(*base);
    report.context.complete = true;
    runner.investigate();
  } catch (const Interrupted&) {
    // The report below holds what has finished.
  } catch (const InputError& error) {
    stopped_by = error.what();
  }
  try {
    writer.finish(report);
  } catch (const InputError& error) {
    stopped_by = fmt::format(
        "{}; the finished cases are above, and --out={} --resume goes on from those that were "
        "saved",
        error.what(), path);
  }

  print_view(report, {.report = path}, invocation);
  std::fflush(stdout);
  if (stopped_by) throw InputError(*stopped_by);
  ExitStatus status = exit_status(plan, report, options, catalog);
  if (base)
    status =
        worse(status, print_comparison(compare(*base, report, options.rules), CompareFormat::text));
  if (!options.save.empty()) save_findings(plan, report.cases, options.save);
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
  if (!options.list) settle_out(options);
  if (std::error_code absent; fs::exists(options.save, absent) && !fs::is_directory(options.save)) {
    throw InputError(fmt::format("--save: {} is not a folder", options.save));
  }
  Supervisor supervisor(settings);
  supervisor.add_plugins(catalog);
  const Plan whole = make_plan(options.selection, catalog);
  const std::vector<Case> plan =
      options.shard ? share_of(whole.cases, *options.shard) : whole.cases;

  ExitStatus status = all_well;
  if (options.list) {
    for (const Case& id : plan) fmt::print("{}\n", case_name(id));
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
