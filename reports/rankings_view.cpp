#include "reports/rankings_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/text.hpp"
#include "reports/advice.hpp"
#include "reports/table.hpp"

namespace solverbench {
namespace {

/// With the legend and the totals, about two screens.
constexpr Index ranking_lines = 84;

/// The type that orders a contest's solvers.
const Ranking& lead_of(const Contest& contest) {
  return contest.contains(ValueType::f64) ? contest.at(ValueType::f64) : contest.begin()->second;
}

std::string marked_solver(const Record& record) {
  std::string marks = record.tolerance ? "~" : record.pivots ? "" : "*";
  if (record.matrix_repeated) marks += '+';
  return marks.empty() ? record.solver_label() : record.solver_label() + " " + marks;
}

Cell time_cell(const Record& record) {
  if (!is_timed(record)) return status_cell(record.status());
  return {time_text(static_cast<double>(ranked_time(record)))};
}

/// The time, its ratio to the bandwidth limit, and the speed against the best CPU solver.
Row speed_cells(const Record& record, const Ranking& ranking) {
  if (!is_timed(record)) return Row(3);
  const auto time = static_cast<double>(ranked_time(record));
  const Record* cpu = fastest(ranking, [](const Record& r) { return r.device == Processor::cpu; });
  const double floor = record.result.floor_ns.value_or(0);
  return {
      time_cell(record),
      {floor > 0 ? three_digits(time / floor) : ""},
      {cpu != nullptr ? three_digits(static_cast<double>(ranked_time(*cpu)) / time) + "x" : ""}};
}

void append(Row& row, const Row& more) { row.insert(row.end(), more.begin(), more.end()); }

/// Only where reuse is the question: every banded routine of NVIDIA's has one phase.
std::vector<Phase> phases_to_show(const Ranking& ranking) {
  const auto is_sparse = [](const Record* record) { return !is_banded(record->family); };
  if (std::none_of(ranking.begin(), ranking.end(), is_sparse)) return {};
  return {Phase::analyze, Phase::factor, Phase::solve};
}

std::string full_ranking(const Contest& contest, bool colour) {
  const Ranking& lead = lead_of(contest);
  const std::vector<Phase> phases = phases_to_show(lead);
  std::vector<Row> rows{{{title_of(*lead[0]), Tone::strong}}};
  const auto head = [&](std::string_view text) {
    rows[0].push_back({std::string(text), Tone::faint});
  };
  for (const std::string_view text : {{"verdict"}, name_of(lead[0]->type), {"× limit"}, {"vs CPU"}})
    head(text);
  for (const Phase phase : phases) head(name_of(phase));
  for (const auto& [type, ranking] : contest) {
    if (&ranking != &lead) head(name_of(type));
  }
  for (std::size_t place = 0; place < lead.size(); ++place) {
    const Record& record = *lead[place];
    Row row{{fmt::format("{:>2} {}", is_timed(record) ? std::to_string(place + 1) : "",
                         marked_solver(record))},
            status_cell(record.status())};
    append(row, speed_cells(record, lead));
    for (const Phase phase : phases) {
      const Nanoseconds time = record.result.time_of({phase});
      row.push_back({time > 0 ? time_text(static_cast<double>(time)) : ""});
    }
    for (const auto& [type, ranking] : contest) {
      if (&ranking == &lead) continue;
      const auto twin = std::find_if(ranking.begin(), ranking.end(), [&](const Record* other) {
        return other->solver == record.solver && other->family == record.family;
      });
      row.push_back(twin == ranking.end() ? Cell{} : time_cell(**twin));
    }
    rows.push_back(row);
  }
  std::string text = table_text(rows, "llrrrrrrrrr", colour);
  for (const std::string& line : advice_text(lead)) text += "   " + printable(line) + '\n';
  return text + '\n';
}

Row brief_ranking(const Contest& contest) {
  Index ran = 0;
  Index passed = 0;
  Tone tone = Tone::good;
  for (const auto& [type, ranking] : contest) {
    for (const Record* record : ranking) {
      ++ran;
      passed += record->status() == Status::pass ? 1 : 0;
      tone = std::max(tone, tone_of(record->status()));
    }
  }
  const Ranking& lead = lead_of(contest);
  Row row{{title_of(*lead[0])},
          {fmt::format("{}/{}", passed, ran), tone},
          {is_timed(*lead[0]) ? marked_solver(*lead[0]) : ""},
          {std::string(name_of(lead[0]->type))}};
  append(row, speed_cells(*lead[0], lead));
  return row;
}

enum class Coverage { none, brief, full };

/// The largest shapes are ranked in full for as long as the view stays short. In a long run only
/// the largest of each family get even a line.
std::vector<Coverage> choose_coverage(const std::vector<Contest>& contests, bool all) {
  constexpr Index always_full = 3;
  constexpr Index always_brief = 40;
  constexpr Index brief_per_family = 10;
  const auto first = [&](std::size_t k) { return lead_of(contests[k])[0]; };
  std::vector<std::size_t> order(contests.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return first(a)->shape.unknowns() > first(b)->shape.unknowns();
  });
  std::vector<Coverage> coverage(contests.size());
  std::map<Family, Index> listed;
  Index lines = std::ssize(contests);
  for (Index k = 0; k < std::ssize(order); ++k) {
    const bool has_line = std::ssize(contests) <= always_brief ||
                          ++listed[first(order[k])->problem_family] <= brief_per_family;
    lines += std::ssize(lead_of(contests[order[k]])) + 4;
    const bool is_full = all || k < always_full || lines <= ranking_lines;
    coverage[order[k]] = is_full ? Coverage::full : has_line ? Coverage::brief : Coverage::none;
  }
  return coverage;
}

}  // namespace

std::string rankings_text(const Report& report, const ViewOptions& options) {
  const std::vector<Contest> contests = contests_of(report.cases);
  const std::vector<Coverage> coverage = choose_coverage(contests, options.all);
  std::string blocks;
  std::vector<Row> lines(1);
  for (const char* head : {"shape", "pass", "fastest", "type", "time", "× limit", "vs CPU"}) {
    lines[0].push_back({head, Tone::faint});
  }
  for (std::size_t k = 0; k < contests.size(); ++k) {
    if (coverage[k] == Coverage::full) blocks += full_ranking(contests[k], options.colour);
    if (coverage[k] == Coverage::brief) lines.push_back(brief_ranking(contests[k]));
  }
  if (const auto hidden = std::count(coverage.begin(), coverage.end(), Coverage::none);
      hidden > 0) {
    lines.push_back({{fmt::format("and {} smaller problems", hidden), Tone::faint}});
  }
  std::vector<std::string> legend{
      "Times are factor + solve. × limit: time divided by the memory-bandwidth limit.",
      "* needs diagonal dominance   + matrix copied for each right-hand side   ~ iterative"};
  if (std::any_of(report.cases.begin(), report.cases.end(),
                  [](const Record& record) { return is_triangular(record.family); })) {
    legend.emplace_back("trsv solves one triangle of a matrix and leaves out its other entries.");
  }
  if (lines.size() > 1) legend.push_back("Every ranking in full: " + options.command_for_all);
  std::string text =
      (lines.size() > 1 ? table_text(lines, "lrllrrr", options.colour) + '\n' : "") + blocks;
  for (const std::string& line : legend)
    text += painted({line, Tone::faint}, options.colour) + '\n';
  return text + '\n';
}

}  // namespace solverbench
