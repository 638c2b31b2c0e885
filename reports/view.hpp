// A report as a person reads it at the end of a run.
#pragma once

#include <string>

#include "reports/report.hpp"

namespace solverbench {

struct ViewOptions {
  bool colour = false;
  /// Ranks every solver on every shape, and says why each other case did not run.
  bool all = false;
  /// The command that does so.
  std::string command_for_all;
};

std::string view_text(const Report& report, const ViewOptions& options);

}  // namespace solverbench
