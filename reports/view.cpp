#include "reports/view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "reports/cause_text.hpp"
#include "reports/findings.hpp"
#include "reports/ranking.hpp"
#include "reports/rankings_view.hpp"
#include "reports/sentences.hpp"
#include "reports/table.hpp"

namespace solverbench {
namespace {

/// For a run with no times: how each solver fared.
std::string verdicts_text(const Report& report, bool colour) {
  std::vector<std::string> solvers;
  std::map<std::string, std::map<Status, Index>> counts;
  std::set<Status> statuses;
  for (const Record& record : report.cases) {
    if (!record.ran()) continue;
    const std::string solver = fmt::format("{}/{}", name_of(record.family), record.solver);
    if (!counts.contains(solver)) solvers.push_back(solver);
    ++counts[solver][record.status()];
    statuses.insert(record.status());
  }
  if (solvers.empty()) return "";
  std::vector<Row> rows{{{"solver", Tone::faint}}};
  for (const Status status : statuses) rows[0].push_back(status_cell(status));
  for (const std::string& solver : solvers) {
    Row& row = rows.emplace_back(Row{{solver}});
    for (const Status status : statuses) {
      const Index count = counts[solver][status];
      row.push_back({count > 0 ? std::to_string(count) : "", tone_of(status)});
    }
  }
  return table_text(rows, "lrrrrrrr", colour) + '\n';
}

std::string heading_text(const Context& context, bool colour) {
  const Machine& machine = context.machine;
  std::string text;
  if (machine.gpu) {
    text = fmt::format("{} ({:.0f} GB/s), ", machine.gpu->name, machine.gpu->copy_gb_per_s);
  }
  text += fmt::format("{} CPU threads ({:.0f} GB/s)", machine.threads, machine.copy_gb_per_s);
  if (context.ranks_on_node > 1) {
    text += fmt::format(" for each of {} ranks on a node", *context.ranks_on_node);
  }
  text += fmt::format(", {} cache, seed {}", name_of(context.cache), context.seed);
  if (!context.label.empty()) text = context.label + ": " + text;
  text = painted({text, Tone::strong}, colour) + '\n';
  if (!machine.gpu) {
    const std::string warning =
        fmt::format("Only the CPU was measured: {}.", machine.no_gpu_reason);
    text = painted({warning, Tone::warning}, colour) + '\n' + text;
  }
  if (!context.complete) text += painted({"This run did not finish.", Tone::bad}, colour) + '\n';
  for (const std::string& note : context.notes) {
    text += fmt::format("{} {}\n", painted({"note:", Tone::warning}, colour), printable(note));
  }
  return text + '\n';
}

/// A GPU that throttles makes the solvers that ran meanwhile look slow.
std::string clock_text(const Report& report, bool colour) {
  std::vector<double> clocks;
  for (const Record& record : report.cases) {
    if (record.result.gpu_clock_mhz) clocks.push_back(*record.result.gpu_clock_mhz);
  }
  if (clocks.empty()) return "";
  const auto [lowest, highest] = std::minmax_element(clocks.begin(), clocks.end());
  const auto is_low = [peak = *highest](double clock) { return clock < 0.9 * peak; };
  if (!is_low(*lowest)) return "";
  return painted({fmt::format("The GPU's clock fell from {:.0f} MHz to as low as {:.0f} MHz in {} "
                              "of {} timed cases, so their times may be too long.",
                              *highest, *lowest,
                              std::count_if(clocks.begin(), clocks.end(), is_low), clocks.size()),
                  Tone::warning},
                 colour) +
         "\n\n";
}

std::string busy_text(const Report& report, bool colour) {
  const auto count = std::ranges::count_if(report.cases, [](const Record& record) {
    return std::ranges::any_of(record.result.phases,
                               [](const auto& phase) { return phase.second.disturbed; });
  });
  if (count == 0) return "";
  return painted({fmt::format(
                      "The machine was busy: in {} of the timed cases, threads kept waiting for a "
                      "processor, so those times may be far too long.",
                      count),
                  Tone::warning},
                 colour) +
         "\n\n";
}

std::string solvers_text(const std::vector<const Record*>& records, std::size_t most_named) {
  std::set<std::string> solvers;
  for (const Record* record : records) solvers.insert(record->solver);
  return solvers.size() > most_named ? fmt::format("{} solvers", solvers.size())
                                     : fmt::to_string(fmt::join(solvers, ", "));
}

/// What a case that neither passed nor failed has in common with others of its kind.
std::string excuse_of(const Record& record) {
  const Verdict& verdict = record.result.verdict;
  if (verdict.status == Status::known_fault) return verdict.listed_fault.value_or(record.reason);
  if (verdict.status == Status::outside_contract) {
    if (verdict.diagnosis && verdict.diagnosis->is_inconsistent)
      return "the matrix is singular, and b is not in its range, so there is no solution";
    return verdict.diagnosis ? excuse_text(verdict.diagnosis->cause)
                             : "no right answer was promised";
  }
  return verdict.facts.message.empty() ? record.reason : verdict.facts.message;
}

/// One line for each kind of case that is no failure. A `short_view` leaves out the built-in
/// solvers that do not take a problem.
std::string excuses_text(const Report& report, bool short_view, bool colour) {
  std::map<std::pair<Status, std::string>, std::vector<const Record*>> groups;
  for (const Record& record : report.cases) {
    if (record.status() == Status::pass || fails_the_run(record.status())) continue;
    const bool is_routine = record.status() == Status::unsupported && !record.is_users();
    const bool is_in_heading = record.reason == report.context.machine.no_gpu_reason;
    if (short_view && (is_routine || is_in_heading)) continue;
    groups[{record.status(), excuse_of(record)}].push_back(&record);
  }
  std::vector<Row> rows;
  for (const auto& [excuse, records] : groups) {
    std::string text = records.size() == 1 ? records[0]->reason : excuse.second;
    const bool is_over_budget = records[0]->result.verdict.facts.limit.has_value();
    if (excuse.first != Status::skipped || is_over_budget)
      text += " (" + solvers_text(records, 2) + ")";
    rows.push_back({{std::to_string(records.size())}, status_cell(excuse.first), {text}});
  }
  return table_text(rows, "rll", colour);
}

/// One line for each caution, and one for each note on the passes, with the worst case that has it.
std::string doubts_text(const Report& report, bool colour) {
  std::map<Caution, std::vector<const Record*>> cautions;
  // By whether x is one of many, and whether there was a reference.
  std::map<std::pair<bool, bool>, std::vector<const Record*>> noted;
  for (const Record& record : report.cases) {
    for (const Caution caution : record.result.cautions) cautions[caution].push_back(&record);
    const Verdict& verdict = record.result.verdict;
    const bool is_one_of_many = verdict.one_of_many.has_value();
    if (!record.notes.empty())
      noted[{is_one_of_many, is_one_of_many || verdict.forward_error}].push_back(&record);
  }
  std::string text;
  for (const auto& [caution, records] : cautions) {
    constexpr std::size_t most_named = 100;
    text +=
        fmt::format("{} {} ({})\n",
                    painted({fmt::format("caution {}:", name_of(caution)), Tone::warning}, colour),
                    caution_text(caution), printable(solvers_text(records, most_named)));
  }
  for (const auto& [kind, records] : noted) {
    const Record& worst = **std::max_element(records.begin(), records.end(), [](auto* a, auto* b) {
      return a->result.verdict.forward_error < b->result.verdict.forward_error;
    });
    text += fmt::format("{} {} passed, but {}", painted({"note:", Tone::warning}, colour),
                        printable(worst.name), printable(worst.notes.front()));
    if (records.size() > 1)
      text += fmt::format(" (the report has such a note on {} more)", records.size() - 1);
    text += '\n';
  }
  return text;
}

std::string negation_text(const Report& report, bool colour) {
  std::vector<const Record*> records;
  std::set<std::string> matrices;
  for (const Record& record : report.cases) {
    if (!record.ran() || !record.result.traits || !record.result.traits->negated) continue;
    records.push_back(&record);
    matrices.insert(record.matrix);
  }
  if (records.empty()) return "";
  constexpr std::size_t most_named = 6;
  return fmt::format(
      "{} {}\n", painted({"note:", Tone::warning}, colour),
      printable(fmt::format("{} solved −A·x = −b for {}, since A has a negative diagonal",
                            solvers_text(records, most_named), fmt::join(matrices, ", "))));
}

/// A fault that has been mended should come off its list, or it could hide a new one. Only the
/// recipes are known to provoke it.
std::string absent_faults_text(const Report& report, bool colour) {
  std::map<std::pair<std::string, std::string>, std::map<Status, Index>> faults;
  for (const Record& record : report.cases) {
    const auto& fault = record.result.verdict.listed_fault;
    if (fault && !record.from_file) ++faults[{record.solver, *fault}][record.status()];
  }
  std::string text;
  for (const auto& [fault, counts] : faults) {
    if (counts.contains(Status::known_fault) || !counts.contains(Status::pass)) continue;
    text +=
        painted({fmt::format(
                     "{} no longer fails here: {} cases passed that its known fault covers ({})",
                     fault.first, counts.at(Status::pass), fault.second),
                 Tone::warning},
                colour) +
        '\n';
  }
  return text;
}

std::string finding_text(const Finding& finding, const Report& report, bool colour) {
  const Record& record = *finding.smallest;
  const Result& result = record.result;
  std::string text = painted(status_cell(record.status()), colour) + ' ' + printable(record.name);
  if (finding.cases.size() > 1)
    text += fmt::format(" and {} more like it", finding.cases.size() - 1);
  if (record.status() == Status::fail && !result.verdict.diagnosis) text += ", with no clear cause";
  std::vector<std::string> lines;
  if (result.boundary) lines.push_back(boundary_text(*result.boundary));
  lines.push_back(result.boundary ? result.boundary->reason : record.reason);
  if (result.recurs == false) {
    lines.emplace_back("The fault is intermittent: it did not recur in a fresh process.");
  } else if (result.intermittent == true) {
    lines.emplace_back("The fault is intermittent: it came and went as the case was repeated.");
  } else if (const auto shared = shared_properties(finding, report.cases); !shared.empty()) {
    lines.push_back(fmt::format("In this run, only cases with {} fail in this way.",
                                fmt::join(shared, " and ")));
  }
  lines.push_back("$ " + (result.boundary ? result.boundary->reproduce : record.reproduce));
  for (const std::string& line : lines) text += "\n  " + printable(line);
  return text + "\n\n";
}

std::string totals_text(const Report& report, bool colour) {
  std::map<Status, Index> counts{{Status::pass, 0}};
  for (const Record& record : report.cases) ++counts[record.status()];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [status, count] : counts) {
    parts.push_back(
        painted({fmt::format("{} {}", count, name_of(status)), tone_of(status)}, colour));
  }
  return fmt::format("{} cases: {}\n", report.cases.size(), fmt::join(parts, ", "));
}

}  // namespace

std::string view_text(const Report& report, const ViewOptions& options) {
  const bool colour = options.colour;
  std::string text =
      heading_text(report.context, colour) + clock_text(report, colour) + busy_text(report, colour);
  const bool has_times = std::any_of(report.cases.begin(), report.cases.end(), is_timed);
  const bool short_view = has_times && !options.all;
  text += has_times ? rankings_text(report, options) : verdicts_text(report, colour);
  text += excuses_text(report, short_view, colour) + absent_faults_text(report, colour) +
          doubts_text(report, colour) + negation_text(report, colour);
  const std::vector<Finding> findings = findings_of(report.cases);
  if (!findings.empty() && !text.ends_with("\n\n")) text += '\n';
  for (const Finding& finding : findings) text += finding_text(finding, report, colour);
  if (short_view)
    text += painted({"Every solver and reason: " + options.command_for_all, Tone::faint}, colour) +
            '\n';
  return text + totals_text(report, colour);
}

}  // namespace solverbench
