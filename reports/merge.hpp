#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"

namespace solverbench {

/// Why the cases of two runs may not stand in one report, as a sentence: the machine, the build, an
/// input or the plan differs.
std::optional<std::string> conflict_between(const Context& first, const Context& other);

/// Reads the parts of a run and joins them. The whole is complete only if each part is, and no
/// shard is absent. Throws InputError for parts that conflict.
Report merge_reports(const std::vector<std::string>& paths);

}  // namespace solverbench
