// Right sparse solvers, in pieces that a test can spoil.
#pragma once

#include <solverbench/plugin.h>

#include <algorithm>
#include <cmath>
#include <vector>

using Call = solverbench_call;

/// Calls `visit(column, value)` for each entry of a stored row.
template <class T>
void for_each_entry(const Call& call, int64_t row, const auto& visit) {
  for (int64_t k = call.row_start[row]; k < call.row_start[row + 1]; ++k) {
    visit(call.column[k - call.base] - call.base,
          static_cast<const T*>(call.values)[k - call.base]);
  }
}

/// Substitution in place, which conjugates nothing.
template <class T>
int substitute(const Call& call) {
  T* x = static_cast<T*>(call.x);
  const bool transposed = call.operation != 0;
  for (int64_t step = 0; step < call.n; ++step) {
    const int64_t row = (call.upper != 0) == transposed ? step : call.n - 1 - step;
    const auto is_inside = [&](int64_t column) {
      return call.upper != 0 ? column > row : column < row;
    };
    T diagonal = call.unit_diagonal != 0 ? 1 : 0;
    for_each_entry<T>(call, row, [&](int64_t column, T value) {
      if (column == row && call.unit_diagonal == 0) diagonal += value;
      if (is_inside(column) && !transposed) x[row] -= value * x[column];
    });
    x[row] /= diagonal;
    for_each_entry<T>(call, row, [&](int64_t column, T value) {
      if (is_inside(column) && transposed) x[column] -= value * x[row];
    });
  }
  return 0;
}

/// Gaussian elimination on a dense copy. `choose(k, column)` gives the row of the k-th pivot.
inline int eliminate(const Call& call, const auto& choose, bool mirrors_lower = false) {
  const int64_t n = call.n;
  std::vector<std::vector<double>> rows(n, std::vector<double>(n + 1));
  auto* x = static_cast<double*>(call.x);
  for (int64_t row = 0; row < n; ++row) {
    rows[row][n] = static_cast<const double*>(call.b)[row];
    for_each_entry<double>(call, row, [&](int64_t column, double value) {
      if (!mirrors_lower || column <= row) rows[row][column] += value;
      if (mirrors_lower && column < row) rows[column][row] += value;
    });
  }
  for (int64_t k = 0; k < n; ++k) {
    const auto is_smaller = [&](auto& a, auto& b) { return std::abs(a[k]) < std::abs(b[k]); };
    const int64_t largest =
        std::max_element(rows.begin() + k, rows.end(), is_smaller) - rows.begin();
    std::swap(rows[k], rows[choose(k, largest)]);
    for (int64_t row = k + 1; row < n; ++row) {
      const double factor = rows[row][k] / rows[k][k];
      for (int64_t j = k; j <= n && factor != 0; ++j) rows[row][j] -= factor * rows[k][j];
    }
  }
  for (int64_t row = n - 1; row >= 0; --row) {
    for (int64_t j = row + 1; j < n; ++j) rows[row][n] -= rows[row][j] * x[j];
    x[row] = rows[row][n] / rows[row][row];
  }
  return 0;
}

inline int64_t largest_pivot(int64_t /*k*/, int64_t largest) { return largest; }

inline solverbench_solver dense_lu(const char* name, int (*solve)(Call*)) {
  solverbench_solver solver{
      name, SOLVERBENCH_GENERAL, SOLVERBENCH_F64, SOLVERBENCH_ONE_MATRIX, SOLVERBENCH_PIVOTS,
      solve};
  solver.accepts = [](const Call* call) { return call->n <= 129 ? 1 : 0; };
  return solver;
}

/// For the operation n alone.
inline solverbench_solver triangular(const char* name, int (*solve)(Call*)) {
  solverbench_solver solver{
      name, SOLVERBENCH_TRSV, SOLVERBENCH_F64, SOLVERBENCH_ONE_MATRIX, SOLVERBENCH_IN_PLACE, solve};
  solver.accepts = [](const Call* call) { return call->operation == 0 ? 1 : 0; };
  return solver;
}

/// What a solver takes an entry of a row for.
enum class Role { known, diagonal, replaces_diagonal, unused };

struct StoredEntry {
  int64_t row, column;
  bool is_nearest_end;  ///< The last of a lower row, or the first of an upper one.
  bool is_inside;
};

inline Role right_role(const StoredEntry& entry) {
  return entry.row == entry.column ? Role::diagonal : entry.is_inside ? Role::known : Role::unused;
}

inline int substitute_by(const Call& call, Role (*role_of)(const StoredEntry&)) {
  auto* x = static_cast<double*>(call.x);
  const bool upper = call.upper != 0;
  for (int64_t step = 0; step < call.n; ++step) {
    const int64_t row = upper ? call.n - 1 - step : step;
    int64_t before_end = upper ? 0 : call.row_start[row + 1] - call.row_start[row] - 1;
    double diagonal = 0;
    for_each_entry<double>(call, row, [&](int64_t column, double value) {
      const Role role =
          role_of({row, column, before_end-- == 0, upper ? column > row : column < row});
      if (role == Role::known) x[row] -= value * x[column];
      if (role == Role::diagonal) diagonal += value;
      if (role == Role::replaces_diagonal) diagonal = value;
    });
    if (call.unit_diagonal == 0) x[row] /= diagonal;
  }
  return 0;
}

/// Takes the place of the diagonal in a sorted row for granted.
inline Role by_position(const StoredEntry& entry) {
  return entry.is_nearest_end ? Role::diagonal : entry.is_inside ? Role::known : Role::unused;
}
