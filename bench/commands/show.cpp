#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "bench/commands/commands.hpp"
#include "bench/plan/filter.hpp"
#include "bench/run/progress.hpp"
#include "core/text.hpp"
#include "reports/advice.hpp"
#include "reports/json.hpp"
#include "reports/report_file.hpp"
#include "reports/view.hpp"

namespace solverbench {
namespace {

Json rankings_json(const Report& report) {
  Json rankings = Json::array();
  Json advice = Json::array();
  for (const Contest& contest : contests_of(report.cases)) {
    for (const auto& [type, ranking] : contest) {
      const std::string& problem = ranking.front()->problem;
      Json cases = Json::array();
      for (const Record* record : ranking) {
        cases.push_back({{"name", record->name},
                         {"solver", record->solver},
                         {"status", encode(record->status())},
                         {"time_ns", is_timed(*record) ? Json(ranked_time(*record)) : Json()}});
      }
      rankings.push_back({{"problem", problem}, {"cases", std::move(cases)}});
      for (const Use use : every<Use>()) {
        for (const auto& [record, count] : advice_for(ranking, use)) {
          advice.push_back({{"problem", problem},
                            {"use", encode(use)},
                            {"solver", record->solver},
                            {"name", record->name},
                            {"from_count", count}});
        }
      }
    }
  }
  return {{"rankings", std::move(rankings)}, {"advice", std::move(advice)}};
}

}  // namespace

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
    fmt::print("{}\n", json_text(rankings_json(report), 1));
  } else {
    print_view(report, options, invocation);
  }
  return all_well;
}

}  // namespace solverbench
