#include "core/known_fault.hpp"

#include <sstream>

namespace solverbench {
namespace {

bool is_installed(const Versions& versions, const std::map<std::string, std::string>& installed) {
  if (versions.library.empty()) return true;
  const auto found = installed.find(versions.library);
  if (found == installed.end()) return false;
  Versions::Number number;
  char dot = 0;
  std::istringstream(found->second) >> number.first >> dot >> number.second;
  return versions.first <= number && number < versions.end;
}

}  // namespace

void apply_known_faults(const std::vector<KnownFault>& faults,
                        const std::map<std::string, std::string>& installed, const ProblemKey& key,
                        const Traits& traits, Verdict& verdict) {
  for (const KnownFault& fault : faults) {
    if (!is_installed(fault.versions, installed) || !fault.input(key, traits)) continue;
    if (fails_the_run(verdict.status) && fault.symptom(key, verdict)) {
      verdict.status = Status::known_fault;
      verdict.listed_fault = fault.reason;
    }
    if (!verdict.listed_fault) verdict.listed_fault = fault.reason;
  }
}

}  // namespace solverbench
