#include "solvers/krylov.hpp"

#include <gtest/gtest.h>

#include "generators/make_problem.hpp"
#include "reference/methods.hpp"
#include "reference/residual.hpp"

namespace solverbench {
namespace {

/// On the host, with no preconditioner.
class HostSpace final : public VectorSpace {
 public:
  explicit HostSpace(const Problem& problem)
      : a_(view_of(std::get<Csr>(problem.pattern), std::get<std::vector<Complex>>(problem.a))) {}

  void multiply(void* from, void* to) override {
    clear(to);
    solverbench::multiply<Complex>(a_, Operation::n, 1, at(from), 0, at(to));
  }
  void precondition(void* from, void* to) override { assign(from, to); }
  void assign(void* from, void* to) override { std::copy_n(at(from), a_.n, at(to)); }
  void clear(void* x) override { std::fill_n(at(x), a_.n, 0); }
  void add(Complex factor, void* x, void* y) override {
    for (Index i = 0; i < a_.n; ++i) at(y)[i] += factor * at(x)[i];
  }
  void scale(Complex factor, void* x) override { add(factor - 1.0, x, x); }
  Complex dot(void* x, void* y) override {
    Complex sum = 0;
    for (Index i = 0; i < a_.n; ++i) sum += std::conj(at(x)[i]) * at(y)[i];
    return sum;
  }
  double norm(void* x) override { return std::sqrt(dot(x, x).real()); }

 private:
  static Complex* at(void* x) { return static_cast<Complex*>(x); }

  CsrView<Complex> a_;
};

Problem problem_of(const char* recipe) {
  return make_problem({Family::general, ValueType::c128, recipe, {100}});
}

/// The outcome, and the true relative residual.
std::pair<Outcome, double> solve(decltype(&bicgstab) method, Problem problem) {
  const Index n = problem.key.shape.n;
  std::vector<Complex> x(n, NAN);
  std::vector<Complex> scratch(6 * n, NAN);
  KrylovProblem vectors{
      std::get<std::vector<Complex>>(problem.b).data(), x.data(), {}, 1e-10, 1000};
  for (Index k = 0; k < 6; ++k) vectors.scratch.at(k) = &scratch[k * n];
  HostSpace space(problem);
  const Outcome outcome = method(space, vectors);
  return {outcome,
          outcome.converged ? measure_relative_residual(problem, 0, {x, 0}).value : INFINITY};
}

TEST(Krylov, ReachesTheToleranceInFewerStepsThanRows) {
  for (const auto& [outcome, residual] : {solve(conjugate_gradients, problem_of("laplacian_2d")),
                                          solve(bicgstab, problem_of("convection_2d"))}) {
    EXPECT_LE(residual, 1e-10);
    EXPECT_GT(outcome.iterations, 10);
    EXPECT_LT(outcome.iterations, 60);
  }
}

TEST(Krylov, StopsAtOnceOnTheIdentity) {
  EXPECT_EQ(solve(conjugate_gradients, problem_of("identity")).first.iterations, 1);
  EXPECT_EQ(solve(bicgstab, problem_of("identity")).second, 0);
}

TEST(Krylov, BicgstabOutlivesABreakdown) {
  // The first step solves the first row exactly, which leaves a residual orthogonal to b.
  Problem problem = problem_of("convection_2d");
  auto& a = std::get<std::vector<Complex>>(problem.a);
  auto& b = std::get<std::vector<Complex>>(problem.b);
  std::fill_n(a.begin(), std::get<Csr>(problem.pattern).row_start[1], 0);
  std::fill(b.begin(), b.end(), 0);
  a[0] = b[0] = 1;
  EXPECT_LE(solve(bicgstab, problem).second, 1e-10);
}

TEST(Krylov, AdmitsThatItDidNotConverge) {
  EXPECT_FALSE(solve(conjugate_gradients, problem_of("weak_diagonal")).first.converged);
}

}  // namespace
}  // namespace solverbench
