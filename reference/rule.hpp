// The verdict on one system and right-hand side. docs/method.md has the rule as a table.
#pragma once

#include "core/description.hpp"
#include "reference/reference.hpp"
#include "reference/residual.hpp"

namespace solverbench {

/// What each column of an answer is held to.
struct Standard {
  const Problem& problem;
  const Reference& reference;
  const Description& solver;
  double limit;                     ///< On the residual ratio.
  std::optional<double> tolerance;  ///< Of an iterative solver, which is held to it instead.
};

/// A pass needs evidence of a correct digit, and an excuse needs a witness.
Verdict apply_rule(const Standard& standard, Index column, const Values& x,
                   const Residual& residual);

/// The relative error of that column of x, and the condition number of its system, where they are
/// known.
void add_accuracy(Verdict& verdict, const Standard& standard, Index column, const Values& x);

/// The excuse for any answer to a singular system, with the place of that system.
Diagnosis singular_diagnosis(const Problem& problem, Index column, const Solution& solution);

}  // namespace solverbench
