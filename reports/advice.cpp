#include "reports/advice.hpp"

#include <algorithm>
#include <cmath>

#include "reports/noise.hpp"

namespace solverbench {
namespace {

/// Splits `measure(phase)` into what is paid once and what is paid for each use.
Cost split(Use use, const auto& measure) {
  const double factor = measure(Phase::factor);
  const bool keeps_factors = use == Use::repeated_solves;
  return {measure(Phase::analyze) + (keeps_factors ? factor : 0),
          measure(Phase::solve) + (keeps_factors ? 0 : factor)};
}

bool is_within_noise(const Record& a, const Record& b, Use use, double count) {
  const auto deviation = [&](const Record& record) {
    return split(use, [&](Phase phase) { return Noise::deviation_ns(record, phase); }).total(count);
  };
  return std::abs(cost_of(a, use).total(count) - cost_of(b, use).total(count)) <=
         2 * std::hypot(deviation(a), deviation(b));
}

/// Of solvers with the same total, the one that stays ahead afterwards is the better.
auto order_of(const Advice& advice, Use use) {
  const Cost cost = cost_of(*advice.record, use);
  return std::tuple(advice.from_count, cost.total(static_cast<double>(advice.from_count)),
                    cost.each);
}

/// The solver that overtakes the leader first, if any does. With no leader, the first one.
std::optional<Advice> successor(const Ranking& ranking, const Advice* leader, Use use) {
  std::optional<Advice> first;
  for (const Record* record : ranking) {
    Advice candidate{record, 1};
    if (leader != nullptr) {
      const Cost leading = cost_of(*leader->record, use);
      const Cost cost = cost_of(*record, use);
      if (cost.each >= leading.each) continue;
      const auto crossing =
          static_cast<Index>((cost.once - leading.once) / (leading.each - cost.each));
      candidate.from_count = std::max(leader->from_count, crossing) + 1;
    }
    if (!first || order_of(candidate, use) < order_of(*first, use)) first = candidate;
  }
  return first;
}

/// A tenth of the time is not worth the risk of turning off pivoting in our own kernels.
Ranking worth_advising(const Ranking& all) {
  const Ranking advisable = only(all, is_advisable);
  return only(advisable, [&](const Record& unpivoted) {
    if (unpivoted.library != Library::native || unpivoted.pivots) return true;
    const Cost own = cost_of(unpivoted, Use::repeated_solves);
    return std::ranges::none_of(advisable, [&](const Record* other) {
      const Cost cost = cost_of(*other, Use::repeated_solves);
      return other->library == Library::native && other->pivots &&
             other->family == unpivoted.family && other->layout == unpivoted.layout &&
             cost.total(1) <= 1.1 * own.total(1) && cost.each <= 1.1 * own.each;
    });
  });
}

}  // namespace

Cost cost_of(const Record& record, Use use) {
  return split(use,
               [&](Phase phase) { return static_cast<double>(record.result.time_of({phase})); });
}

std::vector<Advice> advice_for(const Ranking& all, Use use) {
  const Ranking ranking = worth_advising(only(all, [&](const Record& record) {
    return use != Use::new_matrices || !record.result.lacks_dominance;
  }));
  std::vector<Advice> leaders;
  for (auto leader = successor(ranking, nullptr, use); leader;) {
    const auto next = use == Use::one_solve ? std::nullopt : successor(ranking, &*leader, use);
    constexpr double for_ever = 1e15;
    const auto first = static_cast<double>(leader->from_count);
    const double last = next                    ? static_cast<double>(next->from_count - 1)
                        : use == Use::one_solve ? 1
                                                : for_ever;
    // Totals are lines, so what holds at both ends holds between them.
    leader->ties = only(ranking, [&](const Record& other) {
      return &other != leader->record && is_within_noise(other, *leader->record, use, first) &&
             is_within_noise(other, *leader->record, use, last);
    });
    leaders.push_back(*leader);
    leader = next;
  }
  return leaders;
}

const Record* best_of(const Ranking& ranking) {
  const auto best = successor(worth_advising(ranking), nullptr, Use::one_solve);
  return best ? best->record : nullptr;
}

std::map<Layout, Ranking> by_layout(const Ranking& ranking) {
  std::map<Layout, Ranking> layouts;
  for (const Record* record : ranking) {
    if (!is_banded(record->family) || record->shape.columns() == 1 || record->options.grid)
      continue;
    // A routine for one matrix takes its right-hand sides one after another.
    layouts[record->layout.value_or(Layout::strided)].push_back(record);
  }
  return layouts;
}

}  // namespace solverbench
