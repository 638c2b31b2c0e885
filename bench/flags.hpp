// The flags of each command.
#pragma once

#include <CLI/CLI.hpp>

#include "bench/commands/commands.hpp"

namespace solverbench {

void add_flags(CLI::App& app, RunOptions& options);
void add_flags(CLI::App& app, TraceOptions& options);
void add_flags(CLI::App& app, ShowOptions& options);
void add_flags(CLI::App& app, InspectOptions& options);
void add_flags(CLI::App& app, GenerateOptions& options);
void add_flags(CLI::App& app, CheckOptions& options);
void add_flags(CLI::App& app, CompareOptions& options);
void add_flags(CLI::App& app, HistoryOptions& options);
void add_flags(CLI::App& app, MergeOptions& options);
void add_flags(CLI::App& app, ExportOptions& options);

}  // namespace solverbench
