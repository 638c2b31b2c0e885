#include "reference/condition.hpp"

#include <algorithm>
#include <functional>

namespace solverbench {
namespace {

template <class T>
using Operator = std::function<void(std::vector<T>&)>;

template <class T>
double norm_of(CsrView<T> a, Norm norm) {
  std::vector<double> sums(a.n);
  for (Index row = 0; row < a.n; ++row) {
    for (Index k = a.row_start[row]; k < a.row_start[row + 1]; ++k) {
      sums[norm == Norm::one ? a.column[k] : row] += std::abs(a.values[k]);
    }
  }
  return *std::max_element(sums.begin(), sums.end());
}

template <class T>
double sum_of_moduli(const std::vector<T>& x) {
  double sum = 0;
  for (const T value : x) sum += std::abs(value);
  return std::isnan(sum) ? std::numeric_limits<double>::infinity() : sum;
}

/// Hager's ascent to the column of largest 1-norm, with Higham's alternating vector as a check.
template <class T>
double estimate_one_norm(Index n, const Operator<T>& times, const Operator<T>& adjoint_times) {
  constexpr int most_steps = 5;
  const auto size = static_cast<double>(n);
  std::vector<T> x(n, 1 / size);
  double estimate = 0;
  for (int step = 0; step < most_steps; ++step) {
    times(x);
    const double found = sum_of_moduli(x);
    if (found <= estimate) break;
    estimate = found;
    for (T& value : x) value = value == 0.0 ? T{1} : value / std::abs(value);
    adjoint_times(x);
    const auto steepest =
        std::max_element(x.begin(), x.end(), [](T a, T b) { return std::abs(a) < std::abs(b); });
    std::fill(x.begin(), x.end(), 0);
    *steepest = 1;
  }
  for (Index i = 0; i < n; ++i) x[i] = (i % 2 == 0 ? 1 : -1) * (1 + static_cast<double>(i) / size);
  const double before = sum_of_moduli(x);
  times(x);
  return std::max(estimate, sum_of_moduli(x) / before);
}

}  // namespace

template <class T>
double estimate_condition(CsrView<T> a, const Method<T>& factors, Norm norm) {
  Operator<T> inverse = [&](std::vector<T>& x) { factors.solve(x.data(), x.data(), 1, a.n); };
  Operator<T> adjoint = [&](std::vector<T>& x) { factors.solve_adjoint(x.data()); };
  if (norm == Norm::infinity) std::swap(inverse, adjoint);
  return norm_of(a, norm) * estimate_one_norm(a.n, inverse, adjoint);
}

template double estimate_condition(CsrView<double>, const Method<double>&, Norm);
template double estimate_condition(CsrView<Complex>, const Method<Complex>&, Norm);

}  // namespace solverbench
