#include <fmt/format.h>

#include <future>

#include "bench/commands/commands.hpp"
#include "bench/plan/filter.hpp"
#include "reports/comparison_view.hpp"
#include "reports/report_file.hpp"

namespace solverbench {

Report read_filtered(const std::string& path, const Filter& filter) {
  Report report = read_report(path);
  std::erase_if(report.cases, [&](const Record& record) { return !filter.matches(record.name); });
  return report;
}

ExitStatus print_comparison(const Comparison& comparison, CompareFormat format) {
  fmt::print("{}", format == CompareFormat::json       ? comparison_json(comparison)
                   : format == CompareFormat::markdown ? comparison_markdown(comparison)
                                                       : comparison_text(comparison, has_colour()));
  if (comparison.has_alarm()) return something_wrong;
  if (comparison.compared() > 0) return all_well;
  fmt::print(stderr, "bench: no case ran in both reports, so nothing was compared\n");
  return bad_usage;
}

ExitStatus compare_command(const CompareOptions& options) {
  const Filter filter(options.filter);
  // Reading is nearly all the work.
  auto latest = std::async([&] { return read_filtered(options.latest, filter); });
  const Report base = read_filtered(options.base, filter);
  Comparison comparison = compare(base, latest.get(), options.rules);
  for (const std::string& path : {options.base, options.latest}) {
    if (const auto text = newer_partial_text(path)) comparison.warnings.push_back(*text);
  }
  return print_comparison(comparison, options.format);
}

}  // namespace solverbench
