#include "reports/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/text.hpp"
#include "reports/comparison.hpp"

namespace solverbench {
namespace {

double lower_median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[(values.size() - 1) / 2];
}

/// The places where a series leaves its level and stays away, each with the level that it left.
std::vector<std::pair<std::size_t, double>> find_steps(const std::vector<double>& times,
                                                       double threshold) {
  constexpr std::size_t window = 5;
  std::vector<double> moves;
  for (std::size_t k = 1; k < times.size(); ++k)
    moves.push_back(std::abs(std::log(times[k] / times[k - 1])));
  const double noise = moves.size() + 1 < window ? 0 : 5 * lower_median(moves);
  const double least = std::max(std::log1p(threshold), noise);
  std::vector<std::pair<std::size_t, double>> steps;
  std::vector<double> recent;
  for (std::size_t k = 0; k < times.size(); ++k) {
    const double level = recent.empty() ? times[k] : lower_median(recent);
    const double here = std::log(times[k] / level);
    const double next = std::log(times[std::min(k + 1, times.size() - 1)] / level);
    if (std::min(here, next) > least || std::max(here, next) < -least) {
      steps.emplace_back(k, level);
      recent.clear();
    } else if (std::abs(here) > least) {
      continue;  // A spike is no part of the level.
    }
    if (recent.size() == window) recent.erase(recent.begin());
    recent.push_back(times[k]);
  }
  return steps;
}

}  // namespace

void History::add(const Report& report, const std::string& file) {
  const Context& context = report.context;
  constexpr std::size_t commit_digits = 12;
  const std::string commit = context.commit.substr(0, commit_digits);
  std::string name = context.label.empty() ? file : context.label;
  if (!commit.empty())
    name = context.label.empty() ? commit + " (" + name + ")" : name + " (" + commit + ")";
  for (const Record& record : report.cases) {
    if (!record.ran()) continue;
    Point& point = cases_[record.name].emplace_back(Point{runs_.size(), record.status()});
    for (const auto& [phase, timing] : record.result.phases) {
      point.medians.at(static_cast<std::size_t>(phase)) = timing.median_ns();
    }
  }
  runs_.push_back({name, file, context});
}

bool History::is_before(std::size_t first, std::size_t second) const {
  return std::tie(runs_[first].context.date, first) < std::tie(runs_[second].context.date, second);
}

std::vector<std::string> History::warnings() const {
  std::vector<std::size_t> order(runs_.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return is_before(a, b); });
  std::vector<std::string> lines;
  for (std::size_t k = 0; k < order.size(); ++k) {
    const Run& run = runs_[order[k]];
    if (!run.context.complete) lines.push_back(run.name + ": The report is incomplete");
    for (const std::string& line :
         differences(runs_[order[k - (k > 0 ? 1 : 0)]].context, run.context)) {
      lines.push_back(run.name + ": " + line);
    }
  }
  return lines;
}

std::vector<Step> History::steps(double threshold_percent) const {
  std::vector<std::pair<std::size_t, Step>> found;
  for (const auto& [name, given] : cases_) {
    std::vector<Point> points = given;
    std::sort(points.begin(), points.end(),
              [&](auto& a, auto& b) { return is_before(a.run, b.run); });
    for (std::size_t k = 1; k < points.size(); ++k) {
      if (points[k].status == points[k - 1].status) continue;
      found.emplace_back(points[k].run,
                         Step{"", name, "status", std::string(name_of(points[k - 1].status)),
                              std::string(name_of(points[k].status))});
    }
    for (const Phase phase : {Phase::analyze, Phase::factor, Phase::solve}) {
      std::vector<double> times;
      std::vector<std::size_t> runs;
      for (const Point& point : points) {
        const Nanoseconds median = point.medians.at(static_cast<std::size_t>(phase));
        if (median <= 0) continue;
        times.push_back(static_cast<double>(median));
        runs.push_back(point.run);
      }
      for (const auto& [k, level] : find_steps(times, threshold_percent / 100)) {
        found.emplace_back(
            runs[k], Step{"", name, std::string(name_of(phase)), time_text(level),
                          time_text(times[k]), 100 * (times[k] / level - 1), k + 1 < times.size()});
      }
    }
  }
  std::stable_sort(found.begin(), found.end(),
                   [&](auto& a, auto& b) { return is_before(a.first, b.first); });
  std::vector<Step> steps;
  for (auto& [run, step] : found) {
    step.run = runs_[run].name;
    step.file = runs_[run].file;
    steps.push_back(std::move(step));
  }
  return steps;
}

}  // namespace solverbench
