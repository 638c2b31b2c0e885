// The call with no options is right without dominance.
#include <algorithm>
#include <array>
#include <complex>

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

/// One system in `every` gets a tiny diagonal in a few rows, which lie anywhere in it.
void expect_to_find_the_hard_systems(const Layout& layout, const Band& band, int every = 7,
                                     bool one_matrix = false) {
  SCOPED_TRACE(testing::Message() << "n " << layout.n << ", row stride " << layout.strides.row
                                  << ", width " << band.lower << ", periodic " << band.periodic);
  Systems systems(layout, band, one_matrix);
  for (int64_t system = 0; system < layout.inner; system += every) {
    const int64_t first = (one_matrix ? layout.n / 2 : system * 5003) % (layout.n - 8);
    for (const int64_t row : {first, first + 3, first + 6}) {
      for (int k = -band.lower; k <= band.upper; ++k)
        systems.entry(system, row, k) = k == 1 ? 1 : 1e-14;
      systems.entry(system, row + 1, -1) = 3 * (band.lower + band.upper);
    }
  }
  systems.multiply();
  const DeviceDiagonals diagonals(systems.diagonals);
  const DeviceArray flags(std::vector<int32_t>(layout.inner, -1));
  Banded<double> solver = diagonals.solver(layout, band);
  if (one_matrix) solver.with_one_matrix();
  for (const bool factors_first : {false, true}) {
    if (factors_first && !one_matrix) break;
    const Vector x = solved(solver.reporting_to(flags.data()), systems.b, factors_first);
    EXPECT_LT(largest_difference(x, systems.x), 1e-11);
    EXPECT_EQ(flags.values(), std::vector<int32_t>(layout.inner, SOLVERBENCH_SOUND));
  }
  EXPECT_FALSE(largest_difference(solved(solver.without_pivoting(), systems.b), systems.x) < 1e-8);
}

constexpr int64_t large = ON_GPU ? 5'000'000 : 150'000;
const Band narrow_bands[]{{1, 1}, {2, 2}, {1, 1, true}, {2, 2, true}};

TEST_F(DefaultCall, PivotsInTheFewSystemsOfALargeBatchThatNeedIt) {
  for (const int64_t n : {37, 601, 2500}) {
    for (const Band& band : narrow_bands) {
      expect_to_find_the_hard_systems(Layout::strided(n, large / n), band);
      expect_to_find_the_hard_systems(Layout::interleaved(n, large / n), band);
    }
  }
}

TEST_F(DefaultCall, PivotsInPlaceInALongSystemWithAFewHardRows) {
  for (const int64_t n : {3001, 30011}) {
    const int64_t count = std::max<int64_t>(2 * large / n, 5);
    for (const Band& band : narrow_bands) {
      expect_to_find_the_hard_systems(Layout::strided(n, count), band, 2);
      expect_to_find_the_hard_systems(Layout::interleaved(n, count), band, 2);
    }
  }
}

TEST_F(DefaultCall, PivotsForASharedMatrixWithAFewHardRows) {
  for (const int64_t n : {37, 601, 30011}) {
    for (const Band& band : narrow_bands) {
      expect_to_find_the_hard_systems(Layout::strided(n, large / n), band, 1, true);
      expect_to_find_the_hard_systems(Layout::interleaved(n, large / n), band, 1, true);
    }
  }
}

TEST_F(DefaultCall, PivotsInTheFewWideBandsThatNeedIt) {
  for (const Band& band : {Band{1, 2}, Band{4, 4}, Band{9, 7}, Band{20, 32}}) {
    const int64_t count = large / 70 / band.upper;
    expect_to_find_the_hard_systems(Layout::strided(70, count), band);
    expect_to_find_the_hard_systems(Layout::interleaved(70, count), band);
  }
}

TEST_F(DefaultCall, PivotsAtOnceInALargeBatchWhereEveryRowNeedsIt) {
  for (const int width : {1, 2, 3}) {
    const Layout layout = Layout::interleaved(20, large / 15);
    const size_t size = layout.n * layout.inner;
    std::vector<Vector> values(2 * width + 1, Vector(size));
    values[width - 1] = values[width + 1] = Vector(size, 1);
    values[width] = Vector(size, 1e-18);
    Vector b(size, 2);
    std::fill_n(b.begin(), layout.inner, 1);
    std::fill_n(b.rbegin(), layout.inner, 1);
    const DeviceDiagonals diagonals(values);
    EXPECT_LT(
        largest_difference(solved(diagonals.solver(layout, {width, width}), b), Vector(size, 1)),
        1e-12);
  }
}

/// Equal rows with these three entries, in a band of that width. The values of b are real.
template <class T>
void expect_small_residual(const std::array<double, 3>& row, const Band& band, int64_t n,
                           int64_t count) {
  SCOPED_TRACE(testing::Message() << "diagonal " << row[1] << ", n " << n);
  std::vector diagonals(band.lower + band.upper + 1, std::vector<T>(n * count));
  for (int k = 0; k < 3; ++k) std::ranges::fill(diagonals[band.lower - 1 + k], row.at(k));
  std::mt19937 random(1);
  std::vector<T> b(n * count);
  std::ranges::generate(b, [&] { return std::uniform_real_distribution(-1., 1.)(random); });
  const DeviceDiagonals given(diagonals);
  const std::vector<T> x = solved(given.solver(Layout::strided(n, count), band), b);
  long double worst = 0;
  for (int64_t first = 0; first < n * count; first += n) {
    long double residual = 0, size = 0;
    for (int64_t i = 0; i < n; ++i) {
      long double rest = std::real(b[first + i]);
      for (int k = i == 0 ? 1 : 0; k < (i + 1 == n ? 2 : 3); ++k)
        rest -= static_cast<long double>(row.at(k)) * std::real(x[first + i + k - 1]);
      ASSERT_TRUE(std::isfinite(rest));
      residual = std::max(residual, std::abs(rest));
      size = std::max<long double>(size, std::abs(x[first + i]));
    }
    worst = std::max(worst, residual / size);
  }
  EXPECT_LT(worst / (std::abs(row[0]) + std::abs(row[1]) + std::abs(row[2])), 20 * 0x1p-53);
}

TEST_F(DefaultCall, CarriesNoRowThroughALongMatrixOfConvectionOrWaves) {
  for (const auto& row : {std::array{-13., 2., 11.}, std::array{1., -0.3, 1.}}) {
    expect_small_residual<double>(row, {3, 1}, 450, 40);                  // A team for each.
    expect_small_residual<double>(row, {3, 1}, large, 2);                 // In parts.
    expect_small_residual<std::complex<double>>(row, {2, 2}, 400, 1024);  // A thread for each.
  }
}

TEST_F(DefaultCall, AllocatesItsOwnWorkspaceIfAsked) {
  const Systems given(Layout::strided(20011, 3), {1, 1}, false);
  const std::vector<DeviceArray<double>> a(given.diagonals.begin(), given.diagonals.end());
  for (const bool in_graph : {true, false}) {
    const DeviceArray x(given.b);
    const solverbench_systems systems{.type = SOLVERBENCH_DOUBLE,
                                      .lower = 1,
                                      .upper = 1,
                                      .n = given.layout.n,
                                      .inner = 3,
                                      .outer = 1,
                                      .diagonals = {a[0].data(), a[1].data(), a[2].data()},
                                      .matrix = given.layout.strides,
                                      .b = x.data(),
                                      .x = x.data(),
                                      .vectors = given.layout.strides};
    const auto solve = [&](void* stream) {
      require(solverbench_systems_solve_allocating(&systems, stream));
    };
    in_graph ? run_captured(solve) : solve(nullptr);
    EXPECT_LT(largest_difference(x.values(), given.x), 1e-13);
  }
}

}  // namespace
}  // namespace solverbench::kernels
