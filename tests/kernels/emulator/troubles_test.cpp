// Troubles that the emulator can be told to have, and a GPU cannot.
#include "tests/kernels/emulator/troubles.hpp"

#include <numeric>

#include "tests/kernels/systems.hpp"

namespace solverbench::kernels {
namespace {

struct Troubles : KernelTest {
  void TearDown() override {
    refuses_clusters = false;
    polls_for_unknown = usual_polls;
  }
  int usual_polls = polls_for_unknown;
};

TEST_F(Troubles, AContextThatRefusesClustersTakesTwoPasses) {
  refuses_clusters = true;
  const Layout layout = Layout::strided(5003, 3);
  for (const bool one_matrix : {false, true}) {
    const Systems systems(layout, {1, 1}, one_matrix);
    const DeviceDiagonals diagonals(systems.diagonals);
    Banded<double> solver = diagonals.solver(layout, {1, 1});
    if (one_matrix) solver.with_one_matrix();
    EXPECT_LT(largest_difference(solved(solver, systems.b), systems.x), 1e-13);
    EXPECT_LT(largest_difference(solved(solver.without_pivoting(), systems.b), systems.x), 1e-13);
  }
}

TEST_F(Troubles, AWaitThatRunsOutLeavesNanAndIsReportedUntilTheNextUpdate) {
  // Each row but the first needs the one before.
  constexpr int n = 200;
  std::vector<int32_t> starts(n + 1), columns(n - 1);
  std::iota(starts.begin() + 1, starts.end(), 0);
  std::iota(columns.begin(), columns.end(), 0);
  const Vector values(n - 1, -1), b(n, 1);
  Triangular<double> solver({.unit_diagonal = 1,
                             .n = n,
                             .entries = n - 1,
                             .row_start = starts.data(),
                             .column = columns.data()});
  const auto workspace = device_bytes(solver.workspace_bytes());
  const auto last_unknown = [&] {
    Vector x(n);
    solver.update(values.data());
    solver.solve(b.data(), x.data(), workspace.get(), solver.workspace_bytes());
    return x.back();
  };
  polls_for_unknown = 0;
  EXPECT_TRUE(std::isnan(last_unknown()));
  EXPECT_THROW(solver.facts(), Error);
  polls_for_unknown = usual_polls;
  EXPECT_EQ(last_unknown(), n);
  EXPECT_EQ(solver.facts().levels, n);
}

}  // namespace
}  // namespace solverbench::kernels
