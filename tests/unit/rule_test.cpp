// The verdict on the problems that engineers have, against an oracle of the test's own.
#include <gtest/gtest.h>

#include "generators/make_problem.hpp"
#include "generators/random.hpp"
#include "reference/judge.hpp"
#include "reference/methods.hpp"
#include "solvers/cpu/lapack.hpp"
#include "tests/unit/dense_oracle.hpp"

namespace solverbench {
namespace {

struct Kind {
  Family family;
  const char* recipe;
  Shape shape;
  bool scales_columns = false;
  bool periodic = false;
};

const std::vector<Kind> kinds{{Family::gtsv, "dominant", {20, 3, 2}},
                              {Family::gtsv, "dominant", {20}, true},
                              {Family::gpsv, "scaled_rows", {24, 2}},
                              {Family::gpsv, "needs_pivoting", {12}, true, true},
                              {Family::gtsv, "penalty", {30}},
                              {Family::gtsv, "ill_conditioned", {16}},
                              {Family::gpsv, "nearly_singular", {16}},
                              {Family::gtsv, "neumann_1d", {25}},
                              {Family::gtsv, "neumann_1d", {25}, false, true},
                              {Family::gtsv, "pressure", {16, 5}},
                              {Family::gtsv, "mixed_batch", {8, 31}},
                              {Family::gtsv, "zero_b", {9, 3}},
                              {Family::general, "random_sparse", {20}, true},
                              {Family::general, "scaled_rows", {20}},
                              {Family::general, "penalty", {25}},
                              {Family::general, "neumann_2d", {25, 1, 2}},
                              {Family::general, "zero_b", {16}}};

/// By powers of two. b stays, so the unknowns take the opposite scales.
void scale_columns(Problem& problem, Random& random) {
  const Index n = problem.key.shape.n;
  std::vector<float> scales(n);
  for (float& scale : scales) scale = std::ldexp(1.0F, static_cast<int>(12 * random.uniform()));
  const auto* csr = std::get_if<Csr>(&problem.pattern);
  const Band band = band_of(problem.key.family, problem.key.options);
  const auto scale_all = [&]<class T>(std::vector<T>& a) {
    for (Index k = 0; k < std::ssize(a); ++k) {
      const Index offset = k / (n * problem.matrices) - band.lower;
      a[k] *= scales[csr != nullptr ? csr->column[k] : band.column(n, k % n, offset).value_or(0)];
    }
  };
  std::visit(scale_all, problem.a);
  problem.traits = find_traits(problem);
}

/// None after a zero pivot.
template <class T>
std::optional<Values> solve_by(bool lapack, const Problem& problem) {
  const Index n = problem.key.shape.n, batch = problem.key.shape.batch, rhs = problem.key.shape.rhs;
  std::vector<T> x = std::get<std::vector<T>>(problem.b);
  const Csr pattern = csr_pattern(problem);
  for (Index system = 0; system < batch; ++system) {
    T* columns = &x[system * rhs * n];
    const std::vector<T> values = csr_values<T>(problem, system);
    if (lapack) {
      std::vector<T> dense(n * n);
      for (Index row = 0; row < n; ++row)
        for_each_entry<T>(problem, system, row,
                          [&](Index k, T value) { dense[k * n + row] = value; });
      std::vector<lapack_int> pivots(n);
      const auto gesv = LAPACK_ROUTINE(T, gesv);
      const auto size = static_cast<lapack_int>(n);
      if (gesv(LAPACK_COL_MAJOR, size, static_cast<lapack_int>(rhs), dense.data(), size,
               pivots.data(), columns, size) != 0)
        return std::nullopt;
    } else {
      const auto lu = make_sparse_lu<T>();
      lu->analyze(view_of(pattern, values));
      if (lu->factor(view_of(pattern, values))) return std::nullopt;
      lu->solve(columns, columns, rhs, n);
    }
  }
  return x;
}

/// One column of a problem, as the oracle sees it.
class Truth {
 public:
  Truth(const Problem& problem, Index column)
      : a_(dense_matrix(problem, column / problem.key.shape.rhs)),
        b_(exact_column(problem.b, problem.key.shape.n, column)),
        x_(solve_exactly(a_, b_)),
        u_(unit_roundoff(problem.key.type)) {}

  /// `margin` narrows or widens the test, since the judge only estimates the condition number. The
  /// narrow test also asks that no row is lost.
  bool has_correct_digit(const ExactVector& x, long double margin) const {
    if (!std::all_of(x.begin(), x.end(), is_finite<Exact>)) return false;
    ExactVector error = x;
    ExactVector scaled_b = b_;
    ExactVector residual = b_;
    for (std::size_t row = 0; row < x.size(); ++row) {
      error[row] -= x_[row];
      for (std::size_t k = 0; k < x.size(); ++k) residual[row] -= a_[row][k] * x[k];
      residual[row] /= row_norm_of(a_[row]);
      scaled_b[row] /= row_norm_of(a_[row]);
    }
    if (margin < 1 && norm_of(residual) > margin * std::sqrt(u_) * norm_of(x)) return false;
    if (is_finite(x_[0]) && norm_of(error) <= 0.1 * margin * norm_of(x_)) return true;
    return norm_of(residual) <= margin * std::sqrt(u_) * norm_of(scaled_b) &&
           !(condition() * u_ * margin < 0.1);
  }

 private:
  long double condition() const {
    ExactVector sums(b_.size());
    for (std::size_t k = 0; k < b_.size(); ++k) {
      ExactVector unit(b_.size());
      unit[k] = row_norm_of(a_[k]);
      const ExactVector column = solve_exactly(a_, unit);
      for (std::size_t row = 0; row < b_.size(); ++row) sums[row] += std::abs(column[row]);
    }
    return is_finite(sums[0]) ? norm_of(sums) : HUGE_VALL;
  }

  ExactMatrix a_;
  ExactVector b_, x_;
  long double u_;
};

std::vector<ExactVector> spoiled(const ExactVector& x, Random& random) {
  const long double size = norm_of(x) > 0 ? norm_of(x) : 1;
  std::vector<ExactVector> all(7, x);
  for (std::size_t row = 0; row < x.size(); ++row) {
    all[0][row] = -x[row];
    all[1][row] *= 1000;
    all[2][row] = 0;
    all[3][row] += size * random.uniform();
    all[4][row] = x[x.size() - 1 - row];
  }
  all[5][random.below(std::ssize(x))] += size;
  all[6][random.below(std::ssize(x))] = NAN;
  return all;
}

TEST(Rule, PassesRightAnswersAndNoneWithoutACorrectDigit) {
  int right = 0;
  std::map<Status, int> wrong;
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    for (const Kind& kind : kinds) {
      for (const ValueType type : all_types) {
        SCOPED_TRACE(testing::Message() << kind.recipe << ' ' << name_of(type) << " seed " << seed);
        Random random(seed);
        Problem problem = make_problem(
            {kind.family, type, kind.recipe, kind.shape, seed, {.periodic = kind.periodic}});
        if (kind.scales_columns) scale_columns(problem, random);
        if (kind.scales_columns || seed % 2 == 0) problem.known_x = converted({}, type);
        const auto x = with_type(type, [&]<class T>(T) { return solve_by<T>(seed > 2, problem); });
        if (!x) continue;
        const Reference reference(problem);
        const Description solver{.family = kind.family, .pivots = true};
        const Index n = kind.shape.n;
        bool is_right = true;
        for (Index k = 0; k < kind.shape.columns(); ++k)
          is_right = is_right && Truth(problem, k).has_correct_digit(exact_column(*x, n, k), 0.5);
        const Status status = judge(problem, reference, solver, *x, {}).status;
        EXPECT_NE(status, Status::fail);
        if (!is_right) continue;
        ++right;
        EXPECT_EQ(status, Status::pass);

        const Index column = random.below(kind.shape.columns());
        const Truth truth(problem, column);
        for (const ExactVector& other : spoiled(exact_column(*x, n, column), random)) {
          if (truth.has_correct_digit(other, 3)) continue;
          Values answer = *x;
          set_column(answer, column, other);
          const Verdict verdict = judge(problem, reference, solver, answer, {});
          ++wrong[verdict.status];
          ASSERT_NE(verdict.status, Status::pass);
          EXPECT_EQ(verdict.facts.place.value().column, column);
        }
      }
    }
  }
  const int all_wrong = wrong[Status::fail] + wrong[Status::outside_contract];
  RecordProperty("right", right);
  RecordProperty("wrong", all_wrong);
  RecordProperty("failed", wrong[Status::fail]);
  EXPECT_GT(right, 220);
  EXPECT_GT(all_wrong, 1400);
  EXPECT_GE(wrong[Status::fail], 0.95 * all_wrong);
}

TEST(Rule, JudgesASystemOutsideTheSampleByItsOwnFactors) {
  for (const bool periodic : {false, true}) {
    Problem problem = make_problem(
        {Family::gpsv, ValueType::c128, "mixed_batch", {6, 3000}, 1, {.periodic = periodic}});
    Values x = std::exchange(problem.known_x, converted({}, problem.key.type));
    const Reference reference(problem);
    const Description solver{.family = Family::gpsv};
    const Verdict verdict = judge(problem, reference, solver, x, {});
    EXPECT_EQ(verdict.status, Status::pass);
    EXPECT_LT(verdict.forward_error.value(), 1e-13);
    // Penalty rows hide the error from the residual ratio.
    Index system = 29;
    while (reference.is_sampled(system)) system += 211;
    std::get<std::vector<Complex>>(x)[system * 6 + 3] += 1;
    const Verdict spoilt = judge(problem, reference, solver, x, {});
    EXPECT_EQ(spoilt.status, Status::fail);
    EXPECT_EQ(spoilt.facts.place.value().column, system);
    EXPECT_LT(spoilt.residual_ratio.value(), 1);
  }
}

TEST(Rule, HoldsASolverToItsPromiseSystemBySystem) {
  const Problem problem = make_problem({.matrix = "mixed_batch", .shape = {8, 5}});
  const Reference reference(problem);
  const Description thomas{.needs = {.dominant = true}};
  Values x = problem.known_x;
  set_column(x, 2, ExactVector(8, NAN));
  EXPECT_EQ(judge(problem, reference, thomas, x, {}).cause(), Cause::not_dominant);
  set_column(x, 4, ExactVector(8, 1));
  EXPECT_EQ(judge(problem, reference, thomas, x, {}).status, Status::fail);
}

TEST(Rule, LetsAReportExcuseOnlyTheSystemsThatItCouldBeAbout) {
  const Problem problem = make_problem({.matrix = "pressure", .shape = {8, 4}});
  const Reference reference(problem);
  const auto status_of = [&](const Values& x) {
    return judge(problem, reference, {.pivots = true}, x, {.singular_row = 7}).status;
  };
  EXPECT_EQ(status_of(problem.b), Status::outside_contract);  // It stopped at the first system.
  Values x = problem.known_x;
  set_column(x, 0, ExactVector(8, 3));
  EXPECT_EQ(status_of(x), Status::outside_contract);
  set_column(x, 3, ExactVector(8, 3));
  EXPECT_EQ(status_of(x), Status::fail);
}

TEST(Rule, AllowsForTheRoundingOfASmoothSolutionButNotForItsConstant) {
  constexpr Index n = 600;
  Problem problem = make_problem({.type = ValueType::f32, .matrix = "poisson", .shape = {n}});
  auto& a = std::get<std::vector<float>>(problem.a);
  a[n] = a[2 * n - 1] = 1;
  problem.known_x = std::vector<float>();
  const long double angle = std::acos(-1.0L) / n;
  ExactVector b(n);
  ExactVector x(n);
  for (Index row = 0; row < n; ++row) {
    b[row] = std::cos(angle * (static_cast<long double>(row) + 0.5L));
    x[row] = b[row] / (2 - 2 * std::cos(angle));
  }
  set_column(problem.b, 0, b);
  const auto verdict_on = [&] {
    Values answer = problem.b;
    set_column(answer, 0, x);
    return judge(problem, Reference(problem), {}, answer, {});
  };
  EXPECT_EQ(verdict_on().one_of_many, 0);
  for (Exact& value : x) value += 1e7;
  EXPECT_EQ(verdict_on().status, Status::outside_contract);
}

}  // namespace
}  // namespace solverbench
