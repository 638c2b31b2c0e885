// The call with no options is right without dominance.
#include <algorithm>

#include "tests/kernels/systems.hpp"

namespace solverbench::kernels {
namespace {

using DefaultCall = KernelTest;

TEST_F(DefaultCall, IsRightOnATinyDiagonal) {
  // With an even n the matrix is well conditioned, and x = 1 gives these sums.
  constexpr int64_t n = 600;
  const DeviceArray zeros{Vector(2 * n)}, ones(Vector(2 * n, 1)), tiny(Vector(2 * n, 1e-18));
  Vector b(2 * n, 2);
  b[0] = b[n - 1] = b[n] = b[2 * n - 1] = 1;
  for (const int width : {1, 2, 3}) {
    std::vector<const double*> diagonals(2 * width + 1, zeros.data());
    diagonals[width - 1] = diagonals[width + 1] = ones.data();
    diagonals[width] = tiny.data();
    Banded<double> solver(Layout::strided(n, 2), width, diagonals);
    EXPECT_LT(largest_difference(solved(solver, b), Vector(2 * n, 1)), 1e-12);
    EXPECT_LT(largest_difference(solved(solver.with_one_matrix(), b, true), Vector(2 * n, 1)),
              1e-12);
  }
}

/// Every seventh system gets a tiny diagonal in a few rows, which lie anywhere in it.
void expect_to_find_the_hard_systems(const Layout& layout, const Band& band) {
  SCOPED_TRACE(testing::Message() << "n " << layout.n << ", row stride " << layout.strides.row
                                  << ", width " << band.lower << ", periodic " << band.periodic);
  Systems systems(layout, band, false);
  for (int64_t system = 0; system < layout.inner; system += 7) {
    for (const int64_t row : {system * 5 % layout.n, (system * 5 + 3) % layout.n}) {
      const int64_t at = row * layout.strides.row + system * layout.strides.inner;
      double& entry = systems.diagonals[band.lower][at];
      systems.b[at] += (1e-14 - entry) * systems.x[at];
      entry = 1e-14;
    }
  }
  const std::vector<DeviceArray<double>> arrays(systems.diagonals.begin(), systems.diagonals.end());
  std::vector<const double*> diagonals(arrays.size());
  std::ranges::transform(arrays, diagonals.begin(), &DeviceArray<double>::data);
  const DeviceArray flags(std::vector<int32_t>(layout.inner, -1));
  Banded<double> solver(layout, band.lower, diagonals);
  if (band.periodic) solver.with_corners();
  EXPECT_LT(largest_difference(solved(solver.reporting_to(flags.data()), systems.b), systems.x),
            1e-8);
  EXPECT_EQ(flags.values(), std::vector<int32_t>(layout.inner, SOLVERBENCH_SOUND));
  EXPECT_GT(largest_difference(solved(solver.without_pivoting(), systems.b), systems.x), 1e-8);
}

TEST_F(DefaultCall, PivotsInTheFewSystemsOfALargeBatchThatNeedIt) {
  constexpr int64_t unknowns = ON_GPU ? 5'000'000 : 150'000;
  for (const int64_t n : {37, 601, 2500}) {
    for (const Band& band : {Band{1, 1}, Band{2, 2}, Band{1, 1, true}, Band{2, 2, true}}) {
      expect_to_find_the_hard_systems(Layout::strided(n, unknowns / n), band);
      expect_to_find_the_hard_systems(Layout::interleaved(n, unknowns / n), band);
    }
  }
}

TEST_F(DefaultCall, SolvesOnAWorkspaceThatHoldsNoFactors) {
  const Layout layout = Layout::strided(40, 3);
  const Systems systems(layout, {1, 1}, true);
  const std::vector<DeviceArray<double>> a(systems.diagonals.begin(), systems.diagonals.end());
  Banded<double> solver(layout, a[0].data(), a[1].data(), a[2].data());
  const size_t bytes = solver.with_one_matrix().workspace_bytes();
  const DeviceArray x(systems.b), room(Vector(bytes / sizeof(double) + 1));
  solver.solve_factored(x.data(), x.data(), room.data(), bytes);
  EXPECT_LT(largest_difference(x.values(), systems.x), 1e-13);
}

}  // namespace
}  // namespace solverbench::kernels
