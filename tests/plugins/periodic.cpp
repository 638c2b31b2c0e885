// A solver of periodic bands by dense elimination, and two mistakes in its corners.
#include <solverbench/plugin.h>

#include <vector>

namespace {

using Call = solverbench_call;
enum class Mistake { none, corners_ignored, corners_exchanged };

template <Mistake mistake>
void solve_system(const Call& call, int64_t system) {
  const int64_t n = call.n;
  const auto at = [&](void* array, int64_t row) -> double& {
    return static_cast<double*>(array)[row * call.row_stride + system * call.stride];
  };
  std::vector a(n, std::vector<double>(n));
  for (int64_t row = 0; row < n; ++row) {
    at(call.x, row) = at(call.b, row);
    for (int64_t k = -call.kl; k <= call.ku; ++k) {
      const int64_t column = (row + k + 2 * n) % n;
      const bool is_end = column != row + k;
      if (is_end && (call.periodic == 0 || mistake == Mistake::corners_ignored)) continue;
      const bool is_moved = is_end && mistake == Mistake::corners_exchanged;
      (is_moved ? a[column][row] : a[row][column]) += at(call.diagonals[call.kl + k], row);
    }
  }
  for (int64_t k = 0; k < n; ++k) {
    for (int64_t row = k + 1; row < n; ++row) {
      const double factor = a[row][k] / a[k][k];
      for (int64_t j = k; j < n && factor != 0; ++j) a[row][j] -= factor * a[k][j];
      at(call.x, row) -= factor * at(call.x, k);
    }
  }
  for (int64_t row = n - 1; row >= 0; --row) {
    for (int64_t j = row + 1; j < n; ++j) at(call.x, row) -= a[row][j] * at(call.x, j);
    at(call.x, row) /= a[row][row];
  }
}

template <Mistake mistake>
solverbench_solver describe(const char* name, int64_t family, int64_t layout) {
  return {.name = name,
          .family = family,
          .types = SOLVERBENCH_F64,
          .layout = layout,
          .flags = SOLVERBENCH_PERIODIC,
          .solve =
              [](Call* call) {
                for (int64_t s = 0; s < call->batch; ++s) solve_system<mistake>(*call, s);
                return 0;
              },
          .accepts = [](const Call* call) { return call->n < 100 ? 1 : 0; }};
}

const solverbench_solver solvers[] = {
    describe<Mistake::none>("ring", SOLVERBENCH_GTSV, SOLVERBENCH_INTERLEAVED),
    describe<Mistake::none>("ring", SOLVERBENCH_GPSV, SOLVERBENCH_STRIDED),
    describe<Mistake::corners_ignored>("open_ring", SOLVERBENCH_GTSV, SOLVERBENCH_STRIDED),
    describe<Mistake::corners_ignored>("open_ring", SOLVERBENCH_GPSV, SOLVERBENCH_INTERLEAVED),
    describe<Mistake::corners_exchanged>("twisted_ring", SOLVERBENCH_GTSV, SOLVERBENCH_STRIDED)};

}  // namespace

SOLVERBENCH_PLUGIN(solvers)
