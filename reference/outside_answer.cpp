#include "reference/outside_answer.hpp"

#include "reference/diagnosis.hpp"
#include "reference/judge.hpp"
#include "reference/suspect.hpp"
#include "reference/unfilled_input.hpp"

namespace solverbench {
namespace {

Verdict failure(const Diagnosis& diagnosis) { return {Status::fail, Symptom::none, diagnosis}; }

class Reviewer {
 public:
  explicit Reviewer(const OutsideAnswer& given) : given_(given) {
    solver_.family = problem_.key.family;
    solver_.iterative = given.tolerance.has_value();
  }

  Review review() {
    const auto& [a, b] = unfilled_;
    if (a && (a->detail == Detail::non_finite || a->index == 0)) return {failure(*a)};
    if (b && b->detail == Detail::non_finite) return {failure(a ? *a : *b)};
    const Reference reference(problem_);
    verdict_ = judge(problem_, reference, solver_, x_, {}, given_.tolerance);
    if (verdict_.status == Status::fail) on_wrong_answer(reference);
    // Rows of zeros make the matrix singular, which would otherwise be an excuse.
    const bool has_own_cause = verdict_.diagnosis && verdict_.cause() != Cause::singular;
    if (a && verdict_.status != Status::pass && !has_own_cause) verdict_ = failure(*a);
    return {verdict_, notes(reference)};
  }

 private:
  void on_wrong_answer(const Reference& reference) {
    const RoundedSystem rounded(problem_, given_.digits);
    if (verdict_.residual_ratio) {
      if (only_zero_rows_of_b_are_wrong()) {
        verdict_.diagnosis = unfilled_.b;
        return;
      }
      if (const auto found = find_short_array(problem_, x_, rounded, slack_)) {
        // Numbers that a float holds exactly show the solver's precision, whatever b's digits.
        const bool is_single = found->array != "x" && holds_floats();
        if (!is_single && excuse_by_rounding(*found, rounded)) return;
      }
    }
    const double of_rounding =
        std::max({slack_, rounded.x.relative(), rounded.a.relative(), rounded.b.relative()});
    for (const double tolerance : std::set{slack_, of_rounding}) {
      if (verdict_.cause() == Cause::singular)
        verdict_.diagnosis.reset();  // It is the last resort.
      diagnose(verdict_, problem_, reference, solver_, x_, tolerance);
      if (verdict_.cause() == Cause::single_precision && !holds_floats())
        verdict_.diagnosis.reset();
      if (!verdict_.diagnosis && given_.whole) {
        verdict_.diagnosis = find_look_alike(*given_.whole, x_, tolerance);
      }
    }
  }

  /// A residual within the rounding can still hide an x that is far from the solution.
  bool excuse_by_rounding(const Diagnosis& found, const RoundedSystem& rounded) {
    const double change =
        slack_ + (found.array == "x" ? 0 : rounded.a.relative() + rounded.b.relative());
    constexpr double estimate_slack = 10;
    const double allowed =
        rounded.x.relative() + estimate_slack * verdict_.condition.value_or(0) * change;
    const bool is_beyond_printing =
        found.array == "x" && verdict_.forward_error > 0.1 + rounded.x.relative();
    if (verdict_.forward_error > allowed || is_beyond_printing) return false;
    verdict_.status = Status::outside_contract;
    verdict_.symptom = Symptom::none;
    verdict_.diagnosis = found;
    return true;
  }

  /// Then x answers a b that was never cut short.
  bool only_zero_rows_of_b_are_wrong() const {
    if (!unfilled_.b || unfilled_.b->index == 0 || problem_.key.shape.columns() > 1) return false;
    const std::vector<double> errors = suspect_of(problem_, x_, 0).row_errors();
    const auto filled = errors.begin() + unfilled_.b->index.value();
    const double tolerance = std::max(slack_, rounding_of_x_.relative());
    return *std::max_element(errors.begin(), filled) <= tolerance &&
           *std::max_element(filled, errors.end()) > 100 * tolerance;
  }

  bool holds_floats() const {
    for (Index k = 0; k < count_of(x_); ++k) {
      const Complex value = value_at(x_, k);
      const Complex single(round_to<std::complex<float>>(value));
      if (magnitude(single - value) > rounding_of_x_.unit_of(value)) return false;
    }
    return !is_single(problem_.key.type);
  }

  std::vector<Note> notes(const Reference& reference) const {
    std::vector<Note> notes = notes_on(verdict_, problem_.key);
    const std::optional<Cause> cause = verdict_.cause();
    if (unfilled_.b && cause != Cause::unfilled_input) {
      notes.push_back({Note::b_ends_in_zeros, static_cast<double>(unfilled_.b->index.value())});
    }
    double ends = 0;
    for (Index system = 0; system < problem_.matrices; ++system) {
      ends += static_cast<double>(corners_of(problem_, system * problem_.key.shape.rhs).size());
    }
    if (ends > 0 && cause != Cause::corners_used) notes.push_back({Note::ends_left_out, ends});
    if (verdict_.status == Status::outside_contract && verdict_.symptom != Symptom::none &&
        problem_.key.shape.columns() == 1) {
      const auto factor =
          factor_between(suspect_of(problem_, x_, 0).x, reference.trusted_column(0));
      if (factor) notes.push_back({Note::scaled_solution, *factor});
    }
    const bool blames_inputs = cause == Cause::single_precision_input ||
                               (cause == Cause::few_digits && verdict_.diagnosis->array != "x");
    if ((blames_inputs || (verdict_.symptom == Symptom::large_residual && !cause)) &&
        !given_.tolerance) {
      constexpr double loosest_tolerance = 0.01;
      const double residual = largest_relative_residual(problem_, x_);
      if (residual <= loosest_tolerance) notes.push_back({Note::meets_tolerance, residual});
    }
    const bool fits_single =
        cause == Cause::single_precision || (cause == Cause::few_digits && !blames_inputs &&
                                             verdict_.diagnosis->index >= 7 && holds_floats());
    if (fits_single && !given_.type_is_known) notes.push_back({Note::may_be_single});
    return notes;
  }

  const OutsideAnswer& given_;
  const Problem& problem_ = given_.problem;
  const Values& x_ = given_.x;
  Rounding rounding_of_x_{given_.digits.x};
  /// The residual, over ‖A‖·‖x‖, that a right solver may leave.
  double slack_ = given_.tolerance.value_or(residual_limit(problem_, problem_.key.family) *
                                            unit_roundoff(problem_.key.type));
  UnfilledInputs unfilled_ = find_unfilled_inputs(problem_);
  Description solver_;  ///< It claims every matrix.
  Verdict verdict_;
};

}  // namespace

Review review(const OutsideAnswer& answer) { return Reviewer(answer).review(); }

}  // namespace solverbench
