#include "reference/pivot_growth.hpp"

#include <functional>

namespace solverbench {
namespace {

/// L and U of a band, by elimination in the natural order.
class UnpivotedLu {
 public:
  UnpivotedLu(const Suspect& suspect, Index width)
      : n_(std::ssize(suspect.b)), width_(width), band_((2 * width + 1) * n_) {
    for (const Term& term : suspect.terms) at(term.row, term.column) = term.value;
    const std::vector<double> norms = suspect.row_norms();
    for (Index k = 0; k < n_ && !zero_pivot; ++k) {
      if (at(k, k) == 0.0) zero_pivot = k;
      for (Index row = k + 1; row <= last(k) && !zero_pivot; ++row) {
        const Complex multiple = at(row, k) /= at(k, k);
        for (Index j = k + 1; j <= last(k); ++j) {
          const double size = magnitude(at(row, j) -= multiple * at(k, j));
          if (size <= growth * norms[row]) continue;
          growth = size / norms[row];
          worst_pivot = k;
        }
      }
    }
  }

  /// |L|·|U|·|x|. Times u, it bounds the residual of each row.
  std::vector<double> error_bounds(const std::vector<Complex>& x) {
    std::vector<double> bounds(n_);
    for (Index k = n_ - 1; k >= 0; --k) {
      for (Index j = k; j <= last(k); ++j) bounds[k] += magnitude(at(k, j)) * magnitude(x[j]);
      for (Index row = k + 1; row <= last(k); ++row)
        bounds[row] += magnitude(at(row, k)) * bounds[k];
    }
    return bounds;
  }

  std::optional<Index> zero_pivot;
  double growth = 1;  ///< The most that an entry has grown beside its row.
  Index worst_pivot = 0;

 private:
  Complex& at(Index row, Index column) { return band_[row * 2 * width_ + width_ + column]; }
  Index last(Index k) const { return std::min(n_ - 1, k + width_); }

  Index n_, width_;
  std::vector<Complex> band_;
};

}  // namespace

std::optional<Diagnosis> find_bad_pivot(const Suspect& suspect, double tolerance, double u) {
  const std::vector<Complex>& x = suspect.x;
  Index width = 0;
  for (const Term& term : suspect.terms) width = std::max(width, std::abs(term.row - term.column));
  constexpr Index most_work = Index{1} << 26;
  if (width == 0 || width * width > most_work / std::ssize(x)) return std::nullopt;
  UnpivotedLu lu(suspect, width);
  const Diagnosis found{Cause::pivot, lu.zero_pivot ? Detail::zero_pivot : Detail::tiny_pivot,
                        lu.zero_pivot.value_or(lu.worst_pivot)};
  if (const Index spoiled = std::count_if(x.begin(), x.end(), std::not_fn(is_finite<Complex>))) {
    // Division by the pivot spoils its own unknown, and those that depend on it.
    const bool divides_by_zero = lu.zero_pivot || lu.growth * u >= 1;
    return divides_by_zero && spoiled > 1 && !is_finite(x[found.index.value()])
               ? std::optional(found)
               : std::nullopt;
  }
  if (lu.zero_pivot) return std::nullopt;
  const std::vector<double> errors = suspect.row_errors();
  const std::vector<double> norms = suspect.row_norms();
  const std::vector<double> bounds = lu.error_bounds(x);
  const double x_norm = largest_finite(x);
  double nearest = 0;  // That any row comes to its bound.
  for (std::size_t row = 0; row < x.size(); ++row) {
    if (errors[row] > tolerance)
      nearest = std::max(nearest, errors[row] * norms[row] * x_norm / (u * bounds[row]));
  }
  const double roundings = 3 * static_cast<double>(width + 1);
  return nearest >= 0.01 && nearest <= roundings ? std::optional(found) : std::nullopt;
}

}  // namespace solverbench
