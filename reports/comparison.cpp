#include "reports/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "core/text.hpp"
#include "reports/noise.hpp"

namespace solverbench {
namespace {

Change verdict_on(const PhaseChange& phase, double threshold) {
  const double change = phase.relative();
  if (change > std::max(threshold, phase.noise)) return Change::slower;
  if (change > threshold) return Change::too_noisy;
  return 1 / (1 + change) - 1 > std::max(threshold, phase.noise) ? Change::faster : Change::same;
}

/// Samples that scatter widely make the noise estimate large enough to hide any slowdown.
bool is_far_slower(const Timing& before, const Timing& after) {
  if (before.samples_ns.empty() || after.samples_ns.empty()) return false;
  std::vector<Nanoseconds> base = before.samples_ns;
  std::sort(base.begin(), base.end());
  const Nanoseconds fastest = *std::min_element(after.samples_ns.begin(), after.samples_ns.end());
  return after.median_ns() >= 2 * before.median_ns() && fastest > base[base.size() * 3 / 4];
}

/// Work may have moved where a phase has come or gone, or defers some, and then the sums compare.
/// The longest phase gives the sum its clock and its scatter.
Timing all_work(const Result& result) {
  Timing sum = std::ranges::max_element(result.phases, {}, [&](const auto& phase) {
                 return is_transfer(phase.first) ? -1 : result.time_of({phase.first});
               })->second;
  const Nanoseconds rest =
      result.time_of({Phase::analyze, Phase::factor, Phase::solve}) - sum.median_ns();
  for (Nanoseconds& sample : sum.samples_ns) sample += rest;
  return sum;
}

CaseChange compare_times(const Record& base, const Record& latest, const Noise& noise,
                         double threshold) {
  CaseChange found{latest.name};
  const auto add = [&](std::string_view name, Phase kind, const Timing& before,
                       const Timing& after) {
    PhaseChange phase{std::string(name), Change::same, before.median_ns(), after.median_ns(),
                      noise.allowance(latest, kind, before, after)};
    phase.change = verdict_on(phase, threshold);
    // Transfers are the harness's own work, and jitter in them says nothing about a solver.
    if (phase.change == Change::too_noisy && is_transfer(kind)) phase.change = Change::same;
    if (phase.change == Change::too_noisy && is_far_slower(before, after)) {
      phase.change = Change::slower;
    }
    found.change = std::min(found.change, phase.change);
    found.phases.push_back(std::move(phase));
  };
  for (const auto& [phase, timing] : base.result.phases) {
    if (latest.result.phases.contains(phase))
      add(name_of(phase), phase, timing, latest.result.phases.at(phase));
  }
  const auto is_in_one = [&](Phase phase) {
    return base.result.phases.contains(phase) != latest.result.phases.contains(phase);
  };
  const auto defers = [](const Result& result) {
    return std::ranges::any_of(result.phases,
                               [](const auto& phase) { return phase.second.deferred_ns > 0; });
  };
  if (defers(base.result) || defers(latest.result) || is_in_one(Phase::analyze) ||
      is_in_one(Phase::factor) || is_in_one(Phase::solve)) {
    add("total", Phase::solve, all_work(base.result), all_work(latest.result));
  }
  return found;
}

std::string outcome_text(const Record& record) {
  return fmt::format("{}: {}", name_of(record.status()), record.reason);
}

/// A solver that was near its time budget falls on either side of it by chance.
bool was_near_its_budget(const Record& base, const Record& skipped) {
  const std::optional<double> budget_s = skipped.result.verdict.facts.limit;
  const Nanoseconds before = base.result.time_of({Phase::analyze, Phase::factor, Phase::solve});
  return budget_s &&
         (base.status() != Status::pass || static_cast<double>(before) / 1e9 > *budget_s / 2);
}

CaseChange compare_case(const Record& base, const Record* latest, const Noise& noise,
                        double threshold) {
  const auto change = [&](Change kind, std::string reason = "") {
    return CaseChange{base.name, kind, std::move(reason)};
  };
  if (latest == nullptr) return change(Change::missing, "it is not in the new report");
  if (latest->status() == Status::skipped) {
    return change(was_near_its_budget(base, *latest) ? Change::same : Change::missing,
                  outcome_text(*latest));
  }
  const bool passed = base.status() == Status::pass;
  if (latest->status() != Status::pass) {
    if (passed) return change(Change::stopped_passing, outcome_text(*latest));
    const bool fails_anew = fails_the_run(latest->status()) && latest->status() != base.status();
    return change(fails_anew ? Change::now_fails : Change::same, outcome_text(*latest));
  }
  if (!passed) return change(Change::now_passes);
  if (base.result.phases.empty()) return change(Change::same);
  if (latest->result.phases.empty()) return change(Change::missing, "it was not timed");
  return compare_times(base, *latest, noise, threshold);
}

double worst_change(const CaseChange& found) {
  double worst = 0;
  for (const PhaseChange& phase : found.phases) {
    if (phase.change == found.change) worst = std::max(worst, std::abs(phase.relative()));
  }
  return worst;
}

}  // namespace

double PhaseChange::relative() const {
  return static_cast<double>(new_ns - base_ns) /
         static_cast<double>(std::max<Nanoseconds>(1, base_ns));
}

bool Comparison::is_alarm(Change change) const {
  return change < Change::missing || (change == Change::missing && !rules.allow_missing);
}

bool Comparison::has_alarm() const {
  return (!new_is_complete && !rules.allow_missing) ||
         (!cases.empty() && is_alarm(cases[0].change));
}

Index Comparison::count(Change change) const {
  return std::count_if(cases.begin(), cases.end(),
                       [&](const CaseChange& found) { return found.change == change; });
}

Index Comparison::compared() const {
  return std::ssize(cases) - count(Change::missing) - count(Change::added);
}

std::vector<std::string> differences(const Context& base, const Context& latest) {
  std::vector<std::string> lines;
  const auto note = [&](std::string_view what, const auto& before, const auto& after) {
    if (before != after)
      lines.push_back(fmt::format("The {} differs: {}, then {}", what, before, after));
  };
  const Gpu none{.name = "none", .driver = "none"};
  note("GPU", base.machine.gpu.value_or(none).name, latest.machine.gpu.value_or(none).name);
  note("driver", base.machine.gpu.value_or(none).driver, latest.machine.gpu.value_or(none).driver);
  note("CPU", base.machine.cpu_name, latest.machine.cpu_name);
  note("number of CPU threads", base.machine.threads, latest.machine.threads);
  std::map<std::string, std::array<std::string, 2>> versions;
  for (const auto& [library, version] : base.machine.versions)
    versions[library] = {version, "none"};
  for (const auto& [library, version] : latest.machine.versions) {
    versions.try_emplace(library, std::array<std::string, 2>{"none"}).first->second[1] = version;
  }
  for (const auto& [library, both] : versions) note("version of " + library, both[0], both[1]);
  note("seed", base.seed, latest.seed);
  note("cache mode", name_of(base.cache), name_of(latest.cache));
  return lines;
}

Comparison compare(const Report& base, const Report& latest, const CompareRules& rules) {
  Comparison found{rules, differences(base.context, latest.context), {}, latest.context.complete};
  if (!base.context.complete) found.warnings.emplace_back("The base report is incomplete");
  if (!latest.context.complete) found.warnings.emplace_back("The new report is incomplete");
  const auto has_no_times = [](const Record& record) { return record.result.phases.empty(); };
  if (std::all_of(base.cases.begin(), base.cases.end(), has_no_times)) {
    found.warnings.emplace_back("The base report holds no times, so only verdicts are compared");
  }

  std::unordered_map<std::string_view, const Record*> unmatched;
  for (const Record& record : latest.cases) unmatched[record.name] = &record;
  std::vector<RecordPair> pairs;
  for (const Record& record : base.cases) {
    if (!record.ran()) continue;
    const auto twin = unmatched.extract(record.name);
    if (twin.empty() && record.unplanned) continue;  // It is recorded only while it fails.
    pairs.emplace_back(&record, twin.empty() ? nullptr : twin.mapped());
  }
  const Noise noise(pairs);
  for (const auto& [before, after] : pairs) {
    found.cases.push_back(compare_case(*before, after, noise, rules.threshold_percent / 100));
  }
  for (const Record& record : latest.cases) {
    if (!record.ran() || !unmatched.contains(record.name)) continue;
    found.cases.push_back({record.name,
                           fails_the_run(record.status()) ? Change::now_fails : Change::added,
                           record.status() == Status::pass ? "" : outcome_text(record)});
  }
  std::stable_sort(found.cases.begin(), found.cases.end(), [](const auto& a, const auto& b) {
    return std::pair(a.change, -worst_change(a)) < std::pair(b.change, -worst_change(b));
  });
  return found;
}

}  // namespace solverbench
