#include "reference/judge.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "core/poison.hpp"
#include "reference/claims.hpp"
#include "reference/rule.hpp"
#include "reference/singularity.hpp"

namespace solverbench {
namespace {

class Judge {
 public:
  Judge(const Standard& standard, const Values& x, const Outcome& outcome)
      : standard_(standard), x_(x), outcome_(outcome) {}

  Verdict decide() const {
    Verdict verdict = on_report();
    if (verdict.status != Status::fail) {
      Verdict of_columns = on_columns();
      if (verdict.status == Status::pass || of_columns.status == Status::fail)
        verdict = std::move(of_columns);
    }
    if (verdict.status == Status::pass && !standard_.tolerance) hold_to_users_tolerance(verdict);
    verdict.reference = standard_.reference.kind();
    verdict.singularity = outcome_.singular_row;
    verdict.iterations = outcome_.iterations;
    if (verdict.status != Status::pass) {
      verdict.facts.remark = outcome_.remark;
      verdict.facts.perturbed_pivots = outcome_.perturbed_pivots;
    }
    return verdict;
  }

 private:
  /// Of what the solver said, or left unsaid. It is a pass where that leaves it all to x.
  Verdict on_report() const {
    if (!outcome_.converged) return on_no_convergence();
    if (outcome_.singular_row) return on_reported_pivot();
    if (!standard_.solver.reports_zero_column || problem_.traits.full_diagonal)
      return {Status::pass};
    for (Index system = 0; system < problem_.matrices; ++system) {
      const Solution plain{.singularity = find_plain_singularity(problem_, system)};
      if (!plain.singularity || plain.singularity->detail != Detail::zero_column) continue;
      return {Status::fail, Symptom::unreported_singularity,
              singular_diagnosis(problem_, system * shape_.rhs, plain)};
    }
    return {Status::pass};
  }

  Verdict on_no_convergence() const {
    const auto solution = standard_.reference.solution(0);
    const bool has_no_solution = solution->singularity && solution->singularity->is_inconsistent;
    return {.status = Status::outside_contract,
            .diagnosis = has_no_solution ? singular_diagnosis(problem_, 0, *solution)
                                         : Diagnosis{Cause::not_converged},
            .condition = standard_.reference.condition()};
  }

  /// The report names no system, so any one that could have a zero pivot excuses it.
  Verdict on_reported_pivot() const {
    Verdict verdict{.status = Status::outside_contract, .symptom = Symptom::reported_pivot};
    for (Index column = 0; column < problem_.matrices * shape_.rhs; column += shape_.rhs) {
      const auto solution = standard_.reference.solution(column);
      verdict.condition = solution->condition;
      if (solution->singularity) {
        verdict.diagnosis = singular_diagnosis(problem_, column, *solution);
      } else if (const auto cause =
                     why_not_promised(problem_, standard_.solver, column / shape_.rhs)) {
        verdict.diagnosis = {*cause};
      } else if (is_near_a_singular_matrix(*solution)) {
        const bool by_scale = solution->row_spread > solution->condition;
        verdict.diagnosis = {by_scale ? Cause::badly_scaled : Cause::ill_conditioned};
      }
      if (verdict.diagnosis) return verdict;
    }
    verdict.status = Status::fail;
    return verdict;
  }

  /// Whether a change to A that the limit allows could make it singular.
  bool is_near_a_singular_matrix(const Solution& solution) const {
    const double change = standard_.limit * unit_roundoff(problem_.key.type);
    return solution.singularity ||
           solution.condition.value_or(0) * solution.row_spread * change >= 1;
  }

  /// Whether the solver has said that this column is no answer. It may have stopped before it.
  bool is_withdrawn(Index column) const {
    if (outcome_.converged && !outcome_.singular_row) return false;
    return with_type(problem_.key.type, [&]<class T>(T) {
      const auto x = column_of<T>(x_, shape_.n, column);
      const auto b = column_of<T>(problem_.b, shape_.n, column);
      if (taint_of(x[0]) == Taint::poison || std::equal(x.begin(), x.end(), b.begin())) return true;
      // x = 0 solves b = 0 without an iteration.
      if (!outcome_.converged) return std::count(b.begin(), b.end(), T{}) < shape_.n;
      return is_near_a_singular_matrix(*standard_.reference.solution(column));
    });
  }

  Verdict on_column(Index column, const Residual& residual) const {
    Verdict verdict = apply_rule(standard_, column, x_, residual);
    return verdict.status == Status::fail && is_withdrawn(column) ? Verdict{Status::pass} : verdict;
  }

  Verdict on_columns() const {
    const std::vector<Residual> residuals = measure_residuals(problem_, x_);
    const Index worst = worst_column(residuals);
    Verdict whole = on_column(worst, residuals[worst]);
    constexpr Index at_once = 2048;
    std::vector<Verdict> verdicts(std::min(at_once, shape_.columns()));
    for (Index first = 0; first < shape_.columns() && whole.status != Status::fail;
         first += at_once) {
      const Index count = std::min(at_once, shape_.columns() - first);
      parallel_for(count, shape_.n, [&](Index k) {
        verdicts[k] =
            first + k == worst ? Verdict{Status::pass} : on_column(first + k, residuals[first + k]);
      });
      for (Index k = 0; k < count; ++k) keep_worse(whole, verdicts[k]);
    }
    const Index column = whole.facts.place ? whole.facts.place->column : worst;
    if (!residuals[column].non_finite) whole.residual_ratio = residuals[column].ratio.value;
    whole.condition = standard_.reference.condition();
    if (whole.status != Status::pass) add_accuracy(whole, standard_, column, x_);
    return whole;
  }

  static void keep_worse(Verdict& whole, const Verdict& next) {
    const auto badness = [](Status status) {
      return status == Status::fail ? 2 : status == Status::pass ? 0 : 1;
    };
    if (badness(next.status) > badness(whole.status)) whole = next;
    if (whole.status != Status::pass) return;
    whole.forward_error = std::max(whole.forward_error, next.forward_error);
    if (next.one_of_many && !(whole.one_of_many && whole.one_of_many < next.one_of_many))
      whole.one_of_many = next.one_of_many;
  }

  /// A direct solver's answer that has passed is as good as its type allows, so it is not to blame.
  void hold_to_users_tolerance(Verdict& verdict) const {
    const std::optional<double> tolerance = problem_.key.options.tolerance;
    if (!tolerance) return;
    const double residual = largest_relative_residual(problem_, x_);
    if (residual <= *tolerance) return;
    verdict.status = Status::outside_contract;
    verdict.diagnosis = {Cause::strict_tolerance};
    verdict.facts = {.value = residual, .limit = tolerance};
  }

  const Standard& standard_;
  const Values& x_;
  const Outcome& outcome_;
  const Problem& problem_ = standard_.problem;
  const Shape& shape_ = problem_.key.shape;
};

}  // namespace

double residual_limit(const Problem& problem, Family family) {
  const ResidualLimit& limit = facts_of(family).residual_limit;
  Index longest_row =
      std::min(problem.key.shape.n, band_of(family, problem.key.options).diagonals());
  if (limit.times_longest_row > 0 && !is_banded(family)) {
    const std::vector<CsrIndex>& starts = std::get<Csr>(problem.pattern).row_start;
    longest_row = 0;
    for (std::size_t k = 1; k < starts.size(); ++k) {
      longest_row = std::max<Index>(longest_row, starts[k] - starts[k - 1]);
    }
  }
  return limit.constant + limit.times_sqrt_n * std::sqrt(problem.key.shape.n) +
         limit.times_longest_row * static_cast<double>(longest_row);
}

Verdict judge(const Problem& problem, const Reference& reference, const Description& solver,
              const Values& x, const Outcome& outcome, std::optional<double> tolerance) {
  if (!tolerance) tolerance = tolerance_for(problem.key.type, problem.key.options);
  const Standard standard{problem, reference, solver, residual_limit(problem, solver.family),
                          solver.iterative ? tolerance : std::nullopt};
  return Judge(standard, x, outcome).decide();
}

double largest_relative_residual(const Problem& problem, const Values& x) {
  double largest = 0;
  for (Index column = 0; column < problem.key.shape.columns(); ++column)
    largest = std::max(largest, measure_relative_residual(problem, column, {x, column}).value);
  return largest;
}

std::vector<Note> notes_on(const Verdict& verdict, const ProblemKey& key) {
  if (verdict.status != Status::pass || is_product(key.family)) return {};
  std::vector<Note> notes;
  if (verdict.one_of_many) {
    notes.push_back({Note::one_of_many, static_cast<double>(*verdict.one_of_many)});
  } else if (!verdict.reference) {
    notes.push_back({Note::no_reference});
  }
  if (verdict.forward_error > std::sqrt(unit_roundoff(key.type)))
    notes.push_back({Note::few_correct_digits, verdict.forward_error.value()});
  return notes;
}

}  // namespace solverbench
