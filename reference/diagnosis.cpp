#include "reference/diagnosis.hpp"

#include <algorithm>

#include "core/poison.hpp"
#include "reference/judge.hpp"
#include "reference/look_alikes.hpp"
#include "reference/pivot_growth.hpp"
#include "reference/rule.hpp"
#include "reference/singularity.hpp"

namespace solverbench {
namespace {

using Found = std::optional<Diagnosis>;

/// Where two different causes fit, the matrix is too special to tell them apart.
Found find_fitting(const Problem& problem, const Values& x, const Suspect& suspect, Index column,
                   double tolerance, bool as_batch) {
  const double error = suspect.error();
  const bool is_finite_x = std::all_of(suspect.x.begin(), suspect.x.end(), is_finite<Complex>) &&
                           std::all_of(suspect.b.begin(), suspect.b.end(), is_finite<Complex>);
  if (!is_finite_x || error < 100 * tolerance) return std::nullopt;
  // Much fits an x that is still b, but only a unit diagonal is as likely as no solve at all.
  const bool is_b = !is_product(problem.key.family) && suspect.x == suspect.b;
  if (is_b && !is_triangular(problem.key.family)) return std::nullopt;
  Found found;
  for (const auto& others :
       {other_matrices(problem, suspect, column), other_layouts(problem, x, as_batch)}) {
    for (const LookAlike& other : others) {
      if (is_b && other.diagnosis.cause != Cause::unit_diagonal_taken) continue;
      if (found && found->cause == other.diagnosis.cause) continue;
      if (!other.fits(tolerance)) continue;
      if (found) return std::nullopt;
      found = other.diagnosis;
    }
  }
  return found;
}

/// Looks at one wrong column of x.
class Examiner {
 public:
  Examiner(const Problem& problem, const Reference& reference, const Values& x,
           const Verdict& verdict, double tolerance, bool as_batch)
      : problem_(problem),
        reference_(reference),
        x_(x),
        verdict_(verdict),
        tolerance_(tolerance),
        as_batch_(as_batch) {}

  Found explain() const {
    // From the most telling evidence to the least.
    for (const auto test :
         {&Examiner::by_look_alike, &Examiner::by_poison, &Examiner::by_range,
          &Examiner::by_later_columns, &Examiner::by_untouched_rows, &Examiner::by_last_row,
          &Examiner::by_pivot, &Examiner::by_single_precision, &Examiner::by_later_rows,
          &Examiner::by_scale, &Examiner::by_real_part, &Examiner::by_order}) {
      if (Found found = (this->*test)()) return with_column(*found);
    }
    return std::nullopt;
  }

  Found by_pivot() const {
    if (is_product(problem_.key.family) || is_dominant(problem_, column_ / shape_.rhs))
      return std::nullopt;
    return find_bad_pivot(suspect_, tolerance_, u_);
  }

 private:
  /// Then no x is right.
  Found by_range() const {
    if (is_product(problem_.key.family) || count_of(problem_.known_x) > 0) return std::nullopt;
    const auto solution = reference_.solution(column_);
    if (!solution->singularity || !solution->singularity->is_inconsistent) return std::nullopt;
    // A matrix that is merely ill-conditioned has a solution, which x may resemble.
    return trusted().empty() ? Found(singular_diagnosis(problem_, column_, *solution)) : Found();
  }

  Found by_later_columns() const {
    const auto first = std::find_if_not(residuals_.begin(), residuals_.end(),
                                        [&](const Residual& other) { return is_small(other); });
    if (first == residuals_.begin() || first == residuals_.end()) return std::nullopt;
    // One last column that is barely wrong may be chance.
    const auto is_far_off = [&](const Residual& other) {
      return other.ratio.value * u_ > 100 * tolerance_;
    };
    if (!std::all_of(first, residuals_.end(), is_far_off)) return std::nullopt;
    const Index column = first - residuals_.begin();
    if (as_batch_) return from(Cause::later_systems, column);
    if (column % shape_.rhs == 0) return from(Cause::later_systems, column / shape_.rhs);
    return shape_.batch == 1 ? from(Cause::later_columns, column) : std::nullopt;
  }

  /// x is as it was before the solve, from the first row or from a later one.
  Found by_untouched_rows() const {
    const Values& before = is_product(problem_.key.family) ? problem_.y : problem_.b;
    const auto run_before_end = [&](const auto& test) {
      Index row = shape_.n;
      while (row > 0 && test(row - 1)) --row;
      return row;
    };
    Index first = run_before_end([&](Index row) { return taint_at(row) == Taint::poison; });
    if (first == shape_.n)
      first = run_before_end([&](Index row) { return at(x_, row) == at(before, row); });
    // In someone else's program x starts as zeros.
    if (first == shape_.n && problem_.key.matrix.empty()) {
      first = run_before_end([&](Index row) { return at(x_, row) == 0.0; });
    }
    if (first == shape_.n) return std::nullopt;
    if (first > 0) {
      // The rows just before it have a residual too, since they refer to the unwritten ones.
      const Index reach = std::min(
          first, std::max<Index>(2, band_of(problem_.key.family, problem_.key.options).upper));
      if (first_unmet_row() < first - reach || first <= reach || errors_[first] <= tolerance_)
        return std::nullopt;
      const bool is_right_before = first_wrong_row() >= first;
      return {{Cause::later_rows, is_right_before ? Detail::none : Detail::unwritten, first}};
    }
    const bool is_b = !is_product(problem_.key.family) && suspect_.x == suspect_.b;
    return {{Cause::not_written, is_b ? Detail::still_b : Detail::none}};
  }

  Found by_poison() const {
    for (Index row = 0; row < shape_.n; ++row) {
      if (taint_at(row) == Taint::computed_from_poison) return {{Cause::uninitialised}};
    }
    return std::nullopt;
  }

  Found by_look_alike() const {
    return find_fitting(problem_, x_, suspect_, column_, tolerance_, as_batch_);
  }

  Found by_last_row() const {
    const Index last = shape_.n - 1;
    const bool stands_out = std::isfinite(error_) && error_ > 100 * tolerance_;
    if (last < 2 || first_unmet_row() != last || !stands_out) return std::nullopt;
    const bool is_in_all = std::all_of(residuals_.begin(), residuals_.end(), [&](auto& other) {
      return !is_small(other) && other.by_row.row == last;
    });
    return {
        {.cause = Cause::last_row, .column = is_in_all ? std::nullopt : std::optional(column_)}};
  }

  Found by_later_rows() const {
    const Index first = first_wrong_row();
    const Index wrong = std::count_if(errors_.begin() + first, errors_.end(),
                                      [&](double error) { return error > 100 * tolerance_; });
    // In a short system, a few right rows may be chance.
    constexpr Index least_right_rows = 16;
    if (first < least_right_rows || first == shape_.n || 10 * wrong < 9 * (shape_.n - first)) {
      return std::nullopt;
    }
    // An error that grows from row to row is instability, and has no first row.
    const Index unmet = first_unmet_row();
    if (unmet == shape_.n || errors_[unmet] <= 100 * tolerance_) return std::nullopt;
    return from(Cause::later_rows, first);
  }

  Found by_single_precision() const {
    constexpr double single = 0x1p-24;
    if (is_single(problem_.key.type) || error_ > 16 * single || error_ < single / 64) {
      return std::nullopt;
    }
    const Index rounded = std::count_if(errors_.begin(), errors_.end(),
                                        [](double error) { return error > single / 1024; });
    // Beside a huge diagonal, any mistake in the other entries is as small.
    Suspect diagonal = suspect_;
    const bool has_others = std::erase_if(diagonal.terms, [](const Term& term) {
                              return term.row != term.column && term.value != 0.0;
                            }) > 0;
    if (2 * rounded < shape_.n || (has_others && diagonal.error() < 1000 * error_)) {
      return std::nullopt;
    }
    return {{Cause::single_precision}};
  }

  Found by_scale() const {
    const auto factor = factor_between(suspect_.x, trusted());
    if (!factor) return std::nullopt;
    return {{.cause = Cause::scaled_solution, .factor = *factor}};
  }

  Found by_real_part() const {
    std::vector<Complex> real = trusted();
    for (Complex& value : real) value = value.real();
    if (!has_imaginary_part(problem_.key.type) || !is_far_from_trusted() ||
        !(distance(suspect_.x, real) <= accuracy()))
      return std::nullopt;
    return {{.cause = Cause::real_part, .array = "x"}};
  }

  Found by_order() const {
    if (!is_far_from_trusted()) return std::nullopt;
    const auto sorted_parts = [](const std::vector<Complex>& values) {
      std::vector<double> real;
      std::vector<double> imaginary;
      for (const Complex value : values) {
        real.push_back(value.real());
        imaginary.push_back(value.imag());
      }
      std::sort(real.begin(), real.end());
      std::sort(imaginary.begin(), imaginary.end());
      std::vector<Complex> joined(values.size());
      for (std::size_t k = 0; k < joined.size(); ++k) joined[k] = {real[k], imaginary[k]};
      return joined;
    };
    if (distance(sorted_parts(suspect_.x), sorted_parts(trusted())) > accuracy())
      return std::nullopt;
    return {{Cause::permuted}};
  }

  static Found from(Cause cause, Index first_wrong) { return {{cause, Detail::none, first_wrong}}; }

  /// What one column shows must not be said of the columns that are right.
  Diagnosis with_column(Diagnosis found) const {
    const std::set of_all_columns{Cause::later_systems, Cause::later_columns, Cause::layout,
                                  Cause::row_major_b, Cause::singular};
    const bool some_are_right = std::any_of(residuals_.begin(), residuals_.end(),
                                            [&](const Residual& other) { return is_small(other); });
    if (some_are_right && !of_all_columns.contains(found.cause)) found.column = column_;
    if (shape_.columns() == 1) found.column.reset();
    return found;
  }

  bool is_small(const Residual& residual) const {
    return residual.ratio.value * u_ <= tolerance_ &&
           residual.by_row.value <= std::sqrt(tolerance_);
  }

  const std::vector<Complex>& trusted() const {
    return trusted_.get([&] {
      // Any multiple of a near null vector would resemble the solution of a singular system.
      const bool is_unique =
          !is_numerically_singular(verdict_.condition.value_or(0), ValueType::f64);
      return is_unique ? reference_.trusted_column(column_) : std::vector<Complex>();
    });
  }

  /// How far a right x may be from the trusted one. Beyond the cap, anything would fit.
  double accuracy() const {
    const double cap = std::sqrt(tolerance_) / 10;
    const double condition = verdict_.condition.value_or(100);
    return std::max(tolerance_, std::min(cap, condition * tolerance_)) * largest_finite(trusted());
  }

  bool is_far_from_trusted() const {
    return !trusted().empty() && std::isfinite(error_) &&
           distance(suspect_.x, trusted()) > 1000 * accuracy();
  }

  static double distance(const std::vector<Complex>& a, const std::vector<Complex>& b) {
    double largest = 0;
    for (std::size_t row = 0; row < b.size(); ++row)
      largest = std::max(largest, magnitude(a[row] - b[row]));
    return largest;
  }

  Complex at(const Values& values, Index row) const {
    return value_at(values, column_ * shape_.n + row);
  }

  Taint taint_at(Index row) const {
    return std::visit([&](const auto& all) { return taint_of(all[column_ * shape_.n + row]); }, x_);
  }

  Index first_unmet_row() const {
    const auto is_unmet = [&](double error) { return error > tolerance_; };
    return std::find_if(errors_.begin(), errors_.end(), is_unmet) - errors_.begin();
  }

  /// An equation can be met by wrong unknowns, so only a product's residual tells this.
  Index first_wrong_row() const {
    if (is_product(problem_.key.family)) return first_unmet_row();
    const std::vector<Complex>& right = trusted();
    const double allowed = accuracy();
    Index row = 0;
    while (row < std::ssize(right) && magnitude(suspect_.x[row] - right[row]) <= allowed) ++row;
    return row;
  }

  const Problem& problem_;
  const Reference& reference_;
  const Values& x_;
  const Verdict& verdict_;
  double tolerance_, u_ = unit_roundoff(problem_.key.type);
  bool as_batch_;
  std::vector<Residual> residuals_ = measure_residuals(problem_, x_);
  Index column_ = verdict_.facts.place.value().column;
  const Shape& shape_ = problem_.key.shape;
  Suspect suspect_ = suspect_of(problem_, x_, column_);
  std::vector<double> errors_ = suspect_.row_errors();
  double error_ = *std::max_element(errors_.begin(), errors_.end());
  Lazy<std::vector<Complex>> trusted_;
};

}  // namespace

void diagnose(Verdict& verdict, const Problem& problem, const Reference& reference,
              const Description& solver, const Values& x, std::optional<double> tolerance) {
  const bool lacks_dominance = verdict.cause() == Cause::not_dominant;
  const bool lacks_cause = verdict.status == Status::fail && !verdict.diagnosis;
  if (!verdict.facts.place || (!lacks_cause && !lacks_dominance)) return;
  const Examiner examiner(
      problem, reference, x, verdict,
      tolerance.value_or(residual_limit(problem, solver.family) * unit_roundoff(problem.key.type)),
      solver.repeats_matrix(problem.key));
  if (lacks_cause) verdict.diagnosis = examiner.explain();
  if (const Found pivot = lacks_dominance ? examiner.by_pivot() : std::nullopt) {
    verdict.diagnosis = {Cause::not_dominant, pivot->detail, pivot->index};
  }
  // On the identity, a matrix that was ignored looks like a multiple of the renewed solution.
  if (verdict.facts.round >= Round::renewed && verdict.cause() == Cause::scaled_solution) {
    verdict.diagnosis.reset();
  }
  // An iteration passes through every accuracy on its way.
  if (solver.iterative && verdict.cause() == Cause::single_precision) verdict.diagnosis.reset();
}

Found find_look_alike(const Problem& problem, const Values& x, double tolerance) {
  const Index column = worst_column(measure_residuals(problem, x));
  return find_fitting(problem, x, suspect_of(problem, x, column), column, tolerance, false);
}

std::optional<double> factor_between(const std::vector<Complex>& x,
                                     const std::vector<Complex>& solution) {
  // Any short x is nearly some multiple.
  constexpr std::size_t least_rows = 4;
  if (solution.size() < least_rows) return std::nullopt;
  const auto peak = std::max_element(solution.begin(), solution.end(), [](Complex a, Complex b) {
    return magnitude(a) < magnitude(b);
  });
  const double factor = (x[peak - solution.begin()] / *peak).real();
  const double margin = std::min(std::abs(factor), std::abs(factor - 1));
  if (!(std::abs(factor - 1) > 0.01 && margin > 0)) return std::nullopt;
  for (std::size_t row = 0; row < x.size(); ++row) {
    if (!(magnitude(x[row] - factor * solution[row]) <= 0.02 * margin * magnitude(*peak))) {
      return std::nullopt;
    }
  }
  return factor;
}

}  // namespace solverbench
