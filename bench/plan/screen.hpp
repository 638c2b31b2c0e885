// Which cases cannot run, decided before anything is allocated.
#pragma once

#include <optional>

#include "core/case.hpp"
#include "reports/report.hpp"

namespace solverbench {

/// `skipped` or `unsupported` with its reason, or nothing for a case that should run.
std::optional<Verdict> screen(const Case& id, const Description& solver, const Machine& machine,
                              bool wants_gpu);

/// The part of that which is the same on every machine.
std::optional<std::string> why_unsupported(const Case& id, const Description& solver);

}  // namespace solverbench
