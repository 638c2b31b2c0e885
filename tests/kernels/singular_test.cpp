// By default a singular system gets one of its solutions or, if it has none, NaN.
#include <algorithm>
#include <numeric>

#include "tests/kernels/systems.hpp"

namespace solverbench::kernels {
namespace {

using SingularSystems = KernelTest;

enum class Sharing { none, one_matrix, factored, shifted };

/// A pressure equation: the Laplacian of a graph that joins each cell to those within the band.
/// Every third system has a source and no sink, and so no solution. The others have both.
template <class T>
struct Pressure {
  Layout layout;
  Band band;
  std::vector<std::vector<T>> diagonals;
  std::vector<T> b;

  static bool is_consistent(int64_t system) { return system % 3 != 1; }
  int64_t place(int64_t row, int64_t system) const {
    return (row + layout.n) % layout.n * layout.strides.row + system * layout.strides.inner;
  }

  /// The weights are eighths, so the matrix is exactly singular, but its elimination rounds.
  Pressure(const Layout& layout, const Band& band, bool varies)
      : layout(layout),
        band(band),
        diagonals(2 * band.lower + 1, std::vector<T>(layout.n * layout.inner)),
        b(diagonals[0]) {
    const int width = band.lower;
    for (int64_t item = 0; item < std::ssize(b); ++item) {
      const int64_t row = item % layout.n, system = item / layout.n;
      for (int k = 1; k <= width && (band.periodic || row + k < layout.n); ++k) {
        const T weight = varies ? static_cast<T>(5 + (row * row + 3 * row + k) % 7) / 8 : 1;
        diagonals[width + k][place(row, system)] = -weight;
        diagonals[width - k][place(row + k, system)] = -weight;
        diagonals[width][place(row, system)] += weight;
        diagonals[width][place(row + k, system)] += weight;
      }
      if (row > 0) continue;
      b[place(system % (layout.n - 1), system)] = 1;
      if (is_consistent(system)) b[place(-1, system)] = -1;
    }
  }

  /// The largest residual and the largest unknown of a system. NaN counts as the largest.
  std::pair<double, double> measure(const std::vector<T>& x, int64_t system) const {
    std::vector<double> product(layout.n), side(layout.n), unknowns(layout.n);
    for (int64_t row = 0; row < layout.n; ++row) {
      for (int k = -band.lower; k <= band.upper; ++k) {
        const double entry = diagonals[band.lower + k][place(row, system)];
        if (entry != 0) product[row] += entry * x[place(row + k, system)];
      }
      side[row] = b[place(row, system)];
      unknowns[row] = x[place(row, system)];
    }
    return {largest_difference(product, side), largest_difference(unknowns, Vector(layout.n))};
  }
};

template <class T>
void expect_a_solution_or_nan(const Layout& layout, const Band& band, bool varies,
                              Sharing sharing) {
  SCOPED_TRACE(testing::Message() << sizeof(T) << " bytes, n " << layout.n << ", row stride "
                                  << layout.strides.row << ", width " << band.lower << ", periodic "
                                  << band.periodic << ", varies " << varies << ", sharing "
                                  << static_cast<int>(sharing));
  const Pressure<T> given(layout, band, varies);
  const Pressure<T> one(Layout::strided(layout.n, 1), band, varies);
  const DeviceDiagonals<T> diagonals(sharing == Sharing::none ? given.diagonals : one.diagonals);
  const DeviceArray flags(std::vector<int32_t>(layout.inner, -1));
  Banded<T> solver = diagonals.solver(layout, band);
  const DeviceArray no_shifts(std::vector<T>(layout.inner));
  if (sharing != Sharing::none) solver.with_one_matrix();
  if (sharing == Sharing::shifted) solver.with_shift(no_shifts.data());
  const auto x = solved(solver.reporting_to(flags.data()), given.b, sharing == Sharing::factored);
  const auto findings = flags.values();
  for (int64_t system = 0; system < layout.inner; ++system) {
    const auto [residual, size] = given.measure(x, system);
    ASSERT_EQ(findings[system] != SOLVERBENCH_ZERO_PIVOT, given.is_consistent(system)) << system;
    if (given.is_consistent(system)) {
      ASSERT_LT(residual, 100 * band.lower * std::numeric_limits<T>::epsilon() * size) << system;
      // The part along the null vector must not swamp the rest, which is at most about 2n.
      ASSERT_LT(size, 1000 * layout.n) << system;
    } else {
      for (int64_t row = 0; row < layout.n; ++row)
        ASSERT_TRUE(std::isnan(x[given.place(row, system)]));
    }
  }
}

const Band bands[]{{1, 1}, {2, 2}, {1, 1, true}, {2, 2, true}, {3, 3}, {9, 9}};

TEST_F(SingularSystems, GetASolutionOrNanAtEverySize) {
  for (const int64_t n : {2, 3, 5, 11, 16, 17, 18, 33, 34, 35, 100, 256, 1000}) {
    for (const Band& band : bands) {
      if (band.periodic && n <= 2 * band.lower) continue;
      for (const Sharing sharing : {Sharing::none, Sharing::one_matrix, Sharing::factored}) {
        for (const bool varies : {false, true}) {
          expect_a_solution_or_nan<double>(Layout::strided(n, 3), band, varies, sharing);
          expect_a_solution_or_nan<float>(Layout::interleaved(n, 3), band, varies, sharing);
        }
      }
    }
  }
}

TEST_F(SingularSystems, GetASolutionOrNanInAClusterAndInSeveralPasses) {
  for (const int64_t n : {5003, 40001}) {
    for (const Band& band : bands) {
      for (const Sharing sharing : {Sharing::none, Sharing::one_matrix})
        expect_a_solution_or_nan<double>(Layout::strided(n, 2), band, true, sharing);
    }
  }
}

TEST_F(SingularSystems, GetASolutionOrNanInALargeBatch) {
  for (const Band& band : bands) {
    const int64_t count = ON_GPU || band.lower == 2 ? 20011 : 3001 / band.lower;
    expect_a_solution_or_nan<double>(Layout::interleaved(ON_GPU ? 203 : 23, count), band, true,
                                     Sharing::none);
  }
}

TEST_F(SingularSystems, GetASolutionOrNanAmongLinesWithAShift) {
  for (const int64_t n : {33, 48, 64, 65, 100, 129, 256, 1000}) {
    const int64_t count = (ON_GPU ? 450'000 : 14'000) / n;
    for (const bool varies : {false, true}) {
      expect_a_solution_or_nan<double>(Layout::strided(n, count), {1, 1}, varies, Sharing::shifted);
      expect_a_solution_or_nan<float>(Layout::interleaved(n, count), {1, 1}, varies,
                                      Sharing::shifted);
    }
  }
}

TEST_F(SingularSystems, GetNanForARandomRightHandSide) {
  std::mt19937 random(1);
  for (const Band& band : bands) {
    const Layout layout = Layout::strided(3000, 20);
    Pressure<double> given(layout, band, false);
    for (double& value : given.b) value = std::normal_distribution()(random);
    const DeviceDiagonals<double> diagonals(given.diagonals);
    const Vector x = solved(diagonals.solver(layout, band), given.b);
    EXPECT_TRUE(std::ranges::all_of(x, [](double value) { return std::isnan(value); }))
        << band.lower;
  }
}

TEST_F(SingularSystems, AreToldFromThoseThatOnlyComeClose) {
  for (const Band& band : bands) {
    const Layout layout = Layout::strided(300, 3);
    Pressure<double> given(layout, band, true);
    for (double& entry : given.diagonals[band.lower]) entry += 1e-12;
    const DeviceDiagonals<double> diagonals(given.diagonals);
    const auto [residual, size] = given.measure(solved(diagonals.solver(layout, band), given.b), 1);
    EXPECT_NEAR(size * 1e-12 * 300, 1, 0.01) << band.lower;
    EXPECT_LT(residual, 1e-3);
  }
}

}  // namespace
}  // namespace solverbench::kernels
