#include "reference/rule.hpp"

#include <algorithm>
#include <cfloat>
#include <limits>

#include "reference/claims.hpp"
#include "reference/singularity.hpp"

namespace solverbench {
namespace {

/// The largest relative error of an x that has a correct digit.
constexpr double one_digit = 0.1;
/// The largest ‖D·r‖ / (‖x‖·u) of an x that is backward stable in every row.
constexpr double row_limit = 30;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// ‖x − trusted‖ / ‖trusted‖, where `trusted` is in x's type or in double precision.
double relative_error(const Problem& problem, Column x, Column trusted) {
  const Index n = problem.key.shape.n;
  return with_type(problem.key.type, [&]<class T>(T) {
    const auto found = column_of<T>(x.array, n, x.number);
    const auto compare = [&](auto expected) {
      double error = 0;
      double size = 0;
      for (Index row = 0; row < n; ++row) {
        error = std::max(error, magnitude(Double<T>(found[row]) - Double<T>(expected[row])));
        size = std::max(size, magnitude(Double<T>(expected[row])));
      }
      return error == 0 ? 0 : error / size;
    };
    return std::holds_alternative<std::vector<T>>(trusted.array)
               ? compare(column_of<T>(trusted.array, n, trusted.number))
               : compare(column_of<Double<T>>(trusted.array, n, trusted.number));
  });
}

/// With the reference's own error, which counts against every answer.
std::optional<double> error_against(const Solution& solution, const Problem& problem, Column x) {
  if (count_of(solution.x) == 0) return std::nullopt;
  const double error = relative_error(problem, x, {solution.x, 0});
  constexpr double negligible = 1e-4;  // A correction this small has left a far smaller error.
  return solution.error > negligible ? std::max(error, solution.error) : error;
}

class Rule {
 public:
  Rule(const Standard& standard, Index column) : standard_(standard), column_(column) {}

  Verdict apply(Column x, const Residual& residual) {
    if (residual.non_finite) return ask_witness(Symptom::non_finite, {.place = at(residual.ratio)});
    if (auto verdict = find_missed_limit(x, residual)) return std::move(*verdict);
    if (is_product(problem_.key.family)) return on_product(residual);
    const bool keeps_rows = keeps_every_row(residual);
    if (keeps_rows && has_correct_digit(x, residual)) return std::move(pass_);
    const Symptom symptom = keeps_rows ? Symptom::no_correct_digit : Symptom::inaccurate_row;
    const Facts facts{.place = at(residual.by_row),
                      .value = standard_.tolerance ? residual.unexplained : residual.by_row.value};
    if (standard_.tolerance || residual.by_row.value <= row_limit * u_)
      return blame_matrix(symptom, facts);
    return ask_witness(symptom, facts, keeps_rows ? infinity : residual.by_row.value);
  }

 private:
  std::optional<Verdict> find_missed_limit(Column x, const Residual& residual) {
    if (!standard_.tolerance) {
      if (residual.ratio.value <= standard_.limit) return std::nullopt;
      return blame_solver(Symptom::large_residual,
                          {.place = at(residual.ratio), .limit = standard_.limit});
    }
    const auto [relative, rounding] = measure_relative_residual(problem_, column_, x);
    if (relative <= *standard_.tolerance) return std::nullopt;
    const Facts facts{.place = at(residual.ratio), .value = relative, .limit = standard_.tolerance};
    // Even the solution, rounded to the type, could miss by that much.
    const bool is_within_rounding = relative <= *standard_.tolerance + rounding;
    return is_within_rounding ? blame_matrix(Symptom::missed_tolerance, facts)
                              : blame_solver(Symptom::missed_tolerance, facts);
  }

  /// Each row of a product is computed by itself, so none has an excuse but overflow.
  Verdict on_product(const Residual& residual) {
    if (!keeps_every_row(residual)) {
      return blame_solver(Symptom::inaccurate_row,
                          {.place = at(residual.by_row), .value = residual.by_row.value});
    }
    if (!residual.overflow) return std::move(pass_);
    return excuse({Cause::overflow}, Symptom::non_finite,
                  {.place = Place{column_, *residual.overflow}});
  }

  bool keeps_every_row(const Residual& residual) const {
    return standard_.tolerance ? residual.unexplained <= std::sqrt(*standard_.tolerance)
                               : residual.by_row.value <= std::sqrt(u_);
  }

  /// Looks for the cheapest evidence first, and keeps what it finds for the pass.
  bool has_correct_digit(Column x, const Residual& residual) {
    const bool x_is_known = count_of(problem_.known_x) > 0;
    if (has_constant_null_space(problem_, system_)) return is_one_of_many(x, residual);
    if (x_is_known && !reference_.is_sampled(column_)) {
      const double error = relative_error(problem_, x, {problem_.known_x, column_});
      if (reference_.kind() == ReferenceKind::known_solution) pass_.forward_error = error;
      if (error <= one_digit) return true;
    }
    if (is_accurate_by_dominance(residual)) return true;
    const auto solved = reference_.solution(column_, false);
    if (const auto error = error_against(*solved, problem_, x); error && *error <= one_digit) {
      // Where even double precision cannot tell, the reference is itself one of many.
      const bool is_ambiguous =
          solved->condition && is_numerically_singular(*solved->condition, ValueType::f64);
      if (!is_ambiguous || !is_one_of_many(x, residual)) pass_.forward_error = error;
      return true;
    }
    if (solution().singularity) return is_one_of_many(x, residual);
    return !reference_.kind() && residual.unexplained <= one_digit;
  }

  /// Dominance by a hundredth bounds the error of x by 300·‖D·r‖ (Varah, 1975). Where that leaves
  /// half the digits, a system outside the sample need not be solved.
  bool is_accurate_by_dominance(const Residual& residual) const {
    constexpr double largest_inverse = 300;
    return reference_.kind() == ReferenceKind::eigen_sample && !reference_.is_sampled(column_) &&
           largest_inverse * residual.by_row.value <= std::sqrt(u_) &&
           is_clearly_dominant(problem_, system_);
  }

  /// Of a singular system.
  bool is_one_of_many(Column x, const Residual& residual) {
    const double allowed = std::sqrt(std::max(u_, standard_.tolerance.value_or(0)));
    if (residual.unexplained > std::min(allowed, one_digit) && !is_as_good_as_rounding(x, residual))
      return false;
    pass_.forward_error.reset();
    pass_.one_of_many = column_;
    return true;
  }

  /// A smooth b has a solution so much larger than itself that rounding x leaves more than √u of b
  /// unexplained. The constant that x may hold beside that solution earns no such allowance.
  bool is_as_good_as_rounding(Column x, const Residual& residual) {
    if (residual.unexplained > one_digit * one_digit) return false;
    const std::optional<Diagnosis>& singularity = solution().singularity;
    if (!singularity || singularity->detail != Detail::zero_row_sums) return false;
    const Index first = x.number * problem_.key.shape.n;
    double variation = 0;
    for (Index k = first; k < first + problem_.key.shape.n; ++k)
      variation = std::max(variation, magnitude(value_at(x.array, k) - value_at(x.array, first)));
    return !singularity->is_inconsistent &&
           residual.by_row.value * residual.x_norm <= row_limit * u_ * variation;
  }

  /// `lost_row` is the solver's ‖D·r‖ / ‖x‖, where that is what it is accused of.
  Verdict ask_witness(Symptom symptom, const Facts& facts, double lost_row = infinity) {
    const bool has_no_excuse = is_product(problem_.key.family) || excuse_from_promise();
    if (has_no_excuse) return blame_solver(symptom, facts);
    if (solution().singularity) return blame_matrix(symptom, facts);
    // Without factors there is no witness, but nothing then suggests that x could not be finite.
    const bool is_wrong =
        reference_.can_factor() ? witness_passes(lost_row) : symptom == Symptom::non_finite;
    return is_wrong ? blame_solver(symptom, facts) : blame_matrix(symptom, facts);
  }

  /// Where rows differ in scale, the success of partial pivoting is a matter of the order and of
  /// rounding. So a witness counts only if it passes in each order, and by a margin.
  bool witness_passes(double lost_row) {
    const double allowed = std::min(std::sqrt(u_) / 4, lost_row * std::pow(u_, 0.25));
    const auto passes = [&](const Values& answer) {
      if (count_of(answer) == 0) return false;
      const Residual residual = measure_residual(problem_, column_, {answer, 0});
      return residual.ratio.value <= standard_.limit && residual.by_row.value <= allowed &&
             has_correct_digit({answer, 0}, residual);
    };
    return std::ranges::all_of(reference_.witnesses(column_), passes);
  }

  std::optional<Cause> excuse_from_promise() const {
    return why_not_promised(problem_, standard_.solver, system_);
  }

  Verdict blame_solver(Symptom symptom, const Facts& facts) {
    if (const auto cause = excuse_from_promise()) return excuse({*cause}, symptom, facts);
    // A singular matrix is not definite, whatever its diagonal suggests.
    const Needs& needs = standard_.solver.needs;
    const bool rests_on_definiteness =
        needs.positive_definite || (needs.dominant && !is_dominant(problem_, system_));
    if (rests_on_definiteness && !standard_.tolerance && solution().singularity)
      return blame_matrix(symptom, facts);
    return {.status = Status::fail, .symptom = symptom, .facts = facts};
  }

  Verdict blame_matrix(Symptom symptom, const Facts& facts) {
    const Solution& solved = solution();
    if (symptom == Symptom::non_finite && overflows(solved))
      return excuse({Cause::overflow}, symptom, facts);
    const bool is_nearly_singular = solved.condition && *solved.condition * u_ < 1;
    if (solved.singularity && !is_nearly_singular) {
      return excuse(singular_diagnosis(problem_, column_, solved),
                    symptom == Symptom::no_correct_digit ? Symptom::huge_solution : symptom, facts);
    }
    const bool lost_a_row = symptom == Symptom::inaccurate_row && solved.row_spread > row_limit;
    return excuse({lost_a_row ? Cause::badly_scaled : Cause::ill_conditioned}, symptom, facts);
  }

  bool overflows(const Solution& solved) const {
    // Factors that are not exactly singular give no x only if it overflows double precision.
    if (count_of(solved.x) == 0)
      return reference_.can_factor() &&
             (!solved.singularity || solved.singularity->detail == Detail::rounding);
    for (Index row = 0; row < count_of(solved.x) && is_single(problem_.key.type); ++row) {
      if (magnitude(value_at(solved.x, row)) > FLT_MAX) return true;
    }
    return false;
  }

  static Verdict excuse(const Diagnosis& diagnosis, Symptom symptom, const Facts& facts) {
    return {Status::outside_contract, symptom, diagnosis, facts};
  }

  const Solution& solution() {
    if (!solution_) solution_ = reference_.solution(column_);
    return *solution_;
  }

  Place at(const Largest& largest) const { return {column_, largest.row}; }

  const Standard& standard_;
  const Problem& problem_ = standard_.problem;
  const Reference& reference_ = standard_.reference;
  Index column_, system_ = column_ / problem_.key.shape.rhs;
  double u_ = unit_roundoff(problem_.key.type);
  std::shared_ptr<const Solution> solution_;
  Verdict pass_{Status::pass};
};

}  // namespace

Verdict apply_rule(const Standard& standard, Index column, const Values& x,
                   const Residual& residual) {
  return Rule(standard, column).apply({x, column}, residual);
}

void add_accuracy(Verdict& verdict, const Standard& standard, Index column, const Values& x) {
  const Problem& problem = standard.problem;
  const bool is_finite = verdict.residual_ratio.has_value();
  if (standard.reference.kind() == ReferenceKind::known_solution) {
    if (is_finite && !has_constant_null_space(problem, column / problem.key.shape.rhs))
      verdict.forward_error = relative_error(problem, {x, column}, {problem.known_x, column});
  } else if (standard.reference.kind()) {
    const auto solution = standard.reference.solution(column);
    verdict.condition = solution->condition;
    if (is_finite) verdict.forward_error = error_against(*solution, problem, {x, column});
  }
}

Diagnosis singular_diagnosis(const Problem& problem, Index column, const Solution& solution) {
  Diagnosis diagnosis = solution.singularity.value();
  if (problem.matrices > 1) diagnosis.column = column;
  return diagnosis;
}

}  // namespace solverbench
