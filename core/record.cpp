#include "core/record.hpp"

#include <algorithm>
#include <numeric>

namespace solverbench {

Nanoseconds Timing::median_ns() const {
  if (samples_ns.empty()) return 0;
  std::vector<Nanoseconds> sorted = samples_ns;
  std::sort(sorted.begin(), sorted.end());
  return std::midpoint(sorted[(sorted.size() - 1) / 2], sorted[sorted.size() / 2]);
}

Nanoseconds Result::time_of(std::initializer_list<Phase> wanted) const {
  Nanoseconds sum = 0;
  for (const Phase phase : wanted) {
    if (const auto found = phases.find(phase); found != phases.end()) {
      sum += found->second.median_ns() + found->second.deferred_ns;
    }
  }
  return sum;
}

std::string Record::solver_label() const {
  return family == problem_family ? solver : std::string(name_of(family)) + '/' + solver;
}

}  // namespace solverbench
