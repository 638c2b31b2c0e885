#include "bench/run/outputs.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "core/text.hpp"
#include "reports/merge.hpp"

namespace solverbench {

namespace fs = std::filesystem;

void settle_outputs(RunOptions& options) {
  if (std::error_code absent; fs::exists(options.save, absent) && !fs::is_directory(options.save)) {
    throw InputError(fmt::format("--save: {} is not a folder", options.save));
  }
  if (options.resume && options.out.empty()) throw InputError("--resume needs the report's --out");
  if (options.out.empty()) return;
  // Under `auto` every shard has the same flags, so each adds its number to the report's name.
  if (options.shard && options.shard->local_rank && !is_special_file(options.out)) {
    options.out.insert(options.out.size() - fs::path(options.out).extension().string().size(),
                       suffix_of(*options.shard));
  }
  require_writable(options.out);
}

void refuse_to_overwrite_inputs(const RunOptions& options, const Plan& plan) {
  std::set<std::string> inputs(plan.files.begin(), plan.files.end());
  inputs.insert(options.settings.plugins.begin(), options.settings.plugins.end());
  inputs.insert({options.expect, options.baseline});
  if (!options.baseline.empty()) inputs.insert(options.baseline + partial_suffix);
  const auto refuse_input = [&](std::string_view flag, const std::string& output) {
    std::error_code absent;
    if (!fs::exists(output, absent)) return;
    for (const std::string& input : inputs) {
      if (!fs::equivalent(input, output, absent)) continue;
      throw InputError(
          fmt::format("{}: {} is an input of this run, and would be overwritten", flag, output));
    }
  };
  if (!options.out.empty()) {
    for (const char* suffix : {"", partial_suffix, ".lock"})
      refuse_input("--out", options.out + suffix);
    refuse_to_replace_other_file(options.out);
  }
}

ReportWriter open_report(const RunOptions& options) {
  if (!options.out.empty()) return ReportWriter(options.out);
  return ReportWriter::at_default_path(options.shard ? suffix_of(*options.shard) : "");
}

std::optional<Report> read_resumed(const RunOptions& options, const Context& context) {
  if (!options.resume) return std::nullopt;
  std::optional<Report> earlier = read_earlier_attempt(options.out);
  if (!earlier) return std::nullopt;
  const Context& before = earlier->context;
  if (before.plan != context.plan || before.shard != context.shard ||
      before.shards != context.shards) {
    throw InputError(fmt::format("--resume: {} is the report of another plan, that of: {}",
                                 options.out, printable(before.command)));
  }
  if (const auto conflict = conflict_between(before, context)) {
    throw InputError(
        fmt::format("--resume: {} conflicts with this run. {}. Leave --resume out to start again",
                    options.out, printable(*conflict)));
  }
  return earlier;
}

}  // namespace solverbench
