// Changes the floating-point mode as it loads, as code built with -Ofast does, and as it solves.
#include <cfenv>

#ifdef __SSE__
#include <pmmintrin.h>
#endif

#include "tridiagonal.hpp"

namespace {

__attribute__((constructor)) void change_the_mode() {
  std::fesetround(FE_UPWARD);
#ifdef __SSE__
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
}

/// The plug-in itself must still see the mode that it chose.
int solve(Call* call) {
  if (std::fegetround() != FE_UPWARD) return 1;
#pragma omp parallel
  change_the_mode();
  return solve_each(*call);
}

const solverbench_solver solvers[] = {tridiagonal("own_float_mode", solve)};

}  // namespace

SOLVERBENCH_PLUGIN(solvers)
