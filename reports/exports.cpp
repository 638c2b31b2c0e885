#include "reports/exports.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>

#include "core/text.hpp"
#include "reports/fields.hpp"

namespace solverbench {
namespace {

std::string csv_cell(const Json& value) {
  if (!value.is_string()) return value.is_null() ? "" : json_text(value);
  std::string text = printable(value.get<std::string>());
  // A spreadsheet would run such text as a formula.
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && text.find_first_of("=+-@") == first)
    text.insert(text.begin(), '\'');
  if (text.find_first_of("\",;") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string csv_text(const Report& report) {
  constexpr std::array keys{"name",
                            "problem",
                            "family",
                            "solver",
                            "type",
                            "matrix",
                            "n",
                            "batch",
                            "rhs",
                            "layout",
                            "device",
                            "pivots",
                            "status",
                            "reason",
                            "residual_ratio",
                            "forward_error",
                            "iterations",
                            "floor_ns",
                            "workspace_bytes"};
  std::string text =
      fmt::format("{},{}_ns\n", fmt::join(keys, ","), fmt::join(names(Phase{}), "_ns,"));
  for (const Record& record : report.cases) {
    const Json json = encode(record);
    std::vector<std::string> cells;
    cells.reserve(keys.size() + names(Phase{}).size());
    for (const char* key : keys) cells.push_back(csv_cell(json[key]));
    for (const Phase phase : every<Phase>()) {
      const bool is_timed = record.result.phases.contains(phase);
      cells.push_back(is_timed ? std::to_string(record.result.time_of({phase})) : "");
    }
    text += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return text;
}

std::string xml_text(std::string_view text) {
  // U+FFFE and U+FFFF are valid UTF-8, but XML has no way to write them.
  static const std::regex forbidden("\xEF\xBF(\xBE|\xBF)");
  std::string escaped;
  for (const char c : std::regex_replace(printable(text), forbidden, "?")) {
    const bool is_markup = std::string_view("<>&\"'").find(c) != std::string_view::npos;
    escaped += is_markup ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return escaped;
}

const char* junit_element(Status status) {
  if (status == Status::pass) return nullptr;
  if (status == Status::fail) return "failure";
  return fails_the_run(status) ? "error" : "skipped";
}

std::string junit_text(const Report& report) {
  std::map<std::string, Index> counts;
  std::string cases;
  for (const Record& record : report.cases) {
    const Nanoseconds time = record.result.time_of({Phase::analyze, Phase::factor, Phase::solve});
    cases += fmt::format(R"(<testcase classname="{}.{}" name="{}" time="{:.9f}">)",
                         name_of(record.family), xml_text(record.solver), xml_text(record.name),
                         1e-9 * static_cast<double>(time));
    std::string properties;
    for (const auto& [phase, timing] : record.result.phases) {
      properties += fmt::format(R"(<property name="{}_ns" value="{}"/>)", name_of(phase),
                                record.result.time_of({phase}));
    }
    if (!properties.empty()) cases += "<properties>" + properties + "</properties>";
    if (const char* element = junit_element(record.status())) {
      ++counts[element];
      cases +=
          fmt::format(R"(<{0} message="{1}: {2}">{3}</{0}>)", element, name_of(record.status()),
                      xml_text(record.reason), xml_text(record.reproduce));
    }
    cases += "</testcase>\n";
  }
  if (!report.context.complete) {
    ++counts["error"];
    cases += R"(<testcase classname="solverbench" name="the run is complete">)"
             R"(<error message="the report is incomplete"/></testcase>)"
             "\n";
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      R"(<testsuite name="solverbench" tests="{}" failures="{}" errors="{}" skipped="{}">)"
      "\n{}</testsuite>\n</testsuites>\n",
      report.cases.size() + (report.context.complete ? 0 : 1), counts["failure"], counts["error"],
      counts["skipped"], cases);
}

/// Calls `visit(record, phase, median, least, most)` for each timed phase.
void for_each_timing(const Report& report, const auto& visit) {
  for (const Record& record : report.cases) {
    for (const auto& [phase, timing] : record.result.phases) {
      if (timing.samples_ns.empty()) continue;
      const auto [least, most] =
          std::minmax_element(timing.samples_ns.begin(), timing.samples_ns.end());
      visit(record, std::string(name_of(phase)), record.result.time_of({phase}),
            *least + timing.deferred_ns, *most + timing.deferred_ns);
    }
  }
}

/// For github-action-benchmark's tool `customSmallerIsBetter`.
std::string github_text(const Report& report) {
  Json entries = Json::array();
  for_each_timing(report, [&](const Record& record, const std::string& phase, auto median,
                              auto least, auto most) {
    entries.push_back({{"name", record.name + "/" + phase},
                       {"value", median},
                       {"unit", "ns"},
                       {"range", fmt::format("± {}", (most - least) / 2)}});
  });
  return json_text(entries, 1) + '\n';
}

/// The Bencher Metric Format. Each of Bencher's projects takes only one of its two versions.
template <int version>
std::string bencher_text(const Report& report) {
  // Not the ordered kind, whose lookups take linear time.
  nlohmann::json entries = nlohmann::json::object();
  for_each_timing(report, [&](const Record& record, const std::string& phase, auto median,
                              auto least, auto most) {
    nlohmann::json& measures =
        version == 0 ? entries[record.name] : entries[record.name][0]["measures"];
    measures[phase] = {{"value", median}, {"lower_value", least}, {"upper_value", most}};
  });
  return entries.dump(1) + '\n';
}

}  // namespace

std::string export_text(const Report& report, ExportFormat format) {
  constexpr std::array writers{csv_text, junit_text, github_text, bencher_text<0>, bencher_text<1>};
  return writers.at(static_cast<std::size_t>(format))(report);
}

}  // namespace solverbench
