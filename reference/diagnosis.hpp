// Why an answer is wrong. A cause is given only where it fits the numbers.
#pragma once

#include "core/description.hpp"
#include "reference/reference.hpp"

namespace solverbench {

/// Gives a wrong answer its cause. Where the solver promised nothing for want of dominance, it adds
/// the pivot that is to blame. `tolerance` is the relative residual that a right answer may have,
/// and by default that of the type.
void diagnose(Verdict& verdict, const Problem& problem, const Reference& reference,
              const Description& solver, const Values& x, std::optional<double> tolerance = {});

/// The system that x solves in place of the problem's, if it is one that people mistake for it.
std::optional<Diagnosis> find_look_alike(const Problem& problem, const Values& x, double tolerance);

/// The real factor, far from 1, by which `x` is a multiple of `solution`, if there is one.
std::optional<double> factor_between(const std::vector<Complex>& x,
                                     const std::vector<Complex>& solution);

}  // namespace solverbench
