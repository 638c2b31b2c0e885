// A matrix that is factored once, and the workspace that holds its factors.
#include "tests/kernels/systems.hpp"

namespace solverbench::kernels {
namespace {

using Factors = KernelTest;

TEST_F(Factors, SolveManyTimesWithOneFactorisation) {
  const Layout layout = Layout::interleaved(100, 5);
  const Systems systems(layout, {1, 1}, true);
  const std::vector<DeviceArray<double>> a(systems.diagonals.begin(), systems.diagonals.end());
  Banded<double> solver(layout, a[0].data(), a[1].data(), a[2].data());
  const size_t bytes = solver.with_one_matrix().without_pivoting().workspace_bytes();
  // A workspace need be aligned only to an element.
  const DeviceArray room(Vector(bytes / sizeof(double) + 2));
  solver.factor(room.data() + 1, bytes);
  const DeviceArray b(systems.b);
  for (int turn = 0; turn < 2; ++turn) {
    const DeviceArray x(Vector(systems.b.size()));
    solver.solve_factored(b.data(), x.data(), room.data() + 1, bytes);
    EXPECT_LT(largest_difference(x.values(), systems.x), 1e-13);
  }
  EXPECT_EQ(b.values(), systems.b);
}

TEST_F(Factors, AreMadeAgainUnlessTheWorkspaceHoldsThoseOfTheMatrix) {
  const Layout layout = Layout::strided(40, 3);
  for (const Band& band : {Band{1, 1}, Band{2, 2, true}}) {
    const Systems systems(layout, band, true);
    Systems other = systems;
    other.diagonals[band.lower][17] += 1;
    const DeviceDiagonals diagonals(systems.diagonals), others(other.diagonals);
    Banded<double> solver = diagonals.solver(layout, band).with_one_matrix();
    Banded<double> other_solver = others.solver(layout, band).with_one_matrix();
    const size_t bytes = solver.workspace_bytes();
    const DeviceArray room(Vector(bytes / sizeof(double) + 1));
    const auto expect_to_solve = [&](const char* after) {
      const DeviceArray x(systems.b);
      solver.solve_factored(x.data(), x.data(), room.data(), bytes);
      EXPECT_LT(largest_difference(x.values(), systems.x), 1e-13) << after;
    };
    expect_to_solve("nothing");
    for (int turn = 0; turn < 2; ++turn, solver.without_pivoting()) {
      other_solver.factor(room.data(), bytes);
      expect_to_solve("the factors of another matrix");
      const double stray = 5;
      copy_bytes(room.data() + 30, &stray, sizeof stray);
      expect_to_solve("a stray write");
      const DeviceArray x(systems.b);
      solver.solve(x.data(), x.data(), room.data(), bytes);
      expect_to_solve("a plain solve");
    }
  }
}

TEST_F(Factors, AreNotUsedForARingWhoseBandAloneIsSingular) {
  // Without its corners, the matrix is within rounding of singular. With them it is not.
  const Layout layout = Layout::interleaved(3, 2);
  const DeviceDiagonals<double> diagonals({{2, 1, 1}, {1, 2, 1 + 1e-13}, {1, 1, 2}});
  const Vector x = solved(diagonals.solver(layout, {1, 1, true}).with_one_matrix(),
                          Vector{9, 4, 8, 4, 7 + 3e-13, 4 + 1e-13}, true);
  EXPECT_LT(largest_difference(x, {1, 1, 2, 1, 3, 1}), 1e-13);
}

}  // namespace
}  // namespace solverbench::kernels
