// What the library promises beyond the cases that the validate suite can state.
#include <random>
#include <set>

#include "tests/kernels/device.hpp"

namespace solverbench::kernels {
namespace {

using BandedKernels = KernelTest;
using Vector = std::vector<double>;

/// Dominant systems with a known x. The ends outside the matrix are NaN.
struct Systems {
  std::vector<Vector> diagonals;
  Vector x, b;

  Systems(const Layout& layout, int width, bool one_matrix) {
    const int64_t size = layout.n * layout.inner * layout.outer;
    std::mt19937 random(1);
    const auto draw = [&](double middle) {
      Vector values(size);
      for (double& value : values) value = middle + std::uniform_real_distribution(-1., 1.)(random);
      return values;
    };
    for (int k = -width; k <= width; ++k) diagonals.push_back(draw(k == 0 ? 6 : 0));
    x = draw(0);
    b.resize(size);
    const solverbench_strides& strides = layout.strides;
    for (int64_t item = 0; item < size; ++item) {
      const int64_t row = item % layout.n;
      const int64_t system = item / layout.n;
      const int64_t at = row * strides.row + system % layout.inner * strides.inner +
                         system / layout.inner * strides.outer;
      for (int k = -width; k <= width; ++k) {
        double& entry = diagonals[width + k][one_matrix ? row : at];
        if (row + k < 0 || row + k >= layout.n) {
          entry = NAN;
        } else {
          b[at] += entry * x[at + k * strides.row];
        }
      }
    }
  }
};

/// In place, and through a graph.
Vector solved(const Banded<double>& solver, const Vector& b) {
  const DeviceArray x(b);
  const size_t bytes = solver.workspace_bytes();
  const auto workspace = device_bytes(bytes);
  run_captured(
      [&](void* stream) { solver.solve(x.data(), x.data(), workspace.get(), bytes, stream); });
  return x.values();
}

void expect_every_method_to_solve(const Layout& layout, bool one_matrix) {
  for (const int width : {1, 2}) {
    const Systems systems(layout, width, one_matrix);
    const std::vector<DeviceArray<double>> a(systems.diagonals.begin(), systems.diagonals.end());
    auto solver = width == 1 ? Banded<double>(layout, a[0].data(), a[1].data(), a[2].data())
                             : Banded<double>(layout, a[0].data(), a[1].data(), a[2].data(),
                                              a[3].data(), a[4].data());
    if (one_matrix) solver.with_one_matrix();
    SCOPED_TRACE(testing::Message() << "n " << layout.n << ", width " << width);
    EXPECT_LT(largest_difference(solved(solver, systems.b), systems.x), 1e-13);
    EXPECT_LT(largest_difference(solved(solver.with_pivoting(), systems.b), systems.x), 1e-13);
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

TEST_F(BandedKernels, ReportASharedZeroPivotForEveryColumn) {
  constexpr int64_t n = 600, count = ON_GPU ? 2003 : 23;
  const DeviceArray zeros{Vector(n)};
  const DeviceArray flags(std::vector<int32_t>(count, -1));
  Banded<double> solver(Layout::strided(n, count), zeros.data(), zeros.data(), zeros.data());
  solved(solver.with_one_matrix().reporting_to(flags.data()), Vector(n * count, 1));
  EXPECT_EQ(flags.values(), std::vector<int32_t>(count, SOLVERBENCH_ZERO_PIVOT));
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
  const DeviceArray flags(std::vector<int32_t>(3, -1));
  Banded<double> solver(Layout::strided(n, 3), zeros.data(), d.data(), zeros.data());
  const Vector x = solved(solver.with_pivoting().reporting_to(flags.data()), Vector(3 * n, 2));
  EXPECT_EQ(flags.values(),
            (std::vector<int32_t>{SOLVERBENCH_SOUND, SOLVERBENCH_ZERO_PIVOT, SOLVERBENCH_SOUND}));
  EXPECT_EQ(x.front(), 0.5);
  EXPECT_EQ(x.back(), 0.5);
}

int32_t finding_for(const Vector& dl, const Vector& d, const Vector& du, bool pivots) {
  const DeviceArray lower(dl), diagonal(d), upper(du);
  const DeviceArray flag(std::vector<int32_t>{-1});
  Banded<double> solver(Layout::strided(std::ssize(d), 1), lower.data(), diagonal.data(),
                        upper.data());
  if (pivots) solver.with_pivoting();
  solved(solver.reporting_to(flag.data()), Vector(d.size(), 1));
  return flag.values()[0];
}

TEST_F(BandedKernels, TellACancelledColumnFromOneThatWasAlwaysZero) {
  // Two threads hold 34 rows, so with and without padding. Every step is exact in binary.
  for (const size_t n : {18, 33, 34}) {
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

TEST_F(BandedKernels, RefuseTooSmallAWorkspaceAndNoRows) {
  const DeviceArray array(Vector(1 << 20));
  double* a = array.data();
  const Banded<double> solver(Layout::strided(1 << 20, 1), a, a, a);
  EXPECT_THROW(solver.solve(a, a, a, solver.workspace_bytes() - 1), Error);
  EXPECT_THROW(Banded<double>(Layout::strided(0, 1), a, a, a).solve(a, a, nullptr, 0), Error);
  EXPECT_NO_THROW(Banded<double>(Layout::strided(5, 0), a, a, a).solve(a, a, nullptr, 0));
}

TEST_F(BandedKernels, RefuseExactlyTheStridesThatMakeUnknownsOverlap) {
  const DeviceArray zeros(Vector(4)), ones(Vector(4, 1)), x(Vector(400));
  std::mt19937 random(18);
  const auto draw = [&](int least, int most) {
    return std::uniform_int_distribution<int64_t>(least, most)(random);
  };
  for (int trial = 0; trial < 1000; ++trial) {
    const Layout layout{
        draw(1, 4), draw(1, 4), draw(1, 4), {draw(0, 9), draw(-9, 9), draw(-30, 30)}};
    const auto& [n, inner, outer, strides] = layout;
    std::set<int64_t> places;
    for (int64_t k = 0; k < n * inner * outer; ++k)
      places.insert(k % n * strides.row + k / n % inner * strides.inner +
                    k / n / inner * strides.outer);
    Banded<double> solver(layout, zeros.data(), ones.data(), zeros.data());
    const auto solve = [&] {
      solver.with_one_matrix().solve(x.data() + 200, x.data() + 200, nullptr, 0);
    };
    if (std::ssize(places) == n * inner * outer) {
      EXPECT_NO_THROW(solve()) << trial;
    } else {
      EXPECT_THROW(solve(), Error) << trial;
    }
  }
}

}  // namespace
}  // namespace solverbench::kernels
