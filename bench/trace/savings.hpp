// What a program would gain from another routine.
#pragma once

#include "bench/run/run_options.hpp"
#include "bench/trace/recording.hpp"
#include "reports/report.hpp"

namespace solverbench {

/// Times the solvers that could take the program's arrays as they lie, on a system of that kind,
/// and adds their cases to the report. Returns the advice. `folder` is new, and is for its own
/// files.
std::string rank_on(const RecordedKind& kind, double run_s, const RunOptions& options,
                    const Catalog& catalog, const std::filesystem::path& folder, Report& report);

}  // namespace solverbench
