// Whether an answer bears the marks of elimination without row exchanges.
#pragma once

#include "core/verdict.hpp"
#include "reference/suspect.hpp"

namespace solverbench {

/// The zero or tiny pivot that explains where x is wrong, and by how much, if there is one.
/// `tolerance` is the error that a row may have in any case, and `u` the solver's unit roundoff.
std::optional<Diagnosis> find_bad_pivot(const Suspect& suspect, double tolerance, double u);

}  // namespace solverbench
