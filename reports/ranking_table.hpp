// The ranking of one contest, and its line in a list of contests.
#pragma once

#include <set>

#include "reports/steps.hpp"
#include "reports/table.hpp"

namespace solverbench {

/// What the tables have used that needs explaining.
enum class Sign {
  limit,
  dominance,
  no_promise,
  failed_elsewhere,
  one_core,
  repeated,
  transposed,
  iterative,
  rounded,
  variants,
  triangle
};
using Legend = std::set<Sign>;

std::vector<std::string> legend_lines(const Legend& legend);

/// The type that orders a contest's solvers.
const Ranking& lead_of(const Contest& contest);

/// With a heading. Unless `all`, the variants of a routine fold into their best.
std::vector<Row> ranking_rows(const Contest& contest, bool all, Legend& legend);

/// With a heading, and a row for each contest.
std::vector<Row> summary_rows(const std::vector<const Contest*>& contests, Legend& legend);

/// For the steps of one grid.
std::vector<Row> step_rows(const std::vector<GridStep>& steps, Legend& legend);

}  // namespace solverbench
