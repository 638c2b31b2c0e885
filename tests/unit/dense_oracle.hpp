// Small dense systems in extended precision, which share no code with the judge.
#pragma once

#include "core/problem.hpp"

namespace solverbench {

using Exact = std::complex<long double>;
using ExactVector = std::vector<Exact>;
using ExactMatrix = std::vector<ExactVector>;

inline long double norm_of(const ExactVector& x) {
  long double largest = 0;
  for (const Exact value : x) largest = std::max(largest, std::abs(value));
  return largest;
}

inline long double row_norm_of(const ExactVector& row) {
  long double sum = 0;
  for (const Exact value : row) sum += std::abs(value);
  return sum;
}

inline ExactMatrix dense_matrix(const Problem& problem, Index system) {
  const Index n = problem.key.shape.n;
  ExactMatrix a(n, ExactVector(n));
  with_type(problem.key.type, [&]<class T>(T) {
    for (Index row = 0; row < n; ++row) {
      for_each_entry<T>(problem, system, row,
                        [&](Index column, T value) { a[row][column] = round_to<Exact>(value); });
    }
  });
  return a;
}

inline ExactVector exact_column(const Values& values, Index n, Index column) {
  ExactVector found(n);
  for (Index row = 0; row < n; ++row) found[row] = value_at(values, column * n + row);
  return found;
}

inline void set_column(Values& values, Index column, const ExactVector& x) {
  const auto set = [&]<class T>(std::vector<T>& all) {
    for (std::size_t row = 0; row < x.size(); ++row)
      all[column * x.size() + row] = round_to<T>(x[row]);
  };
  std::visit(set, values);
}

/// Gaussian elimination with scaled rows.
inline ExactVector solve_exactly(ExactMatrix a, ExactVector b) {
  const std::size_t n = b.size();
  for (std::size_t row = 0; row < n; ++row) {
    const long double norm = row_norm_of(a[row]);
    for (Exact& value : a[row]) value /= norm;
    b[row] /= norm;
  }
  for (std::size_t k = 0; k < n; ++k) {
    for (std::size_t row = k + 1; row < n; ++row) {
      if (magnitude(a[row][k]) <= magnitude(a[k][k])) continue;
      std::swap(a[row], a[k]);
      std::swap(b[row], b[k]);
    }
    for (std::size_t row = k + 1; row < n; ++row) {
      if (a[row][k] == Exact{}) continue;
      const Exact multiple = a[row][k] / a[k][k];
      for (std::size_t j = k; j < n; ++j) a[row][j] -= multiple * a[k][j];
      b[row] -= multiple * b[k];
    }
  }
  for (std::size_t k = n; k-- > 0;) {
    for (std::size_t j = k + 1; j < n; ++j) b[k] -= a[k][j] * b[j];
    b[k] /= a[k][k];
  }
  return b;
}

}  // namespace solverbench
