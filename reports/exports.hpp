// A report in the formats of other tools.
#pragma once

#include <string>

#include "reports/report.hpp"

namespace solverbench {

enum class ExportFormat { csv, junit, github, bencher, bencher_v1 };
constexpr auto names(ExportFormat) {
  return std::array{"csv", "junit", "github", "bencher", "bencher_v1"};
}

std::string export_text(const Report& report, ExportFormat format);

}  // namespace solverbench
