// Which solver to call, for each way of using one.
#pragma once

#include <string>

#include "reports/ranking.hpp"

namespace solverbench {

enum class Use { one_solve, repeated_solves, new_matrices };
constexpr auto names(Use) { return std::array{"one_solve", "repeated_solves", "new_matrices"}; }

struct Advice {
  const Record* record;
  Index from_count;  ///< From so many uses on, its total time is the least of all.
};

/// Each solver that is the best for some count of uses, in order; empty where nothing was timed.
/// New matrices are not entrusted to a solver that passed without the dominance that it needs.
std::vector<Advice> advice_for(const Ranking& all, Use use);

/// A line for each use, and one that compares the GPU with the CPU.
std::vector<std::string> advice_text(const Ranking& ranking);

}  // namespace solverbench
