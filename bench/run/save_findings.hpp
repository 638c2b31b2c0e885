#pragma once

#include <string>
#include <vector>

#include "core/case.hpp"

namespace solverbench {

/// Writes the smallest system of the first finding into the folder, and those of later findings
/// into 2/, 3/ and so on below it. It passes over a folder that has other files of the same names.
/// `records` are those of `plan`.
void save_findings(const std::vector<Case>& plan, const std::vector<Record>& records,
                   const std::string& folder);

}  // namespace solverbench
