// The advice on one problem, in words.
#pragma once

#include <string>

#include "reports/ranking.hpp"

namespace solverbench {

/// What the matrix is, what to call for one solve, how long that takes, and against what.
std::vector<std::string> answer_lines(const Ranking& ranking);

/// The uses and layouts for which another solver is better, and whether the GPU repays transfers.
std::string other_uses_text(const Ranking& ranking, bool colour);

/// The solvers that those name. A ranking must show them.
Ranking advised_in(const Ranking& ranking);

}  // namespace solverbench
