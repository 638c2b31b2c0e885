#include "reports/findings.hpp"

#include <fmt/format.h>

#include <map>

#include "core/text.hpp"

namespace solverbench {

FailureKind kind_of(const Record& failure) {
  const Verdict& verdict = failure.result.verdict;
  const Diagnosis diagnosis = verdict.diagnosis.value_or(Diagnosis{});
  return {failure.family,
          failure.solver,
          verdict.status,
          verdict.symptom,
          verdict.cause(),
          diagnosis.detail,
          diagnosis.array,
          verdict.status == Status::fail ? verdict.facts.message : failure.reason,
          verdict.cause() == Cause::previous_values && verdict.facts.round >= Round::renewed};
}

std::vector<Finding> findings_of(const std::vector<Record>& cases) {
  std::vector<Finding> findings;
  std::map<FailureKind, std::size_t> places;
  for (const Record& record : cases) {
    if (!fails_the_run(record.status())) continue;
    const auto [place, is_new] = places.emplace(kind_of(record), findings.size());
    if (is_new) findings.push_back({&record});
    Finding& finding = findings[place->second];
    finding.cases.push_back(&record);
    if (record.shape.unknowns() < finding.smallest->shape.unknowns()) finding.smallest = &record;
  }
  return findings;
}

std::string boundary_text(const Boundary& boundary) {
  const Index last = boundary.fails_from - 1;
  return fmt::format("passes to {} = {}, fails from {}{}", name_of(boundary.dimension), last,
                     boundary.fails_from, launch_limit_text(last));
}

}  // namespace solverbench
