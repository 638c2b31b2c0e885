// Where a run writes, settled before any case runs. Each function throws InputError.
#pragma once

#include "bench/plan/plan.hpp"
#include "bench/run/run_options.hpp"
#include "reports/report_file.hpp"

namespace solverbench {

/// Gives --out its shard's number where it needs one, and checks that it and --save can be written.
void settle_outputs(RunOptions& options);

void refuse_to_overwrite_inputs(const RunOptions& options, const Plan& plan);

ReportWriter open_report(const RunOptions& options);

/// The run that --resume goes on with, if it left anything. It must have been the same plan on the
/// same machine, with the same build and inputs.
std::optional<Report> read_resumed(const RunOptions& options, const Context& context);

}  // namespace solverbench
