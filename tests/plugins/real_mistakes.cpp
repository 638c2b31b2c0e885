// Mistakes that show only on penalty rows, on b = 0, in large batches or in the last row.
#include <algorithm>
#include <cmath>

#include "tridiagonal.hpp"

namespace {

void nan_on_penalty(System& s) {
  const bool has_penalty = *std::max_element(s.d.begin(), s.d.end()) > 1e20;
  thomas(s);
  if (has_penalty) s.x.assign(s.x.size(), NAN);
}

/// As an iteration does that divides by the norm of b, and then gives up.
int divides_by_b(Call* call) {
  solve_each(*call, [](System& s) {
    const bool is_zero = std::count(s.x.begin(), s.x.end(), 0) == std::ssize(s.x);
    thomas(s);
    if (is_zero) s.x.assign(s.x.size(), NAN);
  });
  call->not_converged = std::isnan(doubles(call->x)[0]) ? 1 : 0;
  return 0;
}

/// With several right-hand sides, it has room for the factors of only sixteen systems.
int sixteen_factors(Call* call) {
  for (int64_t column = 0; column < call->batch * call->rhs; ++column) {
    const int64_t system = column / call->rhs;
    System s = load(*call, call->rhs > 1 ? system % 16 : system);
    std::copy_n(doubles(call->b) + column * call->stride, call->n, s.x.begin());
    thomas(s);
    std::copy(s.x.begin(), s.x.end(), doubles(call->x) + column * call->stride);
  }
  return 0;
}

void last_row_twice(System& s) {
  s.x.back() /= s.d.back();
  thomas(s);
}

const solverbench_solver solvers[] = {
    tridiagonal("nan_on_penalty", [](Call* call) { return solve_each(*call, nan_on_penalty); }),
    tridiagonal("divides_by_b", divides_by_b, SOLVERBENCH_ITERATIVE),
    tridiagonal("sixteen_factors", sixteen_factors, SOLVERBENCH_MANY_RHS),
    tridiagonal("last_row_twice", [](Call* call) { return solve_each(*call, last_row_twice); })};

}  // namespace

SOLVERBENCH_PLUGIN(solvers)
