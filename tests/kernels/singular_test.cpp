// By default a singular system gets one of its solutions or, if it has none, NaN.
#include <algorithm>
#include <numbers>
#include <numeric>

#include "tests/kernels/systems.hpp"

namespace solverbench::kernels {
namespace {

using SingularSystems = KernelTest;

enum class Sharing { none, one_matrix, factored, shifted };

/// Upwind convection. In the advective form the rows add up to zero, and in the conservative form
/// the columns do. The flow has a direction in each half of the domain.
struct Flow {
  bool is_conservative = false;
  int first_half = 0, second_half = 0;
};

struct Terms {
  bool varies;  ///< The diffusivity.
  Flow flow = {};
  bool is_smooth = false;  ///< b.
};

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
  Pressure(const Layout& layout, const Band& band, const Terms& terms)
      : layout(layout),
        band(band),
        diagonals(2 * band.lower + 1, std::vector<T>(layout.n * layout.inner)),
        b(diagonals[0]) {
    const int width = band.lower;
    for (int64_t item = 0; item < std::ssize(b); ++item) {
      const int64_t row = item % layout.n, system = item / layout.n;
      for (int k = 1; k <= width && (band.periodic || row + k < layout.n); ++k) {
        const T weight = terms.varies ? static_cast<T>(5 + (row * row + 3 * row + k) % 7) / 8 : 1;
        diagonals[width + k][place(row, system)] = -weight;
        diagonals[width - k][place(row + k, system)] = -weight;
        diagonals[width][place(row, system)] += weight;
        diagonals[width][place(row + k, system)] += weight;
      }
      if (row > 0) continue;
      b[place(system % (layout.n - 1), system)] = 1;
      if (is_consistent(system)) b[place(-1, system)] = -1;
    }
    for (int64_t system = 0; system < layout.inner; ++system) {
      if (terms.flow.first_half != 0) add_flow(terms.flow, system);
      if (terms.is_smooth) make_smooth(system);
    }
  }

  /// The Péclet number of the whole domain is about 100. A consistent b is A times small integers.
  void add_flow(const Flow& flow, int64_t system) {
    const int width = band.lower;
    const T speed = static_cast<T>(100 * width * width * width) / static_cast<T>(layout.n + 1);
    for (int64_t row = 0; row + 1 < layout.n; ++row) {
      const int direction = row < layout.n / 2 ? flow.first_half : flow.second_half;
      const int64_t from = direction > 0 ? row : row + 1, to = from + direction;
      diagonals[width - direction][place(to, system)] -= speed;
      diagonals[width][place(flow.is_conservative ? from : to, system)] += speed;
    }
    for (int64_t row = 0; row < layout.n; ++row) {
      T& side = b[place(row, system)] = is_consistent(system) ? 0 : 1;
      for (int k = -width; k <= width && is_consistent(system); ++k) {
        const int64_t column = (row + k + layout.n) % layout.n;
        side += diagonals[width + k][place(row, system)] * static_cast<T>(column * column % 7);
      }
    }
  }

  /// One wave, whose x is n² times as large. A constant makes it inconsistent.
  void make_smooth(int64_t system) {
    for (int64_t row = 0; row < layout.n; ++row) {
      const double phase =
          2 * std::numbers::pi * static_cast<double>(row) / static_cast<double>(layout.n);
      b[place(row, system)] = static_cast<T>(std::cos(phase) + (is_consistent(system) ? 0 : 0.1));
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
void expect_a_solution_or_nan(const Layout& layout, const Band& band, const Terms& terms,
                              Sharing sharing) {
  SCOPED_TRACE(testing::Message() << sizeof(T) << " bytes, n " << layout.n << ", row stride "
                                  << layout.strides.row << ", width " << band.lower << ", periodic "
                                  << band.periodic << ", varies " << terms.varies << ", sharing "
                                  << static_cast<int>(sharing) << ", flow " << terms.flow.first_half
                                  << ' ' << terms.flow.second_half << ", conservative "
                                  << terms.flow.is_conservative);
  const Pressure<T> given(layout, band, terms);
  const Pressure<T> one(Layout::strided(layout.n, 1), band, terms);
  const DeviceDiagonals<T> diagonals(sharing == Sharing::none ? given.diagonals : one.diagonals);
  const DeviceArray flags(std::vector<int32_t>(layout.inner, -1));
  Banded<T> solver = diagonals.solver(layout, band);
  const DeviceArray no_shifts(std::vector<T>(layout.inner));
  if (sharing != Sharing::none) solver.with_one_matrix();
  if (sharing == Sharing::shifted) solver.with_shift(no_shifts.data());
  const auto x = solved(solver.reporting_to(flags.data()), given.b, sharing == Sharing::factored);
  const auto findings = flags.values();
  // In a conservation law, a diagonal entry is about half its row.
  const double norm = 2 * *std::ranges::max_element(one.diagonals[band.lower]);
  for (int64_t system = 0; system < layout.inner; ++system) {
    const auto [residual, size] = given.measure(x, system);
    ASSERT_EQ(findings[system] != SOLVERBENCH_ZERO_PIVOT, given.is_consistent(system)) << system;
    if (given.is_consistent(system)) {
      ASSERT_LT(residual, 16 * std::numeric_limits<T>::epsilon() * norm * size) << system;
      // The part along the null vector must not swamp the rest, which is at most about 2n, or
      // n²/40.
      ASSERT_LT(size, (terms.is_smooth ? 10 * layout.n : 1000) * layout.n) << system;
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
          expect_a_solution_or_nan<double>(Layout::strided(n, 3), band, {varies}, sharing);
          expect_a_solution_or_nan<float>(Layout::interleaved(n, 3), band, {varies}, sharing);
        }
      }
    }
  }
}

TEST_F(SingularSystems, GetASolutionOrNanInAClusterAndInSeveralPasses) {
  for (const int64_t n : {5003, 40001}) {
    for (const Band& band : bands) {
      for (const Sharing sharing : {Sharing::none, Sharing::one_matrix})
        expect_a_solution_or_nan<double>(Layout::strided(n, 2), band, {true}, sharing);
    }
  }
}

TEST_F(SingularSystems, GetASolutionOrNanInALargeBatch) {
  for (const Band& band : bands) {
    const int64_t count = ON_GPU || band.lower == 2 ? 20011 : 3001 / band.lower;
    expect_a_solution_or_nan<double>(Layout::interleaved(ON_GPU ? 203 : 23, count), band, {true},
                                     Sharing::none);
  }
}

TEST_F(SingularSystems, GetASolutionOrNanAmongLinesWithAShift) {
  for (const int64_t n : {33, 48, 64, 65, 100, 129, 256, 1000}) {
    const int64_t count = (ON_GPU ? 450'000 : 14'000) / n;
    for (const bool varies : {false, true}) {
      expect_a_solution_or_nan<double>(Layout::strided(n, count), {1, 1}, {varies},
                                       Sharing::shifted);
      expect_a_solution_or_nan<float>(Layout::interleaved(n, count), {1, 1}, {varies},
                                      Sharing::shifted);
    }
  }
}

/// Few systems and many, short ones and long, so that each method gets some.
template <class T>
void expect_that_of_each_method(const Terms& terms, std::initializer_list<int64_t> sizes) {
  for (const int64_t n : sizes) {
    const int64_t many = std::max<int64_t>(3, (ON_GPU ? 450'000 : 14'000) / n);
    for (const Band& band : {Band{1, 1}, Band{2, 2}, Band{1, 1, true}, Band{3, 3}}) {
      expect_a_solution_or_nan<T>(Layout::strided(n, 3), band, terms, Sharing::none);
      for (const Sharing sharing : {Sharing::none, Sharing::one_matrix, Sharing::shifted}) {
        expect_a_solution_or_nan<T>(Layout::interleaved(n, band.lower < 3 ? many : 3), band, terms,
                                    sharing);
      }
    }
  }
}

TEST_F(SingularSystems, GetASolutionOrNanWhereConvectionLeavesNoSmallPivot) {
  for (const bool is_conservative : {false, true}) {
    for (const auto& [first, second] : {std::pair{1, 1}, {-1, -1}, {1, -1}, {-1, 1}})
      expect_that_of_each_method<double>({true, {is_conservative, first, second}}, {24, 300, 9000});
  }
}

TEST_F(SingularSystems, GetASolutionWhereConstantCoefficientsMakeEliminationExact) {
  for (int64_t n = 100; n < 2000; n += 37) {
    const Layout layout = Layout::strided(n, 1);
    const Pressure<double> given(layout, {1, 1}, {false, {true, -1, -1}});
    // Diagonals of zeros bring it to the methods for wide bands, which eliminate row by row.
    auto wide = given.diagonals;
    wide.insert(wide.begin(), 2, Vector(n));
    const DeviceDiagonals<double> diagonals(wide);
    const auto [residual, size] =
        given.measure(solved(diagonals.solver(layout, {3, 1}), given.b), 0);
    EXPECT_LT(residual, 1e-10) << n;
  }
}

TEST_F(SingularSystems, GetASolutionWhereEliminationKeepsTheRowSumsOfAWideBandAtZero) {
  for (int64_t n = 1500; n < 4000; n += 37) {
    const Layout layout = Layout::strided(n, 1);
    const Pressure<double> given(layout, {3, 3}, {false, {false, 1, -1}});
    const DeviceDiagonals<double> diagonals(given.diagonals);
    const auto [residual, size] =
        given.measure(solved(diagonals.solver(layout, {3, 3}), given.b), 0);
    EXPECT_LT(residual, 1e-8) << n;
  }
}

TEST_F(SingularSystems, GetASolutionForASmoothRightHandSideInSinglePrecision) {
  for (const bool varies : {false, true})
    expect_that_of_each_method<float>({.varies = varies, .is_smooth = true}, {512, 1000});
}

TEST_F(SingularSystems, AreToldFromThoseWithASinkBetweenTheWalls) {
  for (const Band& band : bands) {
    for (const bool is_conservative : {false, true}) {
      const Layout layout = Layout::strided(700, 3);
      Pressure<double> given(layout, band, {true, {is_conservative, 1, -1}});
      for (int64_t row = 20; row < 680; ++row)
        given.diagonals[band.lower][given.place(row, 1)] += 1;
      const DeviceDiagonals<double> diagonals(given.diagonals);
      const auto [residual, size] =
          given.measure(solved(diagonals.solver(layout, band), given.b), 1);
      EXPECT_LT(residual, 1e-9) << band.lower;
    }
  }
}

TEST_F(SingularSystems, GetNanForARandomRightHandSide) {
  std::mt19937 random(1);
  for (const Band& band : bands) {
    const Layout layout = Layout::strided(3000, 20);
    Pressure<double> given(layout, band, {false});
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
    Pressure<double> given(layout, band, {true});
    for (double& entry : given.diagonals[band.lower]) entry += 1e-12;
    const DeviceDiagonals<double> diagonals(given.diagonals);
    const auto [residual, size] = given.measure(solved(diagonals.solver(layout, band), given.b), 1);
    EXPECT_NEAR(size * 1e-12 * 300, 1, 0.01) << band.lower;
    EXPECT_LT(residual, 1e-3);
  }
}

}  // namespace
}  // namespace solverbench::kernels
