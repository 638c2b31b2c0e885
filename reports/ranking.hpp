// Which cases compete with each other, and in what order they finish.
#pragma once

#include <map>
#include <vector>

#include "core/record.hpp"

namespace solverbench {

/// The problem without its type, such as "trsv lower triangle of chain n=1025 op=t".
std::string title_of(const Record& record);

/// Factor plus solve: some routines factor inside their solve, so neither compares alone.
Nanoseconds ranked_time(const Record& record);

bool is_timed(const Record& record);

/// The cases that ran on one problem: the timed ones from the fastest, then the rest.
using Ranking = std::vector<const Record*>;

/// The fastest timed case that `accept` takes, or null.
const Record* fastest(const Ranking& ranking, const auto& accept) {
  for (const Record* record : ranking) {
    if (is_timed(*record) && accept(*record)) return record;
  }
  return nullptr;
}

/// One matrix and shape, in each of its value types.
using Contest = std::map<ValueType, Ranking>;

/// In the order of the plan, without the cases that were skipped or unsupported.
std::vector<Contest> contests_of(const std::vector<Record>& cases);

}  // namespace solverbench
