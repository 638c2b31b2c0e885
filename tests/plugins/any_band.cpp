// One function serves three families and two layouts, through what version 2 of the interface adds.
#include <solverbench/plugin.h>

#include <algorithm>
#include <string>

namespace {

using Call = solverbench_call;

/// Elimination without pivoting. The user data is the largest n that it takes.
int solve(Call* call) {
  if (call->periodic != 0) return 1;
  if (const int most = *static_cast<int*>(call->user_data); call->n > most) {
    static std::string reason;
    reason = "n is above " + std::to_string(most);
    call->error = reason.c_str();
    return 2;
  }
  for (int64_t s = 0; s < call->batch; ++s) {
    const auto a = [&](int64_t row, int64_t column) -> double& {
      auto* diagonal = static_cast<double*>(call->diagonals[call->kl + column - row]);
      return diagonal[row * call->row_stride + s * call->stride];
    };
    const auto x = [&](int64_t row) -> double& {
      return static_cast<double*>(call->x)[row * call->x_row_stride + s * call->x_stride];
    };
    for (int64_t i = 0; i < call->n; ++i) {
      x(i) = static_cast<double*>(call->b)[i * call->b_row_stride + s * call->b_stride];
      for (int64_t k = std::max<int64_t>(0, i - call->kl); k < i; ++k) {
        const double factor = a(i, k) / a(k, k);
        for (int64_t j = k + 1; j < std::min(call->n, k + call->ku + 1); ++j)
          a(i, j) -= factor * a(k, j);
        x(i) -= factor * x(k);
      }
    }
    for (int64_t i = call->n - 1; i >= 0; --i) {
      for (int64_t j = i + 1; j < std::min(call->n, i + call->ku + 1); ++j) x(i) -= a(i, j) * x(j);
      x(i) /= a(i, i);
    }
  }
  return 0;
}

/// A mistake: it leaves out the diagonals that only one side has.
int solve_as_if_even(Call* call) {
  Call even = *call;
  even.kl = even.ku = std::min(call->kl, call->ku);
  even.diagonals += call->kl - even.kl;
  return solve(&even);
}

solverbench_solver describe(int64_t family, int64_t layout, int& most_rows,
                            const char* name = "any_band", int (*function)(Call*) = solve) {
  return {.name = name,
          .family = family,
          .types = SOLVERBENCH_F64,
          .layout = layout,
          .flags = SOLVERBENCH_OVERWRITES_MATRIX,
          .solve = function,
          .user_data = &most_rows};
}

int few = 50, many = 5000;
const solverbench_solver solvers[] = {
    describe(SOLVERBENCH_GTSV, SOLVERBENCH_STRIDED, few),
    describe(SOLVERBENCH_GPSV, SOLVERBENCH_INTERLEAVED, many),
    describe(SOLVERBENCH_GBSV, SOLVERBENCH_INTERLEAVED, many),
    describe(SOLVERBENCH_GBSV, SOLVERBENCH_STRIDED, many, "even_band", solve_as_if_even)};

}  // namespace

SOLVERBENCH_PLUGIN(solvers)
