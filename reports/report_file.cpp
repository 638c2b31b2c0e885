#include "reports/report_file.hpp"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "core/errors.hpp"
#include "reports/fields.hpp"
#include "reports/migration.hpp"
#include "reports/ranking.hpp"

namespace solverbench {
namespace {

namespace fs = std::filesystem;

Json google_benchmark_row(const Record& record, std::size_t index) {
  const Nanoseconds time = record.result.time_of({Phase::analyze, Phase::factor, Phase::solve});
  Json row{{"name", record.name},
           {"family_index", index},
           {"per_family_instance_index", 0},
           {"run_name", record.name},
           {"run_type", "iteration"},
           {"repetitions", 1},
           {"repetition_index", 0},
           {"threads", 1},
           {"iterations", record.result.phases.at(Phase::solve).samples_ns.size()},
           {"real_time", time},
           {"cpu_time", time},
           {"time_unit", "ns"}};
  for (const auto& [phase, timing] : record.result.phases) {
    row[fmt::format("{}_ns", name_of(phase))] = record.result.time_of({phase});
  }
  return row;
}

std::string array_text(const std::vector<std::string>& items) {
  return items.empty() ? "[]" : fmt::format("[\n{}\n]", fmt::join(items, ",\n"));
}

/// Copying or printing JSON recurses on the stack.
void refuse_deep_nesting(int depth) {
  constexpr int deepest = 64;
  if (depth > deepest) throw std::runtime_error("it is nested too deeply");
}

Context context_of(const Parsed& report) {
  if (!report.is_object() || !report.contains("schema_version")) {
    throw std::runtime_error("it has no schema_version, so solverbench did not write it");
  }
  if (report["schema_version"] != schema_version) {
    throw std::runtime_error(fmt::format(
        "its schema_version is {}, and this solverbench reads {}; a newer one may read it",
        json_text(report["schema_version"]), schema_version));
  }
  Context context;
  decode_field(report, "context", context);
  return context;
}

Record record_of(Parsed stored) {
  migrate_case(stored);
  return decode<Record>(stored);
}

/// Each case is decoded as it is parsed, and the rows that repeat it are dropped, so that a large
/// report is never held as JSON.
Report parse_whole(std::istream& file) {
  using Event = Parsed::parse_event_t;
  std::vector<Record> cases;
  std::string section;
  std::exception_ptr error;  // It waits, since a newer schema is the better thing to report.
  const Parsed json = Parsed::parse(file, [&](int depth, Event event, Parsed& parsed) {
    refuse_deep_nesting(depth);
    if (depth == 1 && event == Event::key) section = parsed.get<std::string>();
    if (section == "benchmarks" && depth == 1 && event == Event::key) return false;
    if (section != "cases" || depth != 2 || event != Event::object_end) return true;
    try {
      if (!error) cases.push_back(record_of(std::move(parsed)));
    } catch (const std::exception& cause) {
      error = std::make_exception_ptr(
          std::runtime_error(fmt::format("case {}: {}", cases.size(), cause.what())));
    }
    return false;
  });
  Report report{context_of(json)};
  decode_field(json, "cases", report.cases);
  if (error) std::rethrow_exception(error);
  report.cases = std::move(cases);
  mark_failed_solvers(report.cases);
  return report;
}

Parsed parse_line(const std::string& line) {
  return Parsed::parse(line, [](int depth, Parsed::parse_event_t, Parsed&) {
    refuse_deep_nesting(depth);
    return true;
  });
}

Report parse_partial(std::istream& file) {
  std::string line;
  std::getline(file, line);
  Report report{context_of(parse_line(line))};
  // A last line with no end was being written when the run died.
  while (std::getline(file, line) && !file.eof()) {
    report.cases.push_back(record_of(parse_line(line)));
  }
  mark_failed_solvers(report.cases);
  return report;
}

bool holds_complete_report(const std::string& path) {
  try {
    return fs::is_regular_file(path) && read_report(path).context.complete;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Report read_report(const std::string& path) {
  std::error_code absent;
  if (!fs::exists(path, absent) && fs::exists(path + partial_suffix, absent)) {
    return read_report(path + partial_suffix);
  }
  std::ifstream file(path);
  if (!file) throw InputError(fmt::format("{}: {}", path, std::strerror(errno)));
  try {
    return path.ends_with(partial_suffix) ? parse_partial(file) : parse_whole(file);
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: not a readable report: {}", path, error.what()));
  }
}

void refuse_to_replace_other_file(const std::string& path) {
  if (std::error_code absent; !fs::is_regular_file(path, absent) || fs::is_empty(path)) return;
  try {
    read_report(path);
  } catch (const InputError&) {
    throw InputError(fmt::format(
        "--out: {} exists and is not a report, so it is not overwritten; choose another name",
        path));
  }
}

void write_report(const std::string& path, const Report& report) {
  // One case a line: small, and good for grep and diff.
  std::vector<std::string> rows;
  std::vector<std::string> cases;
  for (const Record& record : report.cases) {
    if (record.status() == Status::pass && record.result.phases.contains(Phase::solve)) {
      rows.push_back(json_text(google_benchmark_row(record, rows.size())));
    }
    cases.push_back(json_text(encode(record)));
  }
  replace_file(path, fmt::format("{{\n\"schema_version\": {},\n\"context\": {},\n"
                                 "\"benchmarks\": {},\n\"cases\": {}\n}}\n",
                                 schema_version, json_text(encode(report.context), 2),
                                 array_text(rows), array_text(cases)));
}

std::optional<Report> read_earlier_attempt(const std::string& path) {
  for (const std::string& file : {path + partial_suffix, path}) {
    if (std::error_code absent; fs::exists(file, absent)) return read_report(file);
  }
  return std::nullopt;
}

std::optional<std::string> newer_partial_text(const std::string& path) {
  const std::string partial = path + partial_suffix;
  std::error_code absent;
  if (!fs::exists(path, absent) || !fs::exists(partial, absent) ||
      fs::last_write_time(partial) < fs::last_write_time(path)) {
    return std::nullopt;
  }
  return fmt::format("{} is newer than {}: a later run is still going, or did not finish", partial,
                     path);
}

ReportWriter ReportWriter::at_default_path(const std::string& suffix) {
  std::error_code error;
  fs::create_directories("results", error);
  if (error) throw InputError("results: cannot create: " + error.message() + "; give --out");
  const std::string stem = fmt::format("results/{:%Y%m%d-%H%M%S}", fmt::gmtime(std::time(nullptr)));
  for (int number = 1;; ++number) {
    const std::string path =
        fmt::format("{}{}{}.json", stem, number == 1 ? "" : fmt::format("_{}", number), suffix);
    try {
      ReportWriter writer(path);
      if (!fs::exists(path) && !fs::exists(path + partial_suffix)) return writer;
    } catch (const BeingWritten&) {
      continue;  // Another run began in the same second.
    }
  }
}

std::optional<std::string> ReportWriter::set_partial_aside() const {
  if (!fs::exists(path_ + partial_suffix)) return std::nullopt;
  for (int number = 1;; ++number) {
    std::string name = fmt::format("{}.{}{}", path_, number, partial_suffix);
    if (fs::exists(name)) continue;
    fs::rename(path_ + partial_suffix, name);
    return name;
  }
}

void ReportWriter::begin(const Report& so_far) {
  if (is_special_file(path_)) return;
  std::string text =
      json_text({{"schema_version", schema_version}, {"context", encode(so_far.context)}});
  for (const Record& record : so_far.cases) {
    if (record.status() != Status::skipped) text += '\n' + json_text(encode(record));
  }
  replace_file(path_ + partial_suffix, text + '\n');
  partial_.emplace(path_ + partial_suffix);
}

void ReportWriter::append(const Record& record) {
  if (partial_) partial_->append(json_text(encode(record)) + '\n');
}

std::string ReportWriter::finish(const Report& report) {
  if (!report.context.complete && holds_complete_report(path_)) return path_ + partial_suffix;
  write_report(path_, report);
  if (partial_) fs::remove(path_ + partial_suffix);
  partial_.reset();
  return path_;
}

}  // namespace solverbench
