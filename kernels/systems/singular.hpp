// How a method that pivots recognises a singular system, and whether that has a solution.
#pragma once

#include "kernels/systems/zero_sums.hpp"

namespace solverbench::kernels {

/// A last pivot that is that many times smaller than it just was may be only a rounding error. That
/// error grows with the square of n, so in a long system it is far above the unit roundoff.
inline constexpr int least_cancellation = 16;

/// For a pivot of that size in a row that is scaled to about 1. `recent` is its size a step before.
template <class Real>
PORTABLE bool has_cancelled(Real size, Real recent) {
  return !(size > std::fmin(recent / least_cancellation, half_the_digits<Real>));
}

/// Both are zero for a pivot that has not cancelled.
template <class Real>
struct Cancellation {
  Real column = 0;  ///< About the size of the pivot's column in the matrix.
  Real pivot = 0;
};

/// For one of the last pivots of a system whose rows are scaled to about 1. `recent` is the size of
/// its column a step before. A pivot that has cancelled to below its rounding error is raised to
/// that.
template <class T, class Real>
PORTABLE int settle_last_pivot(T& pivot, Real recent, Index n, Cancellation<Real>& found) {
  const Real size = magnitude(pivot);
  if (!is_finite(pivot) || size + recent == 0) return SOLVERBENCH_ZERO_PIVOT;
  if (!has_cancelled(size, recent)) return SOLVERBENCH_SOUND;
  // In a matrix such as Poisson's, a column falls as 1/n before it cancels.
  found.column = std::fmin(Real{1}, recent * static_cast<Real>(n));
  found.pivot = std::fmax(size, found.column * unit_roundoff<Real>);
  if (found.pivot == size) return SOLVERBENCH_SOUND;
  pivot = one<T>() * found.pivot;
  return SOLVERBENCH_CANCELLED_PIVOT;
}

/// The unknowns of the last pivots, which are found before any x is stored. In a singular system
/// they are the multiple of a null vector that x contains.
template <class Real>
struct LastUnknowns {
  Real size = 0;
  Real terms = 0;     ///< In A·x, of those whose pivots cancelled.
  Real leftover = 0;  ///< What elimination left of b in the rows of those pivots.

  PORTABLE void add(Real unknown, const Cancellation<Real>& cancellation = {}) {
    size = std::fmax(size, unknown);
    terms += cancellation.column * unknown;
    leftover += cancellation.pivot * unknown;
  }
  /// In A·x. Unless the matrix has zero sums, a b with an entry of that size has a solution.
  PORTABLE Real rounding_error() const { return 8 * unit_roundoff<Real> * terms; }
};

/// With convection, regular coefficients can make an elimination row by row keep its sums at
/// exactly zero. The rounding errors of b then grow without bound. So those methods change each
/// diagonal entry of such a matrix by a rounding error.
template <class T>
PORTABLE T perturbed(T diagonal, Index row, int lower, ZeroSums ends) {
  using Real = RealOf<T>;
  if (ends.only_columns()) return diagonal * (1 + 4 * unit_roundoff<Real>);
  // With zero row sums the errors grow on the way down, and with one subdiagonal pivoting stops
  // that.
  if (!ends.only_rows() || lower < 2) return diagonal;
  // The signs look random, since a bias would hide that b is inconsistent. In single precision a
  // larger step would too.
  constexpr Real step = (sizeof(Real) == 4 ? 2 : 8) * unit_roundoff<Real>;
  const auto bits = static_cast<std::uint32_t>(row);
  return diagonal * ((bits * bits * 0x9e3779b9U) >> 31 != 0 ? 1 - step : 1 + step);
}

template <class T>
class RightHandSide {
 public:
  using Real = RealOf<T>;

  template <class Systems>
  PORTABLE RightHandSide(const Systems& in, Index system)
      : b_(static_cast<const T*>(in.b) + start_of(system, in.inner, in.vectors)),
        n_(in.n),
        stride_(in.vectors.row) {}

  PORTABLE bool adds_up_to_zero() const {
    Sum<T> sum;
    UNROLLED_BY_FOUR
    for (Index row = 0; row < n_; ++row) sum.add(b_[row * stride_]);
    return sum.is_zero(tolerance());
  }

  /// Whether, in scaled rows, the size of one entry reaches `each`, or that of all reaches `all`.
  /// Where that is so, it mostly reads a row or two.
  template <class Matrix>
  PORTABLE bool reaches(const Matrix& matrix, Real each, Real all) const {
    Real sum = 0;
    NOT_UNROLLED
    for (Index row = 0; row < n_; ++row) {
      Real side = magnitude(b_[row * stride_]);
      if (side != 0) side *= unit_scale(matrix.size_of_row(row));
      sum += side;
      if (!(side < each && sum < all)) return true;
    }
    return false;
  }

  /// The part of a consistent b that rounding can put outside the range of the matrix. For a smooth
  /// b, x is n² times as large, and so are the errors in A·x.
  PORTABLE Real tolerance() const {
    const auto n = static_cast<Real>(n_);
    return std::fmin(half_the_digits<Real> + n * n * (unit_roundoff<Real> / 32), Real{1} / 128);
  }

 private:
  const T* b_;
  Index n_, stride_;
};

/// The least that the entries of a consistent b add up to, by size, if it gives these unknowns.
template <class T, class Real>
PORTABLE Real least_consistent(const RightHandSide<T>& b, Real n, const LastUnknowns<Real>& x) {
  // Diffusion makes x up to about n times as large as that sum, and chance may add to it.
  const Real least = x.terms > 0 ? x.leftover / b.tolerance() : x.size / (64 * n);
  // A mean entry below a rounding error of x would leave no trace in A·x.
  return std::fmax(least, n * unit_roundoff<Real> * x.size);
}

/// Whether the matrix is singular, and b is not in its range. That takes two signs: the rounding
/// errors of the null vector in A·x exceed every entry of b, and a consistent b could not have
/// added so much of that vector. `ends` is the matrix's `zero_sums_at_ends`. One thread calls it,
/// before any x is stored.
template <class Matrix, class T, class Real>
PORTABLE bool has_no_solution(const Matrix& matrix, ZeroSums ends, const RightHandSide<T>& b,
                              const LastUnknowns<Real>& x) {
  const bool has_small_pivot = x.terms > 0;
  if (!has_small_pivot && !ends.any()) return false;
  const auto n = static_cast<Real>(matrix.n());
  // A constant null vector gathers the errors of all rows, and on a regular mesh they are alike.
  const Real error = ends.rows ? unit_roundoff<Real> * ((8 + 2 * n) * x.size) : x.rounding_error();
  if (!ends.only_columns() && b.reaches(matrix, error, least_consistent(b, n, x))) return false;
  if (ends.columns && b.adds_up_to_zero()) return false;
  return (has_small_pivot && !ends.only_columns()) || matrix.has_zero_sums_throughout(ends);
}

/// For a caller that has not looked at the matrix's ends.
template <class T, class Systems, class Real>
PORTABLE bool has_no_solution(const Systems& in, Index system, LastUnknowns<Real> x) {
  const auto matrix = matrix_of<T>(in, system);
  return has_no_solution(matrix, matrix.zero_sums_at_ends(), RightHandSide<T>(in, system), x);
}

}  // namespace solverbench::kernels
