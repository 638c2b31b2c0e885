// What the library promises beyond the cases that the validate suite can state.
#include <algorithm>

#include "tests/kernels/systems.hpp"

namespace solverbench::kernels {
namespace {

using BandedKernels = KernelTest;

void expect_to_solve(const Layout& layout, const Band& band, bool one_matrix) {
  SCOPED_TRACE(testing::Message() << "n " << layout.n << ", row stride " << layout.strides.row
                                  << ", band " << band.lower << "," << band.upper << ", periodic "
                                  << band.periodic << ", one matrix " << one_matrix);
  const Systems systems(layout, band, one_matrix);
  const DeviceDiagonals diagonals(systems.diagonals);
  Banded<double> solver = diagonals.solver(layout, band);
  if (one_matrix) solver.with_one_matrix();
  EXPECT_LT(largest_difference(solved(solver, systems.b, true), systems.x), 1e-13);
  solver.without_pivoting();
  if (one_matrix) {
    EXPECT_LT(largest_difference(solved(solver, systems.b, true), systems.x), 1e-13);
  }
  EXPECT_LT(largest_difference(solved(solver, systems.b), systems.x), 1e-13);
  EXPECT_LT(largest_difference(solved(solver.with_pivoting(), systems.b, true), systems.x), 1e-13);
}

void expect_every_method_to_solve(const Layout& layout, bool one_matrix, bool periodic = false) {
  for (const int width : {1, 2}) expect_to_solve(layout, {width, width, periodic}, one_matrix);
}

TEST_F(BandedKernels, SweepAGridAndLeaveItsHaloAlone) {
  for (const int axis : {0, 1, 2}) {
    const Layout layout = HaloGrid{19, 7, 5, 1 + axis}.along(axis);
    for (const bool one_matrix : {false, true}) {
      for (const bool periodic : {false, true})
        expect_every_method_to_solve(layout, one_matrix, periodic);
      expect_to_solve(layout, {3, 4}, one_matrix);
    }
  }
}

TEST_F(BandedKernels, CloseARingOfEverySmallSize) {
  for (int64_t n = 1; n <= 56; ++n) {
    expect_every_method_to_solve(Layout::strided(n, 3), n % 2 == 0, true);
    expect_every_method_to_solve(Layout::interleaved(n, 3), n % 2 == 1, true);
  }
}

TEST_F(BandedKernels, CloseARingOfAClusterAndOfSeveralPasses) {
  for (const int64_t n : {1025, 1501, 9002, 70003}) {
    expect_every_method_to_solve(Layout::strided(n, 2), n == 1025, true);
    expect_every_method_to_solve(Layout::interleaved(n, 2), false, true);
  }
}

TEST_F(BandedKernels, CloseARingWhoseLastTileIsShorterThanASeam) {
  // Each is a whole number of tiles and one row, for one method or another.
  for (const int64_t rows : {9, 11, 17}) {
    for (const int64_t threads : {16 * 16, 32 * 32})
      expect_every_method_to_solve(Layout::interleaved(rows * threads + 1, 16), false, true);
  }
}

TEST_F(BandedKernels, SolveEveryClassOfWideBand) {
  const std::vector<Band> bands{{0, 0},  {0, 3},  {4, 0},   {1, 2},   {4, 4},  {8, 5},
                                {9, 10}, {3, 16}, {11, 11}, {17, 16}, {32, 1}, {32, 32}};
  for (const Band& band : bands) {
    for (const int64_t n : {1, 5, 70}) expect_to_solve(Layout::strided(n, 5), band, n == 5);
    expect_to_solve(Layout::interleaved(33, 37), band, false);
  }
}

TEST_F(BandedKernels, SweepAGridAlongEachAxis) {
  for (const auto along : {Layout::along_x, Layout::along_y, Layout::along_z}) {
    for (const bool one_matrix : {false, true})
      expect_every_method_to_solve(along(37, 21, 10), one_matrix);
  }
}

TEST_F(BandedKernels, SolveSystemsOfAClusterAndOfSeveralPasses) {
  for (const int64_t n : {1, 2, 1500, 9000, 70000}) {
    expect_every_method_to_solve(Layout::strided(n, 2), false);
    expect_every_method_to_solve(Layout::along_y(3, n, 2), n == 9000);
  }
}

TEST_F(BandedKernels, ShareAMatrixThatTakesTwoPasses) {
  expect_every_method_to_solve(Layout::strided(20000, 5), true);
}

TEST_F(BandedKernels, ShareAMatrixAmongMoreColumnsThanRunAtOnce) {
  // A prime count, so that some threads sit out the last turn.
  constexpr int64_t count = ON_GPU ? 2003 : 23;
  for (const int64_t n : {600, 601}) {
    expect_every_method_to_solve(Layout::strided(n, count), true);
    expect_every_method_to_solve(Layout::along_y(count, n, 2), true);
  }
  expect_every_method_to_solve(Layout::strided(9001, count / 10), true);
}

TEST_F(BandedKernels, ShareAMatrixInAClusterForSeveralRounds) {
  constexpr int64_t count = ON_GPU ? 1009 : 11;
  expect_every_method_to_solve(Layout::strided(4501, count), true);
  expect_every_method_to_solve(Layout::interleaved(701, 7 * count), true);
}

TEST_F(BandedKernels, SolveWhereverBAndXBeginWithinSixteenBytes) {
  const Layout layout = Layout::strided(77, 9);
  for (const bool one_matrix : {false, true}) {
    const Systems systems(layout, {1, 1}, one_matrix);
    const std::vector<DeviceArray<double>> a(systems.diagonals.begin(), systems.diagonals.end());
    Banded<double> solver(layout, a[0].data(), a[1].data(), a[2].data());
    solver.without_pivoting();
    if (one_matrix) solver.with_one_matrix();
    const auto placed = [](Vector values, int offset) {
      values.insert(values.begin(), offset, outside);
      values.push_back(outside);
      return values;
    };
    for (const int offsets : {0, 1, 2, 3}) {
      const int of_b = offsets % 2, of_x = offsets / 2;
      const DeviceArray b(placed(systems.b, of_b)), x(placed(systems.b, of_x));
      solver.solve(b.data() + of_b, x.data() + of_x, nullptr, 0);
      EXPECT_LT(largest_difference(x.values(), placed(systems.x, of_x)), 1e-13) << offsets;
    }
  }
}

TEST_F(BandedKernels, SolveALargeBatchWhicheverMethodItsRowsSuggest) {
  const Layout layout = Layout::interleaved(3001, ON_GPU ? 2001 : 61);
  for (const bool is_weak : {false, true})
    expect_to_solve(layout, {.lower = 1, .upper = 1, .is_weak = is_weak}, false);
}

TEST_F(BandedKernels, SolveLongSystemsThatShareTheirTiles) {
  for (const bool periodic : {false, true})
    expect_to_solve(Layout::strided(3001, 35), {2, 2, periodic}, false);
}

TEST_F(BandedKernels, ReportASharedZeroPivotForEveryColumn) {
  constexpr int64_t n = 600, count = ON_GPU ? 2003 : 23;
  const DeviceArray zeros{Vector(n)};
  Banded<double> solver(Layout::strided(n, count), zeros.data(), zeros.data(), zeros.data());
  for (const bool factors_first : {false, true}) {
    const DeviceArray flags(std::vector<int32_t>(count, -1));
    solved(solver.with_one_matrix().without_pivoting().reporting_to(flags.data()),
           Vector(n * count, 1), factors_first);
    EXPECT_EQ(flags.values(), std::vector<int32_t>(count, SOLVERBENCH_ZERO_PIVOT));
  }
}

TEST_F(BandedKernels, SolveEnoughSystemsForAThreadEach) {
  for (const int64_t n : {1, 14, 15})
    expect_every_method_to_solve(Layout::along_y(4099, n, 2), n == 15);
  // Contiguous rows arrive 32 at a time, on the way out and again on the way back.
  for (const int64_t n : {1, 30, 71}) expect_every_method_to_solve(Layout::strided(n, 8197), false);
}

TEST_F(BandedKernels, SayWhichSystemsMetAZeroPivot) {
  constexpr int64_t n = 50;
  Vector diagonal(3 * n, 4);
  diagonal[n + 20] = 0;
  const DeviceArray d(diagonal);
  const DeviceArray zeros(Vector(3 * n));
  for (const int width : {1, 3}) {
    const DeviceArray flags(std::vector<int32_t>(3, -1));
    std::vector<const double*> diagonals(2 * width + 1, zeros.data());
    diagonals[width] = d.data();
    Banded<double> solver(Layout::strided(n, 3), width, diagonals);
    const Vector x = solved(solver.with_pivoting().reporting_to(flags.data()), Vector(3 * n, 2));
    EXPECT_EQ(flags.values(),
              (std::vector<int32_t>{SOLVERBENCH_SOUND, SOLVERBENCH_ZERO_PIVOT, SOLVERBENCH_SOUND}));
    EXPECT_EQ(x.front(), 0.5);
    EXPECT_EQ(x.back(), 0.5);
  }
}

int32_t finding_for(const Vector& dl, const Vector& d, const Vector& du, bool pivots) {
  const DeviceArray lower(dl), diagonal(d), upper(du);
  const DeviceArray flag(std::vector<int32_t>{-1});
  Banded<double> solver(Layout::strided(std::ssize(d), 1), lower.data(), diagonal.data(),
                        upper.data());
  if (!pivots) solver.without_pivoting();
  solved(solver.reporting_to(flag.data()), Vector(d.size()));
  return flag.values()[0];
}

TEST_F(BandedKernels, SayWhichLongSystemsMetAZeroPivotWithoutPivoting) {
  constexpr int64_t n = 30000;
  const DeviceArray beside(Vector(3 * n, 0));
  for (const bool has_zero : {false, true}) {
    Vector values(3 * n, 2);
    if (has_zero) values[n + 20000] = 0;
    const DeviceArray d(values);
    const DeviceArray flags(std::vector<int32_t>(3, 9));
    Banded<double> solver(Layout::strided(n, 3), beside.data(), d.data(), beside.data());
    const Vector x = solved(solver.without_pivoting().reporting_to(flags.data()), Vector(3 * n, 2));
    EXPECT_EQ(flags.values(), (std::vector<int32_t>{0, has_zero ? SOLVERBENCH_ZERO_PIVOT : 0, 0}));
    EXPECT_EQ(std::isfinite(x[n + 20000]), !has_zero);
    EXPECT_EQ(x.back(), 1);
  }
}

TEST_F(BandedKernels, TellACancelledColumnFromOneThatWasAlwaysZero) {
  // A thread holds 17 rows, so with and without padding. Every step is exact in binary.
  for (const size_t n : {5, 17, 18, 33, 34}) {
    SCOPED_TRACE(n);
    // x[i] = x[i + 1], and the last row repeats the one before.
    Vector dl(n, 0), d(n, 1), du(n, -1);
    dl.back() = -1;
    EXPECT_EQ(finding_for(dl, d, du, true), SOLVERBENCH_CANCELLED_PIVOT);
    d.back() = 2;
    EXPECT_EQ(finding_for(dl, d, du, true), SOLVERBENCH_SOUND);
    d.front() = 0;
    EXPECT_EQ(finding_for(dl, d, du, true), SOLVERBENCH_ZERO_PIVOT);
  }
  EXPECT_EQ(finding_for({0, 1}, {0, 0}, {1, 0}, false), SOLVERBENCH_ZERO_PIVOT);
}

}  // namespace
}  // namespace solverbench::kernels
