#include <fmt/format.h>

#include "bench/commands/commands.hpp"
#include "reports/report_file.hpp"

namespace solverbench {

ExitStatus export_command(const ExportOptions& options) {
  const Report report = read_report(options.report);
  if (!report.context.complete) fmt::print(stderr, "bench: {} is incomplete\n", options.report);
  fmt::print("{}", export_text(report, options.format));
  return all_well;
}

}  // namespace solverbench
