#include "reports/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/text.hpp"
#include "reports/comparison.hpp"
#include "reports/trend.hpp"

namespace solverbench {
namespace {

constexpr std::array solver_phases{Phase::analyze, Phase::factor, Phase::solve};

}  // namespace

void History::add(const Report& report, const std::string& file) {
  const Context& context = report.context;
  constexpr std::size_t commit_digits = 12;
  const std::string commit = context.commit.substr(0, commit_digits);
  std::string name = context.label.empty() ? file : context.label;
  if (!commit.empty())
    name = context.label.empty() ? commit + " (" + name + ")" : name + " (" + commit + ")";
  for (const Record& record : report.cases) {
    Point& point = cases_[record.name][runs_.size()] = {record.status()};
    for (const auto& [phase, timing] : record.result.phases) {
      point.medians.at(static_cast<std::size_t>(phase)) = record.result.time_of({phase});
    }
  }
  runs_.push_back({name, file, context});
}

std::vector<std::size_t> History::order() const {
  std::vector<std::size_t> order(runs_.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return runs_[a].context.date < runs_[b].context.date; });
  return order;
}

History::Series History::series_of(const Points& points, Phase phase,
                                   const std::vector<std::size_t>& order) {
  Series series;
  for (const std::size_t run : order) {
    if (!points.contains(run)) continue;
    const Nanoseconds median = points.at(run).medians.at(static_cast<std::size_t>(phase));
    if (median <= 0) continue;
    series.runs.push_back(run);
    series.times.push_back(static_cast<double>(median));
  }
  return series;
}

std::vector<std::string> History::warnings() const {
  std::vector<std::string> lines;
  const Context* previous = nullptr;
  for (const std::size_t number : order()) {
    const Run& run = runs_[number];
    if (!run.context.complete) lines.push_back(run.name + ": The report is incomplete");
    if (previous != nullptr) {
      for (const std::string& line : differences(*previous, run.context)) {
        lines.push_back(run.name + ": " + line);
      }
    }
    previous = &run.context;
  }
  return lines;
}

std::vector<Step> History::steps(double threshold_percent) const {
  const std::vector<std::size_t> runs = order();
  std::vector<std::vector<Step>> by_run(runs.size());
  for (const auto& [name, points] : cases_) {
    std::optional<std::string> before;  // Nothing until the case first runs.
    for (const std::size_t run : runs) {
      const bool is_there = points.contains(run);
      const std::string now(is_there ? name_of(points.at(run).status) : "missing");
      if (before && now != before) by_run[run].push_back({"", name, "status", *before, now});
      if (before || (is_there && has_run(points.at(run).status))) before = now;
    }
    for (const Phase phase : solver_phases) {
      const auto [timed_runs, times] = series_of(points, phase, runs);
      for (const auto& [k, level] : find_steps(times, threshold_percent / 100)) {
        by_run[timed_runs[k]].push_back({"", name, std::string(name_of(phase)), time_text(level),
                                         time_text(times[k]), 100 * (times[k] / level - 1),
                                         k + 1 < times.size()});
      }
    }
  }
  std::vector<Step> steps;
  for (const std::size_t run : runs) {
    for (Step& step : by_run[run]) {
      step.run = runs_[run].name;
      step.file = runs_[run].file;
      steps.push_back(std::move(step));
    }
  }
  return steps;
}

std::vector<Drift> History::drifts(double threshold_percent) const {
  const std::vector<std::size_t> runs = order();
  std::vector<Drift> drifts;
  for (const auto& [name, points] : cases_) {
    for (const Phase phase : solver_phases) {
      const auto [timed_runs, times] = series_of(points, phase, runs);
      if (const auto change = find_drift(times, threshold_percent / 100)) {
        drifts.push_back({name, std::string(name_of(phase)), runs_[timed_runs.front()].name,
                          runs_[timed_runs.back()].name, 100 * *change});
      }
    }
  }
  std::stable_sort(drifts.begin(), drifts.end(),
                   [](const Drift& a, const Drift& b) { return a.percent > b.percent; });
  return drifts;
}

}  // namespace solverbench
