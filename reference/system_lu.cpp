#include "reference/system_lu.hpp"

#include <cfloat>

#include "core/lazy.hpp"
#include "reference/condition.hpp"
#include "reference/singularity.hpp"

namespace solverbench {
namespace {

template <class T>
double largest_of(const std::vector<T>& values) {
  double most = 0;
  for (const T value : values)
    most = is_finite(value) ? std::max(most, magnitude(value)) : HUGE_VAL;
  return most;
}

/// The same matrix with a rounding error added to each diagonal entry, stored or not.
template <class T>
std::pair<Csr, std::vector<T>> with_shifted_diagonal(CsrView<T> a) {
  Csr pattern;
  std::vector<T> values;
  for (CsrIndex row = 0; row < a.n; ++row) {
    const auto add = [&](CsrIndex column, T value) {
      pattern.column.push_back(column);
      values.push_back(value);
    };
    Index k = a.row_start[row];
    const Index end = a.row_start[row + 1];
    for (; k < end && a.column[k] < row; ++k) add(a.column[k], a.values[k]);
    const T diagonal = k < end && a.column[k] == row ? a.values[k++] : T{};
    add(row, diagonal + std::copysign(4 * DBL_EPSILON, std::real(diagonal)));
    for (; k < end; ++k) add(a.column[k], a.values[k]);
    pattern.row_start.push_back(static_cast<CsrIndex>(values.size()));
  }
  return {std::move(pattern), std::move(values)};
}

template <class T>
class TypedSystemLu final : public SystemLu {
  using Scalar = Double<T>;

 public:
  TypedSystemLu(const Problem& problem, const Csr& pattern, Index system, LuMethod method)
      : problem_(problem), pattern_(pattern), system_(system), method_(method) {
    scale_rows();
    singularity_ = find_plain_singularity(problem, system);
    if (!singularity_) {
      if (const auto row = factor(view_of(pattern, values_), factors_))
        singularity_ = {Cause::singular, Detail::zero_pivot, row};
    }
    if (!singularity_) return;
    // The factors of a neighbour that is not singular still tell whether b is in the range.
    std::tie(shifted_pattern_, values_) = with_shifted_diagonal(view_of(pattern, values_));
    factor(view_of(shifted_pattern_, values_), factors_);
  }

  Solution solve(Index column, bool with_condition) const override {
    const auto [lightest, heaviest] = std::minmax_element(scales_.begin(), scales_.end());
    Solution solution{.row_spread = *heaviest / *lightest, .singularity = singularity_};
    if (!factors_) return solution;
    const auto b = column_of<T>(problem_.b, n_, column);
    std::vector<Scalar> x(n_);
    for (Index row = 0; row < n_; ++row) x[row] = Scalar(b[row]) * scales_[row];
    const double b_norm = largest_of(x);
    factors_->solve(x.data(), x.data(), 1, n_);
    if (with_condition) add_condition(solution, largest_of(x), b_norm);
    if (singularity_ || !std::isfinite(largest_of(x))) return solution;
    solution.error = refine(b, x);
    solution.x = std::move(x);
    return solution;
  }

  Values solve_as_witness(Index column) const override {
    const MethodPointer<T>& factors = witness_.get([&] {
      witness_values_ = csr_values<T>(problem_, system_);
      MethodPointer<T> made;
      factor(view_of(pattern_, witness_values_), made);
      return made;
    });
    std::vector<T> x(factors ? n_ : 0);
    if (factors) factors->solve(column_of<T>(problem_.b, n_, column).data(), x.data(), 1, n_);
    return x;
  }

 private:
  void scale_rows() {
    for (Index row = 0; row < n_; ++row) {
      const std::span entries(values_.data() + pattern_.row_start[row],
                              values_.data() + pattern_.row_start[row + 1]);
      double norm = 0;
      for (const Scalar value : entries) norm += magnitude(value);
      scales_[row] = norm == 0 ? 1 : 1 / std::clamp(norm, DBL_MIN, 1 / DBL_MIN);
      for (Scalar& value : entries) value *= scales_[row];
    }
  }

  /// Returns the row of a zero pivot, and then leaves no factors.
  template <class Element>
  std::optional<Index> factor(CsrView<Element> a, MethodPointer<Element>& factors) const {
    const Options& options = problem_.key.options;
    const Options triangle{acts_as_lower(options) ? Triangle::lower : Triangle::upper};
    factors = is_triangular(problem_.key.family) ? make_substitution<Element>(triangle)
              : method_ == LuMethod::band        ? make_band_lu<Element>(options.periodic)
                                                 : make_sparse_lu<Element>();
    factors->analyze(a);
    const std::optional<Index> zero_pivot = factors->factor(a);
    if (zero_pivot) factors.reset();
    return zero_pivot;
  }

  void add_condition(Solution& solution, double x_norm, double b_norm) const {
    const double condition = condition_.get([&] {
      const Csr& pattern = singularity_ ? shifted_pattern_ : pattern_;
      return estimate_condition(view_of(pattern, values_), *factors_, Norm::infinity);
    });
    const ValueType type = problem_.key.type;
    if (!singularity_ && std::isfinite(condition)) solution.condition = condition;
    if (!singularity_ && is_numerically_singular(condition, type))
      solution.singularity = {Cause::singular, Detail::rounding};
    // The part of b that lies outside the range is what the inverse enlarges most.
    const double u = unit_roundoff(type);
    if (singularity_ || (solution.singularity && condition * u >= 1))
      solution.singularity->is_inconsistent = x_norm / condition > std::sqrt(u) * b_norm;
  }

  /// Returns the last correction over ‖x‖, which estimates the error that is left. Without it, a
  /// solver that rounds as these factors do would agree with a wrong reference.
  double refine(std::span<const T> b, std::vector<Scalar>& x) const {
    using Sum = std::conditional_t<is_complex<T>, std::complex<long double>, long double>;
    constexpr int most_steps = 4;
    constexpr double enough = 1e-4;
    std::vector<Scalar> correction(n_);
    double error = 1;
    for (int step = 0; step < most_steps && error > enough; ++step) {
      for (Index row = 0; row < n_; ++row) {
        Sum sum = -round_to<Sum>(b[row]);
        for_each_entry<T>(problem_, system_, row, [&](Index column, T value) {
          add_product(sum, Scalar(value), x[column]);
        });
        correction[row] = -round_to<Scalar>(sum * static_cast<long double>(scales_[row]));
      }
      factors_->solve(correction.data(), correction.data(), 1, n_);
      const double size = largest_of(correction);
      error = size == 0 ? 0 : size / largest_of(x);
      if (!(error < 1)) return 1;
      for (Index row = 0; row < n_; ++row) x[row] += correction[row];
    }
    return error;
  }

  const Problem& problem_;
  const Csr& pattern_;
  Index system_, n_ = problem_.key.shape.n;
  LuMethod method_;
  std::vector<double> scales_ = std::vector<double>(n_);  ///< The diagonal of D.
  std::vector<Scalar> values_ = csr_values<T, Scalar>(problem_, system_);
  Csr shifted_pattern_;
  std::optional<Diagnosis> singularity_;  ///< Only an exact one.
  MethodPointer<Scalar> factors_;
  Lazy<double> condition_;
  mutable std::vector<T> witness_values_;
  Lazy<MethodPointer<T>> witness_;
};

}  // namespace

std::unique_ptr<SystemLu> make_system_lu(const Problem& problem, const Csr& pattern, Index system,
                                         LuMethod method) {
  return with_type(problem.key.type, [&]<class T>(T) -> std::unique_ptr<SystemLu> {
    return std::make_unique<TypedSystemLu<T>>(problem, pattern, system, method);
  });
}

}  // namespace solverbench
