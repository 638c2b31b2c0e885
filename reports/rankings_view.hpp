#pragma once

#include "reports/view.hpp"

namespace solverbench {

/// The results of a timed run: the answer and the ranking for its one file or shape, or else for
/// its largest problems, and a line for each of the others.
std::string rankings_text(const Report& report, const ViewOptions& options);

}  // namespace solverbench
