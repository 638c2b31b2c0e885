// What printing with few digits, or saving in single precision, can have done to a system and its
// answer.
#pragma once

#include "core/problem.hpp"
#include "core/verdict.hpp"

namespace solverbench {

/// The digits of an array's numbers, as the shortest text that gives each one back shows them.
class PrintedDigits {
 public:
  void add(Complex value);

  /// At least three, unless they have many decimals: the short numbers of a textbook are not
  /// rounded to one digit.
  int significant() const {
    return has_fixed_decimals() ? significant_ : std::max(significant_, 3);
  }
  /// Whether the numbers look typed or exact, such as 2, 0.25 and 1.5, and not rounded.
  bool look_exact() const { return significant_ < 3 || all_dyadic_ || significant_ > 15; }
  /// One unit in the last place of `value`, with either fixed decimals or fixed digits.
  double unit_of(Complex value) const;

 private:
  /// Whole numbers say nothing of how many decimals were printed.
  bool has_fixed_decimals() const {
    return significant_ < 17 && decimals_ > (significant_ >= 3 ? 0 : 3);
  }

  int significant_ = 0, decimals_ = 0;
  bool all_dyadic_ = true;
};

PrintedDigits digits_of(const Values& values);

/// None for an array that was not printed, or was printed in full.
struct PrintedSystem {
  std::optional<PrintedDigits> a, b, x;
};

/// How an array may have been rounded on its way from the solver: by printing, by being saved in
/// single precision, or not at all.
struct Rounding {
  std::optional<PrintedDigits> printed;
  bool is_single = false;

  explicit operator bool() const { return printed || is_single; }
  /// The most that it can have changed `value`, and the same for any value over its size.
  double unit_of(Complex value) const;
  double relative() const;
};

struct RoundedSystem {
  RoundedSystem(const Problem& problem, const PrintedSystem& printed);

  Rounding a, b, x;
};

/// The array whose rounding alone explains the residual, if there is one. `slack` is the residual,
/// over ‖A‖·‖x‖, that the solver itself may leave.
std::optional<Diagnosis> find_short_array(const Problem& problem, const Values& x,
                                          const RoundedSystem& rounded, double slack);

}  // namespace solverbench
