// From what the user asked for to a list of cases, the same on every machine.
#pragma once

#include <vector>

#include "bench/options.hpp"
#include "core/case.hpp"
#include "files/system_store.hpp"

namespace solverbench {

struct Plan {
  std::vector<Case> cases;             ///< Those of one problem are neighbours.
  std::vector<std::string> bad_files;  ///< Why each file of a folder that was left out is bad.
  std::vector<std::string> files;      ///< All that were read.
  std::vector<std::string> notes;      ///< What the user should know of how they were read.
  SystemStore store;                   ///< Their numbers, to which the cases refer.
};

/// Throws InputError for a bad file that the user named, for flags that contradict each other, and
/// for a plan that is empty or too long.
Plan make_plan(const Selection& selection, const Catalog& catalog);

/// Whether the case is one of a timed suite's large ones, which are skipped without a GPU.
bool is_there_to_load_a_gpu(const Selection& selection, const Case& id);

}  // namespace solverbench
