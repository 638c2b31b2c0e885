#include "bench/run/expected_faults.hpp"

#include <fmt/format.h>

#include "files/text_reader.hpp"

namespace solverbench {

ExpectedFaults::ExpectedFaults(const std::string& path) {
  if (path.empty()) return;
  TextReader text(path);
  for (std::string word(text.word()); !word.empty(); word = text.word()) {
    std::string reason(text.rest_of_line());
    if (word.starts_with('#')) continue;
    reason.erase(0, reason.find_first_not_of(" \t"));
    reason.erase(reason.find_last_not_of(" \t") + 1);
    if (reason.empty()) text.fail("after the expression for the cases, give the fault's reason");
    entries_.push_back({Filter(word, fmt::format("{}:{}", path, text.line())), reason});
  }
}

void ExpectedFaults::apply(const std::string& name, Verdict& verdict) const {
  for (const Entry& entry : entries_) {
    if (!entry.cases.matches(name)) continue;
    verdict.listed_fault = entry.reason;
    if (fails_the_run(verdict.status)) verdict.status = Status::known_fault;
    return;
  }
}

}  // namespace solverbench
