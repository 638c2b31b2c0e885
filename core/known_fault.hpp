// Failures that are a library's own. docs/findings.md has the evidence for each.
#pragma once

#include <functional>
#include <map>

#include "core/problem.hpp"
#include "core/verdict.hpp"

namespace solverbench {

/// Those of one library from `first` up to, but not including, `end`. With no library, any.
struct Versions {
  using Number = std::pair<int, int>;  ///< Major and minor.
  std::string library;                 ///< As a report's `versions` names it.
  Number first, end;
};

struct KnownFault {
  std::string reason;
  Versions versions;
  std::function<bool(const ProblemKey&, const Traits&)> input;  ///< What brings it on.
  /// Any other failure on such input stays a failure.
  std::function<bool(const ProblemKey&, const Verdict&)> symptom;
};

/// Lists the fault that the input brings on, and excuses a failure that has its symptom.
/// `installed` has the version of each library that was loaded, such as "12.6.3".
void apply_known_faults(const std::vector<KnownFault>& faults,
                        const std::map<std::string, std::string>& installed, const ProblemKey& key,
                        const Traits& traits, Verdict& verdict);

}  // namespace solverbench
