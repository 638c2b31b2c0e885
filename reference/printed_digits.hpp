// What printing with few digits can have done to a system and its answer.
#pragma once

#include "reference/reference.hpp"

namespace solverbench {

/// The digits of an array's numbers, as the shortest text that gives each one back shows them.
class PrintedDigits {
 public:
  void add(Complex value);

  /// At least three: the short numbers of a textbook are not rounded to one digit.
  int significant() const { return std::max(significant_, 3); }
  /// Whether the numbers look typed or exact, such as 2, 0.25 and 1.5, and not rounded.
  bool look_exact() const { return significant_ < 3 || all_dyadic_ || significant_ > 15; }
  /// One unit in the last place of `value`, with either fixed decimals or fixed digits.
  double unit_of(Complex value) const;

 private:
  int significant_ = 0, decimals_ = 0;
  bool all_dyadic_ = true;
};

struct PrintedSystem {
  PrintedDigits a, b, x;
};

/// The array that was printed with so few digits that this alone explains the residual, if any.
/// `slack` is the residual, over ‖A‖·‖x‖, that the solver itself may leave.
std::optional<Diagnosis> find_short_array(const Problem& problem, const Values& x,
                                          const PrintedSystem& printed, double slack);

}  // namespace solverbench
