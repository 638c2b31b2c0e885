// When elimination needs pivoting, and what becomes of a singular system.
#pragma once

#include "kernels/systems/arguments.hpp"

#ifdef __CUDACC__
#define NOT_UNROLLED _Pragma("unroll 1")
#else
#define NOT_UNROLLED
#endif

namespace solverbench::kernels {

/// Elimination is backward stable while no row loses more than that many times its diagonal entry
/// in one step. Unlike a test of dominance, this also admits positive definite matrices.
inline constexpr int most_growth = 3;

/// A last pivot that is that many times smaller than it just was may be only a rounding error. That
/// error grows with the square of n, so in a long system it is far above the unit roundoff.
inline constexpr int least_cancellation = 16;

template <class Real>
inline constexpr Real unit_roundoff = sizeof(Real) == 4 ? 0x1p-24 : 0x1p-53;
template <class Real>
inline constexpr Real half_the_digits = sizeof(Real) == 4 ? 0x1p-12 : 0x1p-26;

/// Without pivoting, the substitution down can enlarge a rounding error at every row, as it does
/// in a flow against a wall. x is then huge, and a singular matrix does not show. A *probe* finds
/// that: it is the substitution of a right-hand side as large as the diagonal.
template <class Real>
inline constexpr Real largest_probe = 1 / (16 * half_the_digits<Real>);

/// These signs cancel where errors are only passed on, as in Poisson's matrix.
PORTABLE int probe_sign(Index step) { return step % 4 < 2 ? 1 : -1; }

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

/// For a pivot of that size in a row that is scaled to about 1. `recent` is its size a step before.
template <class Real>
PORTABLE bool has_cancelled(Real size, Real recent) {
  return !(size > std::fmin(recent / least_cancellation, half_the_digits<Real>));
}

/// For one of the last pivots of a system whose rows are scaled to about 1. `recent` is the size of
/// its column a step before. If the pivot has cancelled, `weight` gets about the size of that
/// column in the matrix, and a pivot below its rounding error is raised to that.
template <class T, class Real>
PORTABLE int settle_last_pivot(T& pivot, Real recent, Index n, Real& weight) {
  const Real size = magnitude(pivot);
  if (!is_finite(pivot) || size + recent == 0) return SOLVERBENCH_ZERO_PIVOT;
  if (!has_cancelled(size, recent)) return SOLVERBENCH_SOUND;
  // In a matrix such as Poisson's, a column falls as 1/n before it cancels.
  weight = std::fmin(Real{1}, recent * static_cast<Real>(n));
  if (size >= weight * unit_roundoff<Real>) return SOLVERBENCH_SOUND;
  pivot = one<T>() * (weight * unit_roundoff<Real>);
  return SOLVERBENCH_CANCELLED_PIVOT;
}

/// The sum of a row's entries, and that of their sizes.
template <class T>
struct RowSums {
  T entries{};
  RealOf<T> sizes = 0;

  template <class Systems>
  PORTABLE RowSums(const Systems& in, Index system, Index row) {
    const Index at = start_of(system, in.inner, in.matrix) + row * in.matrix.row;
    NOT_UNROLLED
    for (int k = 0; k <= in.lower + in.upper; ++k) {
      const Index column = row + k - in.lower;
      if ((column < 0 || column >= in.n) && (in.options & SOLVERBENCH_WITH_CORNERS) == 0) continue;
      const T entry = entry_of<T>(in, system, k, at);
      entries = entries + entry;
      sizes += magnitude(entry);
    }
  }
};

/// A cancelled pivot adds a null vector to x, whose terms in A·x have the size `null_term`. If
/// their rounding errors alone exceed b, that x solves nothing: b is not in the range of the
/// matrix. One thread calls it, before any x is stored. For a b that is in the range it reads a row
/// or two.
template <class T, class Systems, class Real>
PORTABLE bool has_no_solution(const Systems& in, Index system, Real null_term) {
  if (!(null_term > 0)) return false;
  // A constant null vector gathers the errors of all rows, and on a regular mesh they are alike.
  const RowSums<T> first(in, system, 0);
  const bool is_constant = magnitude(first.entries) <= 2 * unit_roundoff<Real> * first.sizes;
  const Real limit =
      static_cast<Real>(8 + (is_constant ? 2 * in.n : 0)) * unit_roundoff<Real> * null_term;
  const T* const b = static_cast<const T*>(in.b) + start_of(system, in.inner, in.vectors);
  NOT_UNROLLED
  for (Index row = 0; row < in.n; ++row) {
    const Real side = magnitude(b[row * in.vectors.row]);
    if (side != 0 && !(side * unit_scale(RowSums<T>(in, system, row).sizes) < limit)) return false;
  }
  return true;
}

}  // namespace solverbench::kernels
