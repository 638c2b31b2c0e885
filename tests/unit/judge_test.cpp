#include "reference/judge.hpp"

#include <gtest/gtest.h>

#include <numbers>

#include "generators/make_problem.hpp"
#include "reference/diagnosis.hpp"
#include "reports/sentences.hpp"

namespace solverbench {
namespace {

const Description stable{.pivots = true};
const Description needs_dominance{.needs = {.dominant = true}};

template <class T>
std::vector<T>& as(Values& values) {
  return std::get<std::vector<T>>(values);
}

Problem recipe(const char* name, ValueType type, Shape shape) {
  return make_problem({.type = type, .matrix = name, .shape = shape});
}

/// Constant diagonals, with b = 1 and no known solution.
template <class T>
Problem toeplitz(ValueType type, Index n, T off_diagonal, T diagonal) {
  Problem problem = recipe("poisson", type, {n});
  for (T& value : as<T>(problem.a)) value = value == 2 ? diagonal : -value * off_diagonal;
  as<T>(problem.b).assign(n, 1);
  as<T>(problem.known_x).clear();
  return problem;
}

struct Judged : Verdict {
  std::string reason;
};

Judged in_words(const Verdict& verdict, const Problem& problem) {
  return {verdict, reason_text(verdict, problem.key)};
}

Judged verdict_on(const Problem& problem, const Values& x, const Description& solver = stable,
                  const Outcome& outcome = {}) {
  const Reference reference(problem);
  Verdict verdict = judge(problem, reference, solver, x, outcome);
  diagnose(verdict, problem, reference, solver, x);
  return in_words(verdict, problem);
}

void expect(const Judged& verdict, Status status, const std::string& words) {
  EXPECT_EQ(name_of(verdict.status), name_of(status)) << verdict.reason;
  EXPECT_NE(verdict.reason.find(words), std::string::npos) << verdict.reason;
}

TEST(Judge, PassesTheKnownSolutionOfEveryTypeAndShape) {
  for (const ValueType type : all_types) {
    for (const Shape shape : {Shape{1}, Shape{2, 3}, Shape{33, 2, 3}, Shape{20000}}) {
      const Problem problem = recipe("dominant", type, shape);
      const Judged verdict = verdict_on(problem, problem.known_x);
      expect(verdict, Status::pass, "");
      EXPECT_LT(verdict.residual_ratio.value(), 2);
      EXPECT_LT(verdict.forward_error.value(), 10 * unit_roundoff(type));
    }
  }
}

TEST(Judge, ComputesTheRatioAsDefined) {
  const Problem problem = toeplitz<double>(ValueType::f64, 3, 0, 2);
  const std::vector<double> x{0.5, 0.5 - 0x1p-50, 0.5};
  EXPECT_EQ(verdict_on(problem, x).residual_ratio, 0x1p-49 / (2 * 0.5 * 0x1p-53));
}

TEST(Judge, FindsOneBadEntryInASystemThatEigenNeverSolved) {
  const Problem problem = recipe("dominant", ValueType::f32, {64, 8192});
  const Reference reference(problem);
  ASSERT_EQ(reference.kind(), ReferenceKind::eigen_sample);
  EXPECT_TRUE(reference.is_sampled(0));
  EXPECT_TRUE(reference.is_sampled(8191));
  Index system = 0;
  while (reference.is_sampled(system)) ++system;
  const std::string place = "row 7 of system " + std::to_string(system);
  for (const float value : {5.0F, NAN, INFINITY}) {
    Values x = problem.known_x;
    as<float>(x)[system * 64 + 7] = value;
    expect(in_words(judge(problem, reference, stable, x, {}), problem), Status::fail, place);
  }
}

TEST(Judge, ComparesOneHugeSystemWithItsKnownSolution) {
  const Problem problem = recipe("dominant", ValueType::f64, {300'000});
  const Judged verdict = verdict_on(problem, problem.known_x);
  expect(verdict, Status::pass, "");
  EXPECT_EQ(verdict.reference, ReferenceKind::known_solution);
}

TEST(Judge, PassesZeroForZeroAndNothingElse) {
  Problem problem = toeplitz<double>(ValueType::f64, 4, -1, 4);
  expect(verdict_on(problem, std::vector<double>(4)), Status::fail, "residual");
  as<double>(problem.b).assign(4, 0);
  expect(verdict_on(problem, std::vector<double>(4)), Status::pass, "");
  expect(verdict_on(problem, std::vector<double>(4, 1e-300)), Status::fail, "residual");
}

TEST(Judge, NeitherOverflowsNorUnderflowsOnScaledSystems) {
  for (const double scale : {0x1p1000, 0x1p-1000}) {
    Problem problem = recipe("dominant", ValueType::f64, {50});
    for (Values* values : {&problem.a, &problem.b}) {
      for (double& value : as<double>(*values)) value *= scale;
    }
    expect(verdict_on(problem, problem.known_x), Status::pass, "");
    Values x = problem.known_x;
    as<double>(x)[49] += 1e-10;
    expect(verdict_on(problem, x), Status::fail, "residual");
  }
}

TEST(Judge, ExcusesOnlyASolverThatNeverClaimedTheMatrix) {
  const std::vector<double> zeros(10);
  const Problem hard = recipe("needs_pivoting", ValueType::f64, {10});
  expect(verdict_on(hard, zeros, needs_dominance), Status::outside_contract, "not diagonally");
  expect(verdict_on(hard, hard.known_x, needs_dominance), Status::pass, "");
  expect(verdict_on(hard, zeros, stable), Status::fail, "residual");
  const Problem easy = recipe("poisson", ValueType::f64, {10});
  expect(verdict_on(easy, zeros, needs_dominance), Status::fail, "residual");
  expect(verdict_on(easy, easy.known_x, stable, {3}), Status::fail, "zero pivot at row 3");
}

TEST(HiddenGarbage, BehindBadlyScaledRows) {
  constexpr Index n = 100;
  Problem problem = toeplitz<double>(ValueType::f64, n, -1, 4);
  std::vector<double> x(n);
  for (const Index corner : {Index{0}, n - 1}) {
    as<double>(problem.a)[n + corner] = as<double>(problem.b)[corner] = 1e20;
    x[corner] = 1;
  }
  const Judged verdict = verdict_on(problem, x);
  EXPECT_LT(verdict.residual_ratio.value(), 1);
  expect(verdict, Status::fail, "row 1 is off by 0.333");
}

TEST(HiddenGarbage, BehindAHugeSolutionOfAnIllConditionedMatrix) {
  constexpr Index n = 65536;
  const Problem problem = recipe("poisson", ValueType::f32, {n});
  std::vector<float> x(n);
  for (Index i = 0; i < n; ++i) {
    x[i] = static_cast<float>(1e12 * std::sin(std::numbers::pi * double(i + 1) / (n + 1)));
  }
  const Judged verdict = verdict_on(problem, x);
  EXPECT_LT(verdict.residual_ratio.value(), 1);
  expect(verdict, Status::outside_contract, "x is far too large");
}

TEST(HiddenGarbage, InASystemThatEigenNeverSolved) {
  constexpr Index n = 1024;
  Problem problem = recipe("poisson", ValueType::f32, {n, 512});
  const Reference reference(problem);
  Index system = 0;
  while (reference.is_sampled(system)) ++system;
  Values x = problem.known_x;
  for (Index i = 0; i < n; ++i) {
    as<float>(x)[system * n + i] +=
        static_cast<float>(std::sin(std::numbers::pi * double(i + 1) / (n + 1)));
  }
  const Verdict verdict = judge(problem, reference, stable, x, {});
  EXPECT_LT(verdict.residual_ratio.value(), 60);
  EXPECT_EQ(verdict.symptom, Symptom::no_correct_digit);
}

TEST(HiddenGarbage, InTheReferenceItself) {
  // Eigen agrees with itself, however ill-conditioned the matrix is.
  Problem beam = make_problem({Family::gpsv, ValueType::f64, "beam", {200'000}});
  as<double>(beam.b).assign(200'000, 1);
  as<double>(beam.known_x).clear();
  const Reference reference(beam);
  EXPECT_EQ(judge(beam, reference, stable, reference.solution(0)->x, {}).status,
            Status::outside_contract);
}

TEST(HiddenGarbage, BehindASingularMatrix) {
  constexpr Index n = 64;
  for (const double scale : {1.0, 0.1}) {
    Problem neumann = toeplitz<double>(ValueType::f64, n, -scale, 2 * scale);
    as<double>(neumann.a)[n] = as<double>(neumann.a)[2 * n - 1] = scale;
    const std::vector<double> huge(n, 1e18);
    expect(verdict_on(neumann, huge), Status::outside_contract, "b is not in the matrix's range");
    expect(verdict_on(neumann, huge, stable, {n - 1}), Status::outside_contract, "solver reported");
  }
}

TEST(Judge, HoldsASolverToItsPromiseToReportAZeroColumn) {
  Problem problem = toeplitz<double>(ValueType::f64, 5, 0, 1);
  as<double>(problem.a)[5 + 2] = 0;
  problem.traits = find_traits(problem);
  const Description promises{.reports_zero_column = true};
  expect(verdict_on(problem, problem.b, promises), Status::fail, "zero column");
  expect(verdict_on(problem, problem.b, promises, {2}), Status::outside_contract, "singular");
}

TEST(Reference, EstimatesTheConditionOfThePoissonMatrix) {
  // ‖A‖∞ = 4, and ‖A⁻¹‖∞ = (n + 1)² / 8 for odd n. The end rows have the norm 3, which takes 1 off.
  const Problem problem = recipe("poisson", ValueType::c128, {99});
  EXPECT_NEAR(Reference(problem).condition().value(), 4999, 1e-6);
}

}  // namespace
}  // namespace solverbench
