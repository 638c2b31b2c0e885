// A plan on its way to a report.
#pragma once

#include "bench/process/supervisor.hpp"
#include "bench/run/expected_faults.hpp"
#include "bench/run/run_options.hpp"
#include "reports/report_file.hpp"

namespace solverbench {

/// Each call that runs a case throws Interrupted once a signal has arrived.
class Runner {
 public:
  /// `plan` is this process's share. `earlier` is a report of the same plan, to be resumed.
  Runner(const RunOptions& options, const Catalog& catalog, std::vector<Case> plan,
         Supervisor& supervisor, const ExpectedFaults& expected, Context context,
         const std::optional<Report>& earlier);

  Report& report() { return report_; }
  /// The case of each record: the plan, and then those that `try_hard_cases` has added.
  const std::vector<Case>& cases() const { return plan_; }

  /// Runs what the report lacks, and saves each record as it comes.
  void run_cases(ReportWriter& writer);
  /// Runs the whole plan, and neither saves nor prints anything.
  void run_quietly();
  /// Tries each plug-in that has been timed on hard matrices of the same shape. Its first failure
  /// joins the report.
  void try_hard_cases();
  /// Repeats each finding, searches for boundaries, and probes for cautions. No status changes.
  void investigate();
  /// Measures each case that looks slower again, in a fresh worker, and keeps the faster result.
  void remeasure_suspects(const Report& base);

 private:
  Record unfinished_record(const Case& id) const;
  /// The solver's own result, and then the record, with controls, known faults and words.
  Result solve(Supervisor& supervisor, const Case& id, bool timed,
               const std::optional<TimeBudget>& budget = {});
  Record run(Supervisor& supervisor, const Case& id, bool timed,
             const std::optional<TimeBudget>& budget = {});
  void repeat_findings();

  const RunOptions& options_;
  const Catalog& catalog_;
  std::vector<Case> plan_;
  Supervisor& supervisor_;
  const ExpectedFaults& expected_;
  Report report_;
};

}  // namespace solverbench
