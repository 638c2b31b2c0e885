// Which cases compete with each other, and in what order they finish.
#pragma once

#include <map>
#include <vector>

#include "core/record.hpp"

namespace solverbench {

/// Such as " op=t base=1", for the end of a title.
std::string options_text(const ChosenOptions& options);

/// The problem without its type, such as "trsv lower triangle of chain n=1025 op=t".
std::string title_of(const Record& record);

/// Factor plus solve: some routines factor inside their solve, so neither compares alone.
Nanoseconds ranked_time(const Record& record);

bool is_timed(const Record& record);

/// Sets `solver_failed` in every record of a solver that was wrong in any.
void mark_failed_solvers(std::vector<Record>& cases);

/// Why a timed case is not advised, as a clause that follows "since". On the user's own matrix a
/// pass is evidence enough, though it promises nothing for other values.
std::optional<std::string> why_passed_over(const Record& record);

bool is_advisable(const Record& record);

/// The cases that ran on one problem: the timed ones from the fastest, then the rest.
using Ranking = std::vector<const Record*>;

/// Those that `accept` takes, in the same order.
Ranking only(Ranking ranking, const auto& accept) {
  std::erase_if(ranking, [&](const Record* record) { return !accept(*record); });
  return ranking;
}

/// The fastest of NVIDIA's solvers that is at least as stable as `record`, or null.
const Record* vendor_best(const Ranking& ranking, const Record& record);

/// One matrix and shape, in each of its value types.
using Contest = std::map<ValueType, Ranking>;

/// In the order of the plan, without the cases that were unplanned, skipped or unsupported.
std::vector<Contest> contests_of(const std::vector<Record>& cases);

}  // namespace solverbench
