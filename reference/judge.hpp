// The verdict on an answer. docs/method.md gives the reasons for each rule.
#pragma once

#include "core/description.hpp"
#include "reference/reference.hpp"

namespace solverbench {

/// The largest residual ratio that passes, for a solver of that family.
double residual_limit(const Problem& problem, Family family);

/// A direct solver's answer with a larger forward error has no correct digit, and never passes.
inline constexpr double most_forward_error = 0.1;

/// A failure comes with its symptom alone: reference/diagnosis.hpp looks for its cause.
/// `tolerance` takes the place of the usual one for an iterative solver.
Verdict judge(const Problem& problem, const Reference& reference, const Description& solver,
              const Values& x, const Outcome& outcome, std::optional<double> tolerance = {});

/// What a pass leaves in doubt.
std::vector<Note> notes_on(const Verdict& verdict, const ProblemKey& key);

}  // namespace solverbench
