#include "reports/ranking_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "reports/advice.hpp"
#include "reports/answer.hpp"

namespace solverbench {
namespace {

std::string marked_solver(const Record& record, Legend& legend) {
  std::string marks;
  const auto mark = [&](bool applies, char symbol, Sign sign) {
    if (!applies) return;
    marks += symbol;
    legend.insert(sign);
  };
  if (is_triangular(record.family)) legend.insert(Sign::triangle);
  const bool is_lucky = record.result.lacks_dominance && is_timed(record);
  mark(record.tolerance.has_value(), '~', Sign::iterative);
  mark(is_lucky, '!', Sign::no_promise);
  mark(is_timed(record) && !record.solver_failed.empty(), '?', Sign::failed_elsewhere);
  // A definite matrix, or dominance by columns, will do too.
  const bool is_otherwise_safe =
      is_timed(record) && record.result.traits && !record.result.traits->dominant;
  mark(!record.tolerance && !record.pivots && !is_lucky && !is_otherwise_safe, '*',
       Sign::dominance);
  mark(record.matrix_repeated, '+', Sign::repeated);
  mark(record.result.rounding_error > 0, '%', Sign::rounded);
  mark(record.transposed, '^', Sign::transposed);
  mark(record.one_core && is_timed(record), '#', Sign::one_core);
  return marks.empty() ? record.solver_label() : record.solver_label() + " " + marks;
}

Cell time_cell(const Record& record) {
  return is_timed(record) ? Cell{time_text(one_solve_ns(record))} : status_cell(record.status());
}

/// Below that, the time to launch a kernel or to wake the threads hides the time to move the data.
bool has_telling_limit(const Ranking& ranking) {
  constexpr double least_ns = 5000;
  return std::none_of(ranking.begin(), ranking.end(), [](const Record* record) {
    return is_timed(*record) && record->result.floor_ns.value_or(0) < least_ns;
  });
}

/// The time, its ratio to the bandwidth limit, and the speed against the best CPU solver.
Row speed_cells(const Record& record, const Ranking& ranking, Legend& legend) {
  Row cells(3);
  if (!is_timed(record)) return cells;
  cells[0] = time_cell(record);
  if (has_telling_limit(ranking)) {
    cells[1].text =
        three_digits(static_cast<double>(ranked_time(record)) / record.result.floor_ns.value());
    legend.insert(Sign::limit);
  }
  const Ranking on_cpu =
      only(ranking, [](const Record& other) { return other.device == Processor::cpu; });
  if (const Record* cpu = best_of(on_cpu); cpu != nullptr && on_cpu.size() < ranking.size())
    cells[2].text = three_digits(one_solve_ns(*cpu) / one_solve_ns(record)) + "x";
  return cells;
}

/// The phases, the iterations, the cost of rounding and the workspace.
Row detail_cells(const Record& record) {
  const Result& result = record.result;
  Row cells;
  for (const Phase phase : {Phase::analyze, Phase::factor, Phase::solve}) {
    const Nanoseconds time = result.time_of({phase});
    // Reuse is the question for sparse solvers. NVIDIA's gtsv and gpsv routines have one phase.
    const bool is_shown = time > 0 && !has_fixed_width(record.problem_family);
    cells.push_back({is_shown ? time_text(static_cast<double>(time)) : ""});
  }
  const bool has_iterations = record.tolerance && result.verdict.iterations;
  cells.push_back({has_iterations ? std::to_string(*result.verdict.iterations) : ""});
  cells.push_back({result.rounding_error ? fmt::format("{:.2g}", *result.rounding_error) : ""});
  const auto bytes = static_cast<double>(result.workspace_bytes.value_or(0));
  cells.push_back({bytes > 0 && is_timed(record) ? bytes_text(bytes) : ""});
  return cells;
}

void append(Row& row, const Row& more) { row.insert(row.end(), more.begin(), more.end()); }

Row heading(std::initializer_list<std::string_view> texts) {
  Row row;
  for (const std::string_view text : texts) row.push_back({std::string(text), Tone::faint});
  return row;
}

/// A column with nothing under its heading becomes empty, and a table leaves it out.
std::vector<Row> without_empty_columns(std::vector<Row> rows) {
  for (std::size_t k = 0; k < rows[0].size(); ++k) {
    if (std::all_of(rows.begin() + 1, rows.end(),
                    [&](const Row& row) { return row[k].text.empty(); }))
      rows[0][k] = {};
  }
  return rows;
}

/// Solvers with the same key are variants of each other. A wider family has one key.
auto variant_key(const Record& record) {
  const bool is_own = record.family == record.problem_family;
  const bool has_variants = record.call && !record.result.rounding_error;
  const std::string routine = !is_own ? "" : has_variants ? record.call->routine : record.solver;
  return std::tuple(record.family, routine, is_own && record.pivots,
                    is_own && record.device == Processor::gpu, record.status());
}

/// From the fastest for one solve, each with the number of variants that it stands for.
std::vector<std::pair<const Record*, Index>> folded(Ranking ranking, bool all) {
  const Ranking advised = advised_in(ranking);
  std::stable_sort(ranking.begin(), ranking.end(), [](const Record* a, const Record* b) {
    return std::pair(!is_timed(*a), one_solve_ns(*a)) < std::pair(!is_timed(*b), one_solve_ns(*b));
  });
  std::vector<std::pair<const Record*, Index>> shown;
  for (const Record* record : ranking) {
    const auto better = std::find_if(shown.begin(), shown.end(), [&](const auto& entry) {
      return variant_key(*entry.first) == variant_key(*record);
    });
    const bool must_show = all || record->is_users() || fails_the_run(record->status()) ||
                           std::count(advised.begin(), advised.end(), record) > 0;
    if (better == shown.end() || must_show) {
      shown.emplace_back(record, 1);
    } else {
      ++better->second;
    }
  }
  return shown;
}

Cell pass_count_cell(const Contest& contest) {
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
  return {fmt::format("{}/{}", passed, ran), tone};
}

}  // namespace

std::vector<std::string> legend_lines(const Legend& legend) {
  constexpr std::array texts{
      "× limit: factor and solve, divided by the memory-bandwidth limit.",
      "* needs diagonal dominance.",
      "! passed without the dominance that it needs, so it promises nothing for other values.",
      "? failed another case of this run, so it is not advised.",
      "# ran on one core.",
      "+ has the matrix repeated for each right-hand side.",
      "^ is transposed: its time includes copying the grid into its layout and back.",
      "~ is iterative.",
      "% rounds the matrix, which moves the product by the share shown, so it is not advised.",
      "[3] is the best of 3 variants.",
      "trsv takes a matrix's triangle and leaves out its other entries."};
  constexpr std::size_t width = 120;
  std::vector<std::string> lines;
  for (const Sign sign : legend) {
    const std::string text = texts.at(static_cast<std::size_t>(sign));
    if (lines.empty() || lines.back().size() + text.size() > width) {
      lines.push_back(text);
    } else {
      lines.back() += "  " + text;
    }
  }
  return lines;
}

const Ranking& lead_of(const Contest& contest) {
  for (const ValueType type : {ValueType::f64, ValueType::c128}) {
    if (contest.contains(type)) return contest.at(type);
  }
  return contest.begin()->second;
}

std::vector<Row> ranking_rows(const Contest& contest, bool all, Legend& legend) {
  const Ranking& lead = lead_of(contest);
  std::vector<Row> rows{{{title_of(*lead[0]), Tone::strong}}};
  append(rows[0], heading({"verdict", name_of(lead[0]->type), "× limit", "vs CPU", "analyze",
                           "factor", "solve", "iterations", "rounding", "workspace"}));
  for (const auto& [type, ranking] : contest) {
    if (&ranking != &lead) append(rows[0], heading({name_of(type)}));
  }
  for (const auto& [record, variants] : folded(lead, all)) {
    std::string name = fmt::format("{:>2} {}", is_timed(*record) ? std::to_string(rows.size()) : "",
                                   marked_solver(*record, legend));
    if (variants > 1) {
      name += fmt::format(" [{}]", variants);
      legend.insert(Sign::variants);
    }
    Row row{{name}, status_cell(record->status())};
    append(row, speed_cells(*record, lead, legend));
    append(row, detail_cells(*record));
    for (const auto& [type, ranking] : contest) {
      if (&ranking == &lead) continue;
      const Ranking twin = only(ranking, [label = record->solver_label()](const Record& other) {
        return other.solver_label() == label;
      });
      row.push_back(twin.empty() ? Cell{} : time_cell(*twin[0]));
    }
    rows.push_back(row);
  }
  return without_empty_columns(rows);
}

std::vector<Row> summary_rows(const std::vector<const Contest*>& contests, Legend& legend) {
  std::vector<Row> rows{heading({"problem", "pass", "best for one use", "type", "time", "× limit",
                                 "vs CPU", "for many uses"})};
  for (const Contest* contest : contests) {
    const Ranking& lead = lead_of(*contest);
    Row row{
        {title_of(*lead[0])}, pass_count_cell(*contest), {}, {std::string(name_of(lead[0]->type))}};
    if (const Record* best = best_of(lead)) {
      row[2].text = marked_solver(*best, legend);
      append(row, speed_cells(*best, lead, legend));
      const Advice last = advice_for(lead, Use::repeated_solves).back();
      if (last.record != best && std::count(last.ties.begin(), last.ties.end(), best) == 0) {
        row.push_back({fmt::format("{}, {} each", marked_solver(*last.record, legend),
                                   time_text(cost_of(*last.record, Use::repeated_solves).each))});
      }
    }
    row.resize(rows[0].size());
    rows.push_back(row);
  }
  return without_empty_columns(rows);
}

std::vector<Row> step_rows(const std::vector<GridStep>& steps, Legend& legend) {
  std::vector<Row> rows;
  std::map<Processor, double> first_step_ns;
  for (const GridStep& step : steps) {
    const Record& first = step.first();
    const bool is_first = step.use == Use::one_solve;
    if (is_first) first_step_ns[first.device] = step.time_ns();
    // Keeping the factors is worth a line only where it gains more than the noise.
    const bool gains =
        step.use == Use::repeated_solves && step.time_ns() < 0.95 * first_step_ns[first.device];
    if (!is_first && !gains) continue;
    Row row{{fmt::format("  {} on the {}{}", name_of(first.type),
                         first.device == Processor::gpu ? "GPU" : "CPU",
                         is_first ? "" : ", once factored")},
            {time_text(step.time_ns())}};
    for (const Sweep& sweep : step.sweeps) {
      row.push_back({fmt::format("{}: {}", name_of(sweep.record->options.axis.value()),
                                 marked_solver(*sweep.record, legend))});
    }
    rows.push_back(row);
  }
  return rows;
}

}  // namespace solverbench
