// The verdict on an answer that was computed elsewhere, from inputs that may themselves be wrong.
#pragma once

#include "reference/printed_digits.hpp"

namespace solverbench {

struct OutsideAnswer {
  Problem problem;
  /// Where the problem is one triangle of a fuller matrix, the same with all of that matrix.
  std::optional<Problem> whole;
  Values x;  ///< In the problem's type.
  PrintedSystem digits;
  bool type_is_known = false;  ///< Otherwise the problem's type is only a guess at the solver's.
  std::optional<double> tolerance;  ///< Given for an iterative solver.
};

struct Review {
  Verdict verdict;
  std::vector<Note> notes;
};

Review review(const OutsideAnswer& answer);

}  // namespace solverbench
