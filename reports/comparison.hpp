// What changed between two runs, and whether it is more than noise. docs/ci.md has the method.
#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"

namespace solverbench {

enum class Change {
  stopped_passing,
  now_fails,  ///< It did not pass before, but neither did it fail in this way.
  slower,
  missing,
  too_noisy,
  faster,
  now_passes,
  added,
  same
};
constexpr auto names(Change) {
  return std::array{"stopped_passing", "now_fails",  "slower", "missing", "too_noisy",
                    "faster",          "now_passes", "new",    "same"};
}

struct PhaseChange {
  std::string phase;
  Change change = Change::same;
  Nanoseconds base_ns = 0, new_ns = 0;
  double noise = 0;  ///< The relative change that chance could give among so many cases.

  double relative() const;
};

struct CaseChange {
  std::string name;
  Change change = Change::same;
  std::string reason;
  std::vector<PhaseChange> phases;
};

struct CompareRules {
  double threshold_percent = 5;
  bool allow_missing = false;
};

struct Comparison {
  CompareRules rules;
  /// What differs between the runs themselves, and which of them did not finish.
  std::vector<std::string> warnings;
  std::vector<CaseChange> cases;  ///< The worst first.
  bool new_is_complete = true;

  bool is_alarm(Change change) const;
  bool has_alarm() const;
  Index count(Change change) const;
  /// The cases that ran in both.
  Index compared() const;
};

Comparison compare(const Report& base, const Report& latest, const CompareRules& rules);

/// One line for each thing that makes the times of two runs unlike.
std::vector<std::string> differences(const Context& base, const Context& latest);

}  // namespace solverbench
