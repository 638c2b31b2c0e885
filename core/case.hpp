// One solver on one problem: the unit of a plan.
#pragma once

#include <string>

#include "core/description.hpp"

namespace solverbench {

struct Case {
  ProblemKey problem;
  Family family{};  ///< The solver's, which may be wider than the problem's.
  std::string solver;
  Index entries = 0;  ///< About as many as one matrix stores; known before it is made.
};

/// FAMILY/TYPE/MATRIX/n:N/batch:B/rhs:R[/OPTION:VALUE…]
std::string problem_name(const ProblemKey& key);

/// The same with /SOLVER after the family. Histories are keyed on it, so it never changes.
std::string case_name(const Case& id);

const Description& description_of(const Case& id, const Catalog& catalog);

}  // namespace solverbench
