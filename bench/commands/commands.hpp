// Each command returns its exit status, or throws InputError.
#pragma once

#include "bench/run/run_options.hpp"
#include "files/save_problem.hpp"
#include "reports/exports.hpp"

namespace solverbench {

enum ExitStatus { all_well = 0, something_wrong = 1, bad_usage = 2 };

enum class OutputFormat { text, json };
constexpr auto names(OutputFormat) { return std::array{"text", "json"}; }

class Filter;
/// A saved report, with only the cases that match.
Report read_filtered(const std::string& path, const Filter& filter);

/// Whether standard output should have colours.
bool has_colour();

ExitStatus run_command(RunOptions options, Catalog catalog, const Invocation& invocation);

struct ShowOptions {
  std::string report, filter;
  bool all = false;
  OutputFormat format = OutputFormat::text;
};
ExitStatus show_command(const ShowOptions& options, const Invocation& invocation);
/// The rankings and the advice.
std::string rankings_json(const Report& report);
/// Prints the view of the report that is saved at `options.report`.
void print_view(const Report& report, const ShowOptions& options, const Invocation& invocation);

struct InspectOptions {
  std::string file;
  OutputFormat format = OutputFormat::text;
};
ExitStatus inspect_command(const InspectOptions& options);

struct GenerateOptions {
  ProblemKey problem;
  std::optional<Family> family;
  ChosenOptions band;
  std::optional<FileForm> form;
  std::optional<Layout> layout;
  std::string folder;
  bool gzip = false;
};
ExitStatus generate_command(const GenerateOptions& options);

struct CheckOptions {
  Selection selection;  ///< Its one matrix or its diagonals, b, and at most one type.
  std::string x_file;
  std::optional<double> tolerance;
  OutputFormat format = OutputFormat::text;
};
ExitStatus check_command(const CheckOptions& options);
struct Sources;
/// Only the record's type, shape, verdict, traits, reason and notes are set.
Record check_answer(const CheckOptions& options, const Sources& sources);
std::string check_json(const Record& checked);

struct TraceOptions {
  std::string out, save;
  std::vector<std::string> program;  ///< With its arguments.
};
ExitStatus trace_command(const TraceOptions& given, const Catalog& catalog,
                         const Invocation& invocation);

ExitStatus solvers_command(const Catalog& catalog);

enum class CompareFormat { text, markdown, json };
constexpr auto names(CompareFormat) { return std::array{"text", "markdown", "json"}; }

struct CompareOptions {
  std::string base, latest, filter;
  CompareRules rules;
  CompareFormat format = CompareFormat::text;
};
ExitStatus compare_command(const CompareOptions& options);
/// Prints the comparison, and returns its status.
ExitStatus print_comparison(const Comparison& comparison, CompareFormat format);

struct HistoryOptions {
  std::string folder, filter;
  CompareRules rules;
  OutputFormat format = OutputFormat::text;
};
ExitStatus history_command(const HistoryOptions& options);
class History;
std::string history_json(const History& history, const CompareRules& rules);

struct MergeOptions {
  std::vector<std::string> parts;
  std::string out;
};
ExitStatus merge_command(const MergeOptions& options);

struct ExportOptions {
  std::string report;
  ExportFormat format = ExportFormat::csv;
};
ExitStatus export_command(const ExportOptions& options);

}  // namespace solverbench
