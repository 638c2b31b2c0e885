// What the banded calls take, and what they refuse.
#include <algorithm>
#include <set>

#include "tests/kernels/systems.hpp"

namespace solverbench::kernels {
namespace {

using BandedCalls = KernelTest;

TEST_F(BandedCalls, RefuseABandThatIsTooWideOrHasCornersItCannotClose) {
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

TEST_F(BandedCalls, NameTheArgumentThatTheyRefuse) {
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

TEST_F(BandedCalls, RefuseTooSmallAWorkspaceAndNoRows) {
  const DeviceArray array(Vector(1 << 20));
  double* a = array.data();
  const Banded<double> solver(Layout::strided(1 << 20, 1), a, a, a);
  EXPECT_THROW(solver.solve(a, a, a, solver.workspace_bytes() - 1), Error);
  EXPECT_THROW(Banded<double>(Layout::strided(0, 1), a, a, a).solve(a, a, nullptr, 0), Error);
  EXPECT_NO_THROW(Banded<double>(Layout::strided(5, 0), a, a, a).solve(a, a, nullptr, 0));
}

TEST_F(BandedCalls, RefuseExactlyTheStridesThatMakeUnknownsOverlap) {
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
