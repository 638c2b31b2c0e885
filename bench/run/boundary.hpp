// The size at which a solver begins to fail.
#pragma once

#include <functional>
#include <vector>

#include "core/case.hpp"

namespace solverbench {

/// A case that ran, with its record.
struct Ran {
  const Case* id;
  Record* record;
};

/// Runs a case that need not be in the plan, untimed.
using CaseRunner = std::function<Record(const Case&)>;

/// Where all of one solver's passes lie below all its failures in one dimension, searches between
/// them. The boundary goes to the failures of its own kind, if both of its sides repeat.
void find_boundary(const std::vector<Ran>& cases, const CaseRunner& run);

}  // namespace solverbench
