// The verdict on a whole answer: the worst of its columns', given what the solver reported.
#pragma once

#include "core/description.hpp"
#include "reference/reference.hpp"

namespace solverbench {

/// The largest residual ratio that passes, for a solver of that family.
double residual_limit(const Problem& problem, Family family);

/// A failure comes with its symptom alone: reference/diagnosis.hpp looks for its cause.
/// `tolerance` takes the place of the usual one for an iterative solver.
Verdict judge(const Problem& problem, const Reference& reference, const Description& solver,
              const Values& x, const Outcome& outcome, std::optional<double> tolerance = {});

/// The largest ‖b − A·x‖₂ / ‖b‖₂ among the columns of a finite x.
double largest_relative_residual(const Problem& problem, const Values& x);

/// What a pass leaves in doubt.
std::vector<Note> notes_on(const Verdict& verdict, const ProblemKey& key);

}  // namespace solverbench
