#include "reports/advice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace solverbench {
namespace {

using enum Phase;
using Phases = std::initializer_list<Phase>;

double time_of(const Record* record, Phases phases) {
  return static_cast<double>(record->result.time_of(phases));
}

const Record* best(const Ranking& ranking, Phases phases, std::optional<Processor> device = {}) {
  const Record* found = nullptr;
  for (const Record* record : ranking) {
    if (!is_timed(*record) || record->device != device.value_or(record->device)) continue;
    if (found == nullptr || time_of(record, phases) < time_of(found, phases)) found = record;
  }
  return found;
}

std::string with_time(const Record* record, Phases phases) {
  return fmt::format("{}, {}", record->solver_label(), time_text(time_of(record, phases)));
}

struct Cost {
  double once, each;

  double total(Index count) const { return once + each * static_cast<double>(count); }
};

Cost cost_of(const Record* record, Use use) {
  const double each =
      use == Use::repeated_solves ? time_of(record, {solve}) : time_of(record, {factor, solve});
  return {time_of(record, {analyze, factor, solve}) - each, each};
}

/// The solver that overtakes the leader first, if any does.
std::optional<Advice> successor(const Ranking& ranking, const Advice& leader, Use use) {
  const Cost leading = cost_of(leader.record, use);
  const auto order = [&](const Advice& advice) {
    return std::pair(advice.from_count, cost_of(advice.record, use).total(advice.from_count));
  };
  std::optional<Advice> first;
  for (const Record* record : ranking) {
    const Cost cost = cost_of(record, use);
    if (!is_timed(*record) || cost.each >= leading.each) continue;
    const auto crossing =
        static_cast<Index>((cost.once - leading.once) / (leading.each - cost.each));
    const Advice candidate{record, std::max(leader.from_count, crossing) + 1};
    if (!first || order(candidate) < order(*first)) first = candidate;
  }
  return first;
}

std::string pay_off(const Advice& advice, std::string_view uses) {
  return advice.from_count == 1
             ? ""
             : fmt::format("; its set-up pays off from {} {}", advice.from_count, uses);
}

std::optional<std::string> gpu_against_cpu(const Ranking& ranking) {
  const Phases everything{upload, analyze, factor, solve, download};
  const Record* gpu = best(ranking, everything, Processor::gpu);
  const Record* cpu = best(ranking, everything, Processor::cpu);
  if (gpu == nullptr || cpu == nullptr) return std::nullopt;
  return fmt::format(
      "With transfers, the GPU {} the CPU on one solve: {}, against {}",
      time_of(gpu, everything) < time_of(cpu, everything) ? "beats" : "does not beat",
      with_time(gpu, everything), with_time(cpu, everything));
}

}  // namespace

std::vector<Advice> advice_for(const Ranking& all, Use use) {
  Ranking ranking = all;
  std::erase_if(ranking, [&](const Record* record) {
    return use == Use::new_matrices && record->result.lacks_dominance;
  });
  const Record* once = best(ranking, {analyze, factor, solve});
  if (once == nullptr) return {};
  std::vector<Advice> leaders{{once, 1}};
  while (const auto next =
             use == Use::one_solve ? std::nullopt : successor(ranking, leaders.back(), use)) {
    leaders.push_back(*next);
  }
  return leaders;
}

std::vector<std::string> advice_text(const Ranking& ranking) {
  const Record* once = best(ranking, {analyze, factor, solve});
  if (once == nullptr) return {};
  const Advice for_b = advice_for(ranking, Use::repeated_solves).back();
  const std::vector<Advice> for_values = advice_for(ranking, Use::new_matrices);
  std::vector<std::string> lines;
  if (for_b.record == once && !for_values.empty() && for_values.back().record == once) {
    lines = {"Best for one solve, many right-hand sides and many new matrices: " +
             once->solver_label()};
  } else {
    lines = {"Best for one solve: " + with_time(once, {analyze, factor, solve}),
             "Best for many right-hand sides: " + with_time(for_b.record, {solve}) + " each" +
                 pay_off(for_b, "solves"),
             "Best for many new matrices: " +
                 (for_values.empty() ? "none of these, which all need a diagonally dominant matrix"
                                     : with_time(for_values.back().record, {factor, solve}) +
                                           " each" + pay_off(for_values.back(), "matrices"))};
  }
  if (const auto line = gpu_against_cpu(ranking)) lines.push_back(*line);
  return lines;
}

}  // namespace solverbench
