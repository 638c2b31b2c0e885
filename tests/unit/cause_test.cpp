// Plants each mistake, and noise, on many matrices. No cause may be named that is not true.
#include <gtest/gtest.h>

#include "generators/make_problem.hpp"
#include "generators/random.hpp"
#include "reference/outside_answer.hpp"
#include "tests/unit/dense_oracle.hpp"

namespace solverbench {
namespace {

struct System {
  ExactMatrix a;
  ExactVector b;
  Index n = std::ssize(b);

  ExactVector solution() const { return solve_exactly(a, b); }
  /// The solution with `entry(row, column)` for the matrix.
  ExactVector with(const std::function<Exact(Index, Index)>& entry) const {
    ExactMatrix other = a;
    for (Index row = 0; row < n; ++row) {
      for (Index column = 0; column < n; ++column) other[row][column] = entry(row, column);
    }
    return solve_exactly(other, b);
  }
};

struct Mistake {
  std::optional<Cause> cause;
  std::function<ExactVector(const System&, Random&)> make;
};

Mistake with_matrix(Cause cause, Exact (*entry)(const ExactMatrix&, Index, Index)) {
  return {cause, [entry](const System& system, Random&) {
            return system.with([&](Index i, Index j) { return entry(system.a, i, j); });
          }};
}

Mistake with_solution(std::optional<Cause> cause,
                      const std::function<void(ExactVector&, Random&)>& change) {
  return {cause, [change](const System& system, Random& random) {
            ExactVector x = system.solution();
            change(x, random);
            return x;
          }};
}

Mistake noise(long double size) {
  return with_solution(std::nullopt, [size](ExactVector& x, Random& random) {
    const long double norm = norm_of(x);
    for (Exact& value : x) value += size * norm * random.uniform();
  });
}

/// In double precision, with no row exchanges.
ExactVector without_pivoting(const System& system, Random& /*random*/) {
  const auto rounded = [](Exact value) { return Exact(Complex(value)); };
  auto [a, x, n] = system;
  for (Index k = 0; k < n; ++k) {
    for (Index row = k + 1; row < n; ++row) {
      if (system.a[row][k] == Exact{} && a[row][k] == Exact{}) continue;
      const Exact multiple = rounded(a[row][k] / a[k][k]);
      for (Index j = k + 1; j < n; ++j) {
        if (a[k][j] != Exact{}) a[row][j] = rounded(a[row][j] - multiple * a[k][j]);
      }
      x[row] = rounded(x[row] - multiple * x[k]);
    }
  }
  for (Index k = n - 1; k >= 0; --k) {
    for (Index j = k + 1; j < n; ++j) x[k] = rounded(x[k] - a[k][j] * x[j]);
    x[k] = rounded(x[k] / a[k][k]);
  }
  return x;
}

std::vector<Mistake> all_mistakes() {
  using enum Cause;
  using A = const ExactMatrix&;
  return {
      with_matrix(lower_triangle, [](A a, Index i, Index j) { return j <= i ? a[i][j] : 0; }),
      with_matrix(upper_triangle, [](A a, Index i, Index j) { return j >= i ? a[i][j] : 0; }),
      with_matrix(diagonal_only, [](A a, Index i, Index j) { return j == i ? a[i][j] : 0; }),
      with_matrix(mirrored_triangle,
                  [](A a, Index i, Index j) { return j <= i ? a[i][j] : a[j][i]; }),
      with_matrix(unit_diagonal_taken, [](A a, Index i, Index j) { return j == i ? 1 : a[i][j]; }),
      with_matrix(transpose, [](A a, Index i, Index j) { return a[j][i]; }),
      with_matrix(conjugate, [](A a, Index i, Index j) { return std::conj(a[i][j]); }),
      with_matrix(conjugate_transpose, [](A a, Index i, Index j) { return std::conj(a[j][i]); }),
      with_matrix(diagonal_doubled,
                  [](A a, Index i, Index j) { return a[i][j] * (i == j ? 2.0L : 1.0L); }),
      with_matrix(real_part, [](A a, Index i, Index j) { return Exact(a[i][j].real()); }),
      with_matrix(swapped_diagonals,
                  [](A a, Index i, Index j) {
                    return 2 * i - j >= 0 && 2 * i - j < std::ssize(a) ? a[i][2 * i - j] : 0;
                  }),
      // Element j of each diagonal is taken to lie in column j, and what comes in is not zero.
      with_matrix(shifted_diagonal,
                  [](A a, Index i, Index j) {
                    if (2 * j - i >= 0 && 2 * j - i < std::ssize(a)) return a[j][2 * j - i];
                    return a[i][j] * 0.7L;
                  }),
      {solved_twice, [](const System& s, Random&) { return solve_exactly(s.a, s.solution()); }},
      {not_written, [](const System& s, Random&) { return s.b; }},
      {pivot, without_pivoting},
      {last_row,
       [](System s, Random&) {
         s.b.back() += row_norm_of(s.a.back());
         return s.solution();
       }},
      with_solution(scaled_solution,
                    [](ExactVector& x, Random&) {
                      for (Exact& v : x) v *= -3;
                    }),
      with_solution(real_part,
                    [](ExactVector& x, Random&) {
                      for (Exact& v : x) v = v.real();
                    }),
      with_solution(single_precision,
                    [](ExactVector& x, Random&) {
                      for (Exact& v : x) v = std::complex<float>(v);
                    }),
      with_solution(permuted, [](ExactVector& x,
                                 Random&) { std::rotate(x.begin(), x.begin() + 3, x.end()); }),
      with_solution(later_rows,
                    [](ExactVector& x, Random&) { std::fill(x.begin() + 17, x.end(), 0); }),
      with_solution(later_rows,
                    [](ExactVector& x, Random& random) {
                      for (std::size_t row = 17; row < x.size(); ++row) x[row] = random.uniform();
                    }),
      with_solution(std::nullopt,
                    [](ExactVector& x, Random& random) { x[1 + random.below(15)] = NAN; }),
      with_solution(std::nullopt,
                    [](ExactVector& x, Random& random) { x[1 + random.below(15)] += 1; }),
      noise(1e-11),
      noise(1e-7),
      noise(1e-3),
      noise(1)};
}

/// On a special matrix two mistakes give one answer, and either is then true.
bool also_gives(Cause cause, const ExactVector& x, const std::vector<Mistake>& mistakes,
                const std::vector<ExactVector>& answers) {
  for (std::size_t k = 0; k < mistakes.size(); ++k) {
    ExactVector difference = answers[k];
    for (std::size_t row = 0; row < x.size(); ++row) difference[row] -= x[row];
    if (mistakes[k].cause == cause && norm_of(difference) <= 1e-12 * norm_of(x)) return true;
  }
  return false;
}

TEST(Causes, AreFoundWhereTheyWerePlantedAndNowhereElse) {
  const std::vector<std::pair<Family, const char*>> recipes{
      {Family::gtsv, "dominant"},         {Family::gtsv, "poisson"},
      {Family::gtsv, "convection_1d"},    {Family::gtsv, "needs_pivoting"},
      {Family::gtsv, "tiny_diagonal"},    {Family::gtsv, "identity"},
      {Family::gtsv, "penalty"},          {Family::gpsv, "dominant"},
      {Family::gpsv, "scaled_rows"},      {Family::gbsv, "random_band"},
      {Family::general, "random_sparse"}, {Family::general, "saddle_point"},
      {Family::general, "weak_diagonal"}, {Family::general, "laplacian_2d"}};
  std::map<std::optional<Cause>, int> found;
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    for (const auto& [family, recipe] : recipes) {
      const ValueType type = seed % 2 == 0 ? ValueType::f64 : ValueType::c128;
      OutsideAnswer answer{make_problem({family, type, recipe, {24}, seed, {.kl = 3, .ku = 3}})};
      answer.x = std::exchange(answer.problem.known_x, converted({}, type));
      answer.problem.key.matrix.clear();
      const System system{dense_matrix(answer.problem, 0), exact_column(answer.problem.b, 24, 0)};
      Random random(seed);
      const std::vector<Mistake> mistakes = all_mistakes();
      std::vector<ExactVector> answers;
      answers.reserve(mistakes.size());
      for (const Mistake& mistake : mistakes) answers.push_back(mistake.make(system, random));
      for (std::size_t k = 0; k < mistakes.size(); ++k) {
        // The mistaken matrix is singular, so there is no such answer.
        if (!is_finite(answers[k][0]) && mistakes[k].cause != Cause::pivot) continue;
        if (mistakes[k].cause == Cause::swapped_diagonals && !is_banded(family)) continue;
        set_column(answer.x, 0, answers[k]);
        const Verdict verdict = review(answer).verdict;
        if (verdict.status != Status::fail) continue;
        if (verdict.cause() == mistakes[k].cause) ++found[verdict.cause()];
        if (!verdict.cause() || verdict.cause() == mistakes[k].cause) continue;
        const bool doubles_x = answer.problem.traits.diagonal &&
                               verdict.cause() == Cause::scaled_solution &&
                               mistakes[k].cause == Cause::diagonal_doubled;
        const bool is_true =
            doubles_x || also_gives(*verdict.cause(), answers[k], mistakes, answers);
        EXPECT_TRUE(is_true) << recipe << " with seed " << seed << ": mistake " << k
                             << " is called " << name_of(*verdict.cause());
      }
    }
  }
  for (const Mistake& mistake : all_mistakes())
    EXPECT_GE(found[mistake.cause], 4) << (mistake.cause ? name_of(*mistake.cause) : "noise");
}

}  // namespace
}  // namespace solverbench
