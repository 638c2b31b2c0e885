// When elimination needs pivoting, and how it pivots.
#pragma once

#include "kernels/arithmetic.hpp"

namespace solverbench::kernels {

/// Elimination is backward stable while no row loses more than that many times its diagonal entry
/// in one step. Unlike a test of dominance, this also admits positive definite matrices.
inline constexpr int most_growth = 3;

template <class Real>
inline constexpr Real unit_roundoff = sizeof(Real) == 4 ? 0x1p-24 : 0x1p-53;
template <class Real>
inline constexpr Real half_the_digits = sizeof(Real) == 4 ? 0x1p-12 : 0x1p-26;

/// Without pivoting, forward substitution can enlarge a rounding error at every row, as it does in
/// a flow against a wall. To find that, it is also run on a trial right-hand side as large as the
/// diagonal, whose result must stay below this limit.
template <class Real>
inline constexpr Real largest_trial = 1 / (16 * half_the_digits<Real>);

/// These signs cancel where errors are only passed on, as in Poisson's matrix.
PORTABLE int trial_sign(Index step) { return step % 4 < 2 ? 1 : -1; }

/// Exchanges can carry one row through a whole matrix, as they do for convection and for waves, and
/// it would gather a rounding error at each step. So after that many steps the rows in hand are
/// doubled, and such a row soon wins a pivot.
inline constexpr int promotion_period = 32;

/// Is shown the entries of a row in hand, and gives the factor for that row.
template <class T>
class Promotion {
 public:
  using Real = RealOf<T>;

  /// An entry that this elimination leaves to another.
  PORTABLE void bound(T entry) {
    largest_ = std::fmax(largest_, magnitude(entry));
    norm_ += magnitude(entry);
  }
  PORTABLE void add(T entry) {
    bound(entry);
    sum_ = sum_ + entry;
  }

  /// Rows arrive with a norm below 2, and must not grow far past that. Where their entries add up
  /// to zero, the sum is the last pivot that shows a singular matrix, and doubling would hide that.
  PORTABLE Real factor() const {
    return largest_ < 2 && norm_ - largest_ < 2 && magnitude(sum_) > half_the_digits<Real> ? 2 : 1;
  }

 private:
  Real largest_ = 0, norm_ = 0;
  T sum_{};
};

}  // namespace solverbench::kernels
