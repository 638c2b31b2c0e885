// What the library promises beyond the cases that the validate suite can state.
#include <algorithm>
#include <random>
#include <set>

#include "tests/kernels/device.hpp"

namespace solverbench::kernels {
namespace {

using BandedKernels = KernelTest;
using Vector = std::vector<double>;

struct Band {
  int lower, upper;
  bool periodic = false;
  bool is_weak = false;  ///< Each diagonal entry is only a tenth larger than the rest of its row.
};

constexpr double outside = 777;

/// Dominant systems with a known x. The ends outside the matrix are NaN, and the cells of b and x
/// between the systems hold `outside`.
struct Systems {
  std::vector<Vector> diagonals;
  Vector x, b;

  Systems(const Layout& layout, const Band& band, bool one_matrix) {
    const auto& [n, inner, outer, strides] = layout;
    const auto place = [&layout](int64_t row, int64_t system) {
      return row * layout.strides.row + system % layout.inner * layout.strides.inner +
             system / layout.inner * layout.strides.outer;
    };
    const int64_t size = place(n - 1, inner * outer - 1) + 1;
    std::mt19937 random(1);
    const auto draw = [&](double middle) {
      Vector values(size);
      for (double& value : values) value = middle + std::uniform_real_distribution(-1., 1.)(random);
      return values;
    };
    for (int k = -band.lower; k <= band.upper; ++k)
      diagonals.push_back(draw(k == 0 ? band.lower + band.upper + 2 : 0));
    if (band.is_weak) weaken(diagonals[band.lower]);
    const Vector drawn = draw(0);
    x = b = Vector(size, outside);
    for (int64_t item = 0; item < n * inner * outer; ++item) {
      const int64_t row = item % n;
      const int64_t at = place(row, item / n);
      x[at] = drawn[at];
      b[at] = 0;
      for (int k = -band.lower; k <= band.upper; ++k) {
        double& entry = diagonals[band.lower + k][one_matrix ? row : at];
        if (band.periodic || (row + k >= 0 && row + k < n)) {
          b[at] += entry * drawn[place((row + k + 2 * n) % n, item / n)];
        } else {
          entry = NAN;
        }
      }
    }
  }

  void weaken(Vector& main) const {
    for (size_t at = 0; at < main.size(); ++at) {
      double others = 0;
      for (const Vector& diagonal : diagonals)
        others += &diagonal == &main ? 0 : std::abs(diagonal[at]);
      main[at] = 1.1 * others;
    }
  }
};

/// In place, and through a graph.
Vector solved(const Banded<double>& solver, const Vector& b, bool factors_first = false) {
  const DeviceArray x(b);
  const size_t bytes = solver.workspace_bytes();
  const auto workspace = device_bytes(bytes);
  run_captured([&](void* stream) {
    if (!factors_first) return solver.solve(x.data(), x.data(), workspace.get(), bytes, stream);
    solver.factor(workspace.get(), bytes, stream);
    solver.solve_factored(x.data(), x.data(), workspace.get(), bytes, stream);
  });
  return x.values();
}

void expect_to_solve(const Layout& layout, const Band& band, bool one_matrix) {
  SCOPED_TRACE(testing::Message() << "n " << layout.n << ", row stride " << layout.strides.row
                                  << ", band " << band.lower << "," << band.upper << ", periodic "
                                  << band.periodic << ", one matrix " << one_matrix);
  const Systems systems(layout, band, one_matrix);
  const std::vector<DeviceArray<double>> arrays(systems.diagonals.begin(), systems.diagonals.end());
  std::vector<const double*> diagonals(arrays.size());
  std::ranges::transform(arrays, diagonals.begin(), &DeviceArray<double>::data);
  Banded<double> solver(layout, band.lower, diagonals);
  solver.without_pivoting();
  if (band.periodic) solver.with_corners();
  if (one_matrix) {
    EXPECT_LT(largest_difference(solved(solver.with_one_matrix(), systems.b, true), systems.x),
              1e-13);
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

TEST_F(BandedKernels, SolveManyTimesWithOneFactorisation) {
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

TEST_F(BandedKernels, RefuseABandThatIsTooWideOrHasCornersItCannotClose) {
  const DeviceArray array(Vector(8));
  const auto band = [&](int lower, int count) {
    return Banded<double>(Layout::strided(8, 1), lower,
                          std::vector<const double*>(count, array.data()));
  };
  EXPECT_NO_THROW(band(32, 65).workspace_bytes());
  EXPECT_THROW(band(33, 40).workspace_bytes(), Error);
  EXPECT_THROW(band(32, 66).workspace_bytes(), Error);
  EXPECT_THROW(band(3, 3).workspace_bytes(), Error);
  EXPECT_THROW(band(3, 7).with_corners().workspace_bytes(), Error);
}

TEST_F(BandedKernels, AreRightByDefaultOnATinyDiagonal) {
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

TEST_F(BandedKernels, PivotByDefaultInTheFewSystemsOfALargeBatchThatNeedIt) {
  constexpr int64_t unknowns = ON_GPU ? 5'000'000 : 150'000;
  for (const int64_t n : {37, 601, 2500}) {
    for (const Band& band : {Band{1, 1}, Band{2, 2}, Band{1, 1, true}, Band{2, 2, true}}) {
      expect_to_find_the_hard_systems(Layout::strided(n, unknowns / n), band);
      expect_to_find_the_hard_systems(Layout::interleaved(n, unknowns / n), band);
    }
  }
}

TEST_F(BandedKernels, SolveByDefaultOnAWorkspaceThatHoldsNoFactors) {
  const Layout layout = Layout::strided(40, 3);
  const Systems systems(layout, {1, 1}, true);
  const std::vector<DeviceArray<double>> a(systems.diagonals.begin(), systems.diagonals.end());
  Banded<double> solver(layout, a[0].data(), a[1].data(), a[2].data());
  const size_t bytes = solver.with_one_matrix().workspace_bytes();
  const DeviceArray x(systems.b), room(Vector(bytes / sizeof(double) + 1));
  solver.solve_factored(x.data(), x.data(), room.data(), bytes);
  EXPECT_LT(largest_difference(x.values(), systems.x), 1e-13);
}

TEST_F(BandedKernels, NameTheArgumentThatTheyRefuse) {
  const DeviceArray a(Vector(16, 1)), x(Vector(16));
  const auto refused_argument = [&](const auto& spoil) {
    solverbench_systems systems{
        SOLVERBENCH_DOUBLE, 1,        1,        0,        8, 2, 1, {a.data(), a.data(), a.data()},
        {1, 8, 0},          x.data(), x.data(), {1, 8, 0}};
    spoil(systems);
    const std::string message =
        solverbench_error_message(solverbench_systems_solve(&systems, nullptr, 0, nullptr));
    return message.substr(0, message.find(':'));
  };
  constexpr int64_t unset = SOLVERBENCH_UNSET_STRIDE;
  EXPECT_EQ(refused_argument([](auto& systems) { systems.n = 0; }), "n");
  EXPECT_EQ(refused_argument([](auto& systems) { systems.type = 9; }), "type");
  EXPECT_EQ(refused_argument([](auto& systems) { systems.b = nullptr; }), "b");
  EXPECT_EQ(refused_argument([](auto& systems) {
              systems.options = SOLVERBENCH_WITH_PIVOTING | SOLVERBENCH_WITHOUT_PIVOTING;
            }),
            "options");
  EXPECT_EQ(refused_argument([](auto& systems) { systems.matrix.inner = unset; }), "matrix");
  EXPECT_EQ(refused_argument([](auto& systems) {
              systems.vectors = {2, 1, unset};
              systems.matrix = {unset, 1, unset};
            }),
            "matrix");
}

TEST(TypeCode, KnowsComplexNumbersByTheirShape) {
  struct Pair {
    float x, y;
  };
  EXPECT_EQ(type_code<Pair>(), SOLVERBENCH_COMPLEX_FLOAT);
  EXPECT_EQ(type_code<std::complex<double>>(), SOLVERBENCH_COMPLEX_DOUBLE);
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
  solved(solver.reporting_to(flag.data()), Vector(d.size(), 1));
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
  const DeviceArray zeros(Vector(4)), ones(Vector(4, 1)), x(Vector(600));
  std::mt19937 random(18);
  const auto draw = [&](int least, int most) {
    return std::uniform_int_distribution<int64_t>(least, most)(random);
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const Layout layout{
        draw(1, 4), draw(1, 4), draw(1, 4), {draw(0, 9), draw(-9, 9), draw(-30, 30)}};
    const auto& [n, inner, outer, strides] = layout;
    std::set<int64_t> places;
    for (int64_t k = 0; k < n * inner * outer; ++k)
      places.insert(k % n * strides.row + k / n % inner * strides.inner +
                    k / n / inner * strides.outer);
    Banded<double> solver(layout, zeros.data(), ones.data(), zeros.data());
    const int64_t apart = trial % 2 == 0 ? 0 : draw(-60, 60);
    const auto solve = [&] {
      solver.with_one_matrix().solve(x.data() + 300, x.data() + 300 + apart, nullptr, 0);
    };
    const bool overlaps_b = apart != 0 && std::ranges::any_of(places, [&](int64_t place) {
                              return places.contains(place + apart);
                            });
    if (std::ssize(places) == n * inner * outer && !overlaps_b) {
      EXPECT_NO_THROW(solve()) << trial;
    } else {
      EXPECT_THROW(solve(), Error) << trial;
    }
  }
}

}  // namespace
}  // namespace solverbench::kernels
