// Reports on disk: REPORT.json, and REPORT.json.partial while a run lasts.
#pragma once

#include <optional>
#include <string>

#include "reports/output_file.hpp"
#include "reports/report.hpp"
#include "reports/write_lock.hpp"

namespace solverbench {

inline constexpr const char* partial_suffix = ".partial";

/// Reads a report, or the partial file of a run that never finished. Throws InputError.
Report read_report(const std::string& path);

/// What a run with that path left, if anything. A partial file is newer than a report beside it.
std::optional<Report> read_earlier_attempt(const std::string& path);

/// A sentence that says so, if a later run has left a partial file beside the report.
std::optional<std::string> newer_partial_text(const std::string& path);

/// Throws InputError if the file at that path holds something other than a report.
void refuse_to_replace_other_file(const std::string& path);

void write_report(const std::string& path, const Report& report);

/// Keeps each record as it comes, so that even SIGKILL loses no finished case.
class ReportWriter {
 public:
  /// Throws BeingWritten if another process is writing that report.
  explicit ReportWriter(std::string path) : path_(std::move(path)), lock_(path_) {}

  /// At results/DATE-TIME, the suffix and .json, or the like if that is in use.
  static ReportWriter at_default_path(const std::string& suffix);

  const std::string& path() const { return path_; }

  /// Gives the partial file of an earlier run, if there is one, a new name, and returns that.
  std::optional<std::string> set_partial_aside() const;

  void begin(const Report& so_far);
  void append(const Record& record);
  /// Writes the report and removes the partial file. But an incomplete report never replaces a
  /// complete one, and stays a partial file. Returns the file that holds the run.
  std::string finish(const Report& report);

 private:
  std::string path_;
  WriteLock lock_;
  std::optional<OutputFile> partial_;
};

}  // namespace solverbench
