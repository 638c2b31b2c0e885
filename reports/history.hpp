// The runs at which a case's time stepped up or down, or its verdict changed.
#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"

namespace solverbench {

struct Step {
  std::string run, name;
  std::string what;  ///< A phase, or "status".
  std::string before, after;
  double percent = 0;
  bool confirmed = true;  ///< False at the newest run, since a later one may show it was a spike.
  std::string file;       ///< Of the run's report.
};

/// Takes the runs one at a time, in any order, and keeps little of each.
class History {
 public:
  /// `file` also names a run that has neither a label nor a commit.
  void add(const Report& report, const std::string& file);

  Index runs() const { return std::ssize(runs_); }
  /// Runs that are incomplete, or whose machine or settings differ from those before them.
  std::vector<std::string> warnings() const;
  std::vector<Step> steps(double threshold_percent) const;

 private:
  struct Run {
    std::string name, file;
    Context context;
  };
  struct Point {
    std::size_t run;
    Status status;
    std::array<Nanoseconds, 5> medians{};  ///< By phase; 0 where it was not timed.
  };

  /// Whether one run came before another.
  bool is_before(std::size_t first, std::size_t second) const;

  std::vector<Run> runs_;
  std::map<std::string, std::vector<Point>> cases_;
};

}  // namespace solverbench
