// One process's share of a plan.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/case.hpp"
#include "core/description.hpp"
#include "reports/report.hpp"

namespace solverbench {

/// A task of a Slurm array.
struct ArrayTask {
  Index id = 0, count = 1;
  TaskNumbering numbering;
  bool has_gaps = false;  ///< As in --array=1,4,6.
};

struct Shard {
  Index number = 0, count = 1;
  /// Set by `auto`: the place of this process among those on its node.
  std::optional<int> local_rank;
  /// Set by `auto`. Until `place_in_array`, the number and the count are those within the task.
  std::optional<ArrayTask> task;
};

/// `I/N`, or `auto` for what Slurm or mpirun put in the environment. Throws InputError.
Shard parse_shard(std::string_view flag, std::string_view text);

/// The shard among those of the whole array. An array that resubmits some tasks of an earlier one
/// takes its size and numbering from that one's reports beside `out`. Throws InputError.
Shard place_in_array(Shard shard, const std::string& out, bool resume);

/// ".3-of-8", which goes before the extension of a report.
std::string suffix_of(const Shard& shard);

/// Whole problems, in the plan's order, with about the same expected cost in each shard.
std::vector<Case> share_of(const std::vector<Case>& plan, const Catalog& catalog,
                           const Shard& shard);

}  // namespace solverbench
