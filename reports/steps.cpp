#include "reports/steps.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace solverbench {
namespace {

std::string step_title(const Record& record) {
  ChosenOptions options = record.options;
  options.axis.reset();
  if (options.periodic_axes) options.periodic.reset();
  return fmt::format("{} {}{}", name_of(record.problem_family), record.matrix,
                     options_text(options));
}

using Axes = std::map<Axis, const Ranking*>;

std::optional<GridStep> best_step(const Axes& axes, Use use, Processor device) {
  GridStep step{use};
  const Grid grid = sweep_of(with_chosen(axes.begin()->second->front()->options)).value();
  for (const Grid& sweep : grid.sweeps()) {
    if (!axes.contains(sweep.axis)) return std::nullopt;
    const std::vector<Advice> leaders = advice_for(
        only(*axes.at(sweep.axis), [&](const Record& record) { return record.device == device; }),
        use);
    if (leaders.empty()) return std::nullopt;
    const Record* best = leaders.back().record;
    const Cost cost = cost_of(*best, use);
    step.sweeps.push_back({best, use == Use::one_solve ? cost.total(1) : cost.each});
  }
  return step.sweeps.empty() ? std::nullopt : std::optional(step);
}

void add_steps(const Axes& axes, Use use, std::vector<GridStep>& steps) {
  const Index first = std::ssize(steps);
  for (const Processor device : every<Processor>()) {
    if (const auto step = best_step(axes, use, device)) steps.push_back(*step);
  }
  std::stable_sort(steps.begin() + first, steps.end(),
                   [](const GridStep& a, const GridStep& b) { return a.time_ns() < b.time_ns(); });
}

}  // namespace

double GridStep::time_ns() const {
  double sum = 0;
  for (const Sweep& sweep : sweeps) sum += sweep.time_ns;
  return sum;
}

std::string GridStep::title() const { return step_title(first()); }

std::vector<GridStep> best_steps(const std::vector<Contest>& contests) {
  std::vector<std::string> titles;  // In the order of the plan.
  std::map<std::string, std::map<ValueType, Axes>> grids;
  for (const Contest& contest : contests) {
    for (const auto& [type, ranking] : contest) {
      const ChosenOptions& options = ranking.front()->options;
      if (!options.grid || !options.axis) continue;
      const std::string title = step_title(*ranking.front());
      if (!grids.contains(title)) titles.push_back(title);
      grids[title][type][*options.axis] = &ranking;
    }
  }
  std::vector<GridStep> steps;
  for (const std::string& title : titles) {
    for (const auto& [type, axes] : grids[title]) {
      for (const Use use : every<Use>()) add_steps(axes, use, steps);
    }
  }
  return steps;
}

}  // namespace solverbench
