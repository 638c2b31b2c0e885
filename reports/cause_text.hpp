// The words for a verdict's cause.
#pragma once

#include <string>

#include "core/problem.hpp"
#include "core/verdict.hpp"

namespace solverbench {

/// For a verdict that has a diagnosis. It is empty where the symptom says it all.
std::string cause_text(const Verdict& verdict, const ProblemKey& key);

/// What holds for every `outside_contract` verdict with that cause, without the facts of any one.
std::string excuse_text(Cause cause);

// The phrases that symptoms and notes share with causes.

std::string column_text(const Shape& shape, Index column);
std::string scale_text(double factor);
std::string zero_rows_text(const std::string& array, Index row, const Shape& shape);

}  // namespace solverbench
