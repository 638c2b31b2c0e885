// lapack_*. For a batch or many right-hand sides, the harness shares such calls among the cores.
#include <lapacke.h>

#include "example.hpp"

namespace {

constexpr int n = 4;
constexpr int by_columns = LAPACK_COL_MAJOR;
using Vector = std::vector<double>;

/// The off-diagonals have n − 1 elements. The matrix is overwritten, and x replaces b.
void gtsv(Vector dl, Vector d, Vector du, Vector x) {
  check(LAPACKE_dgtsv_work(by_columns, n, 1, dl.data(), d.data(), du.data(), x.data(), n));
  expect(x);
}

/// Factor once, and solve for each new b.
void gttrf(Vector dl, Vector d, Vector du, Vector x) {
  Vector fill(n);
  std::vector<lapack_int> pivots(n);
  check(LAPACKE_dgttrf_work(n, dl.data(), d.data(), du.data(), fill.data(), pivots.data()));
  check(LAPACKE_dgttrs_work(by_columns, 'N', n, 1, dl.data(), d.data(), du.data(), fill.data(),
                            pivots.data(), x.data(), n));
  expect(x);
}

/// For a symmetric positive definite matrix.
void pttrf(Vector d, Vector beside, Vector x) {
  check(LAPACKE_dpttrf_work(n, d.data(), beside.data()));
  check(LAPACKE_dpttrs_work(by_columns, n, 1, d.data(), beside.data(), x.data(), n));
  expect(x);
}

/// A(i, j) is in column j, at lower + upper + i − j. The first `lower` rows are room for fill-in.
void gbtrf(int lower, int upper, Vector band, Vector x) {
  const int height = 2 * lower + upper + 1;
  std::vector<lapack_int> pivots(n);
  check(LAPACKE_dgbtrf_work(by_columns, n, n, lower, upper, band.data(), height, pivots.data()));
  check(LAPACKE_dgbtrs_work(by_columns, 'N', n, lower, upper, 1, band.data(), height, pivots.data(),
                            x.data(), n));
  expect(x);
}

}  // namespace

int main() {
  gtsv({1, 1, 1}, {4, 4, 4, 4}, {2, 2, 2}, {8, 15, 22, 19});
  gttrf({1, 1, 1}, {4, 4, 4, 4}, {2, 2, 2}, {8, 15, 22, 19});
  pttrf({4, 4, 4, 4}, {1, 1, 1}, {6, 12, 18, 19});
  gbtrf(1, 1, {0, 0, 4, 1, 0, 2, 4, 1, 0, 2, 4, 1, 0, 2, 4, 0}, {8, 15, 22, 19});
}
