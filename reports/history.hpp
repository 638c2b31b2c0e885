// How the time and the verdict of each case changed over many runs. docs/ci.md has the method.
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

/// A change of time that built up over many runs.
struct Drift {
  std::string name, what;
  std::string first_run, last_run;
  double percent = 0;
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
  /// The largest slowdown first.
  std::vector<Drift> drifts(double threshold_percent) const;

 private:
  struct Run {
    std::string name, file;
    Context context;
  };
  struct Point {
    Status status;
    std::array<Nanoseconds, names(Phase{}).size()>
        medians{};  ///< By phase; 0 where it was not timed.
  };
  using Points = std::map<std::size_t, Point>;  ///< By run.
  struct Series {
    std::vector<std::size_t> runs;
    std::vector<double> times;
  };

  /// The runs, from the oldest.
  std::vector<std::size_t> order() const;
  /// The runs in which a phase was timed, in the given order.
  static Series series_of(const Points& points, Phase phase, const std::vector<std::size_t>& order);

  std::vector<Run> runs_;
  std::map<std::string, Points> cases_;
};

}  // namespace solverbench
