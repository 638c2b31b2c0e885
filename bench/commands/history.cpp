#include <fmt/format.h>

#include <filesystem>

#include "bench/commands/commands.hpp"
#include "bench/plan/filter.hpp"
#include "core/errors.hpp"
#include "reports/history.hpp"
#include "reports/json.hpp"
#include "reports/table.hpp"

namespace solverbench {

void fields(Is<Step> auto& step, auto& field) {
  field("run", step.run);
  field("file", step.file);
  field("name", step.name);
  field("what", step.what);
  field("before", step.before);
  field("after", step.after);
  field("percent", step.percent);
  field("confirmed", step.confirmed);
}

void fields(Is<Drift> auto& drift, auto& field) {
  field("name", drift.name);
  field("what", drift.what);
  field("first_run", drift.first_run);
  field("last_run", drift.last_run);
  field("percent", drift.percent);
}

namespace {

namespace fs = std::filesystem;

std::vector<fs::path> reports_in(const std::string& folder) {
  std::error_code error;
  std::vector<fs::path> files;
  for (const fs::path& file : fs::directory_iterator(folder, error)) {
    if (file.extension() == ".json" && !file.filename().string().starts_with('.'))
      files.push_back(file);
  }
  if (error) throw InputError(fmt::format("{}: {}", folder, error.message()));
  if (files.empty()) throw InputError(folder + ": it holds no .json report");
  std::sort(files.begin(), files.end());
  return files;
}

void print_history(const History& history, const CompareRules& rules) {
  const std::vector<Step> steps = history.steps(rules.threshold_percent);
  const std::vector<Drift> drifts = history.drifts(rules.threshold_percent);
  const bool colour = has_colour();
  for (const std::string& warning : history.warnings()) {
    fmt::print("{}\n", painted({warning + ".", Tone::warning}, colour));
  }
  std::vector<Row> rows;
  for (const Step& step : steps) {
    const bool is_time = step.what != "status";
    const bool is_better = is_time ? step.percent < 0 : step.after == name_of(Status::pass);
    std::string detail = fmt::format("{} {} to {}", step.what, step.before, step.after);
    if (is_time) detail += fmt::format(" ({:+.1f}%)", step.percent);
    if (!step.confirmed) detail += ", in the newest run only";
    rows.push_back({{step.run},
                    {is_time ? (is_better ? "faster" : "slower") : "changed",
                     is_better ? Tone::good : Tone::bad},
                    {step.name},
                    {detail}});
  }
  for (const Drift& drift : drifts) {
    rows.push_back(
        {{drift.last_run},
         {"drifted", drift.percent < 0 ? Tone::good : Tone::bad},
         {drift.name},
         {fmt::format("{} gradually got {} ({:+.1f}%) since {}", drift.what,
                      drift.percent < 0 ? "faster" : "slower", drift.percent, drift.first_run)}});
  }
  fmt::print("{}Steps in {} runs: {}\n", table_text(rows, "llll", colour), history.runs(),
             steps.size());
  if (!drifts.empty()) fmt::print("Phases that drifted: {}\n", drifts.size());
}

}  // namespace

std::string history_json(const History& history, const CompareRules& rules) {
  return json_text({{"runs", history.runs()},
                    {"warnings", history.warnings()},
                    {"steps", encode(history.steps(rules.threshold_percent))},
                    {"drifts", encode(history.drifts(rules.threshold_percent))}},
                   1);
}

ExitStatus history_command(const HistoryOptions& options) {
  const Filter filter(options.filter);
  History history;
  ExitStatus status = all_well;
  for (const fs::path& file : reports_in(options.folder)) {
    try {
      history.add(read_filtered(file, filter), file.filename());
    } catch (const InputError& error) {
      fmt::print(stderr, "bench: left out {}\n", error.what());
      status = bad_usage;
    }
  }
  if (options.format == OutputFormat::json) {
    fmt::print("{}\n", history_json(history, options.rules));
  } else {
    print_history(history, options.rules);
  }
  return status;
}

}  // namespace solverbench
