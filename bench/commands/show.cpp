#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "bench/commands/commands.hpp"
#include "bench/plan/filter.hpp"
#include "bench/run/progress.hpp"
#include "core/text.hpp"
#include "reports/advice.hpp"
#include "reports/answer.hpp"
#include "reports/fields.hpp"
#include "reports/report_file.hpp"
#include "reports/steps.hpp"
#include "reports/view.hpp"

namespace solverbench {
namespace {

Json case_json(const Record& record, const Ranking& ranking) {
  const Record* rival =
      is_timed(record) && !is_vendor(record.library) ? vendor_best(ranking, record) : nullptr;
  return {{"name", record.name},
          {"solver", record.solver},
          {"status", encode(record.status())},
          {"time_ns", is_timed(record) ? Json(ranked_time(record)) : Json()},
          {"transposed", record.transposed},
          {"vendor_best", rival != nullptr ? Json(rival->name) : Json()}};
}

/// Each entry begins as `entry`.
void add_advice(Json& list, const Ranking& ranking, Json entry) {
  for (const Use use : every<Use>()) {
    for (const auto& [record, count, ties] : advice_for(ranking, use)) {
      entry.update({{"use", encode(use)},
                    {"solver", record->solver},
                    {"name", record->name},
                    {"from_count", count},
                    {"ties", Json::array()},
                    {"transposed", record->transposed},
                    {"call", encode(record->call)}});
      for (const Record* tie : ties) entry["ties"].push_back(tie->solver);
      list.push_back(entry);
    }
  }
}

Json step_json(const GridStep& step) {
  Json sweeps = Json::array();
  for (const auto& [record, time_ns] : step.sweeps) {
    sweeps.push_back({{"axis", encode(record->options.axis)},
                      {"solver", record->solver},
                      {"name", record->name},
                      {"transposed", record->transposed},
                      {"time_ns", std::llround(time_ns)}});
  }
  return {{"title", step.title()},
          {"type", encode(step.first().type)},
          {"use", encode(step.use)},
          {"device", encode(step.first().device)},
          {"time_ns", std::llround(step.time_ns())},
          {"sweeps", std::move(sweeps)}};
}

}  // namespace

std::string rankings_json(const Report& report) {
  Json rankings = Json::array();
  Json advice = Json::array();
  Json layouts = Json::array();
  const std::vector<Contest> contests = contests_of(report.cases);
  for (const Contest& contest : contests) {
    for (const auto& [type, ranking] : contest) {
      const std::string& problem = ranking.front()->problem;
      Json cases = Json::array();
      for (const Record* record : ranking) cases.push_back(case_json(*record, ranking));
      rankings.push_back(
          {{"problem", problem}, {"answer", answer_lines(ranking)}, {"cases", std::move(cases)}});
      add_advice(advice, ranking, {{"problem", problem}});
      for (const auto& [layout, among] : by_layout(ranking))
        add_advice(layouts, among, {{"problem", problem}, {"layout", encode(layout)}});
    }
  }
  Json steps = Json::array();
  for (const GridStep& step : best_steps(contests)) steps.push_back(step_json(step));
  return json_text({{"rankings", std::move(rankings)},
                    {"advice", std::move(advice)},
                    {"advice_by_layout", std::move(layouts)},
                    {"steps", std::move(steps)}},
                   1);
}

bool has_colour() { return is_terminal(STDOUT_FILENO) && std::getenv("NO_COLOR") == nullptr; }

void print_view(const Report& report, const ShowOptions& options, const Invocation& invocation) {
  std::string command = fmt::format("{} show {}", invocation.program, shell_word(options.report));
  if (!options.filter.empty()) command += " --filter=" + shell_word(options.filter);
  fmt::print("{}", view_text(report, {has_colour(), options.all, command + " --all"}));
}

ExitStatus show_command(const ShowOptions& options, const Invocation& invocation) {
  const Filter filter(options.filter);
  Report report = read_report(options.report);
  if (const auto text = newer_partial_text(options.report)) {
    fmt::print(stderr, "bench: {}\n", printable(*text));
  }
  std::vector<std::string> others;
  std::erase_if(report.cases, [&](const Record& record) {
    if (filter.matches(record.name)) return false;
    others.push_back(record.name);
    return true;
  });
  if (report.cases.empty() && !others.empty()) filter.refuse_for_matching_nothing(others);
  if (options.format == OutputFormat::json) {
    fmt::print("{}\n", rankings_json(report));
  } else {
    print_view(report, options, invocation);
  }
  return all_well;
}

}  // namespace solverbench
