#include <fmt/format.h>

#include <filesystem>

#include "bench/commands/commands.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "reports/merge.hpp"
#include "reports/report_file.hpp"

namespace solverbench {

ExitStatus merge_command(const MergeOptions& options) {
  for (const std::string& part : options.parts) {
    for (const std::string& file : {part, part + partial_suffix}) {
      if (std::error_code absent; std::filesystem::equivalent(file, options.out, absent)) {
        throw InputError(fmt::format("--out: {} is one of the parts", options.out));
      }
    }
  }
  refuse_to_replace_other_file(options.out);
  const WriteLock lock(options.out);
  const Report whole = merge_reports(options.parts);
  write_report(options.out, whole);
  if (!whole.context.complete) {
    fmt::print(
        stderr,
        "bench: the merged report is incomplete: a part did not finish, or a shard is absent\n");
  }
  fmt::print("Report: {}\n", printable(options.out));
  return all_well;
}

}  // namespace solverbench
