#include "reference/outside_answer.hpp"

#include "reference/diagnosis.hpp"
#include "reference/judge.hpp"
#include "reference/residual.hpp"
#include "reference/suspect.hpp"
#include "reference/unfilled_input.hpp"

namespace solverbench {
namespace {

Values rounded(const Values& given, ValueType type) {
  return with_type(type, [&]<class T>(T) -> Values {
    std::vector<T> x(count_of(given));
    for (Index k = 0; k < std::ssize(x); ++k) x[k] = round_to<T>(value_at(given, k));
    return x;
  });
}

Verdict failure(const Diagnosis& diagnosis) { return {Status::fail, Symptom::none, diagnosis}; }

double last_digit_of(const PrintedDigits& digits) { return std::pow(10, 1 - digits.significant()); }

class Reviewer {
 public:
  explicit Reviewer(const OutsideAnswer& given) : given_(given) {
    solver_.family = problem_.key.family;
    solver_.iterative = given.tolerance.has_value();
  }

  Review review() {
    const auto& [a, b] = unfilled_;
    if (a && (a->detail == Detail::non_finite || a->index == 0)) return {failure(*a)};
    if (b && (b->detail == Detail::non_finite || b->index == 0)) return {failure(a ? *a : *b)};
    reference_ = make_reference(problem_);
    verdict_ = judge(problem_, reference_, solver_, x_, {}, given_.tolerance);
    if (reference_.singular) {
      on_singular_matrix();
    } else if (verdict_.status == Status::fail) {
      on_wrong_answer();
    }
    return {verdict_, notes()};
  }

 private:
  void on_singular_matrix() {
    verdict_.symptom = Symptom::none;  // No solver was asked to report it.
    std::optional<Diagnosis> found = find_look_alike(problem_, x_, slack_);
    if (!found) found = find_look_alike(problem_, x_, printed_tolerance());
    if (!found) found = unfilled_.a;
    if (found) verdict_ = failure(*found);
  }

  void on_wrong_answer() {
    if (verdict_.residual_ratio) {
      if (only_zero_rows_of_b_are_wrong()) {
        verdict_.diagnosis = unfilled_.b;
        return;
      }
      if (const auto found = find_short_array(problem_, x_, given_.digits, slack_)) {
        // Numbers that a float holds exactly show the solver's precision, whatever b's digits.
        const bool is_single = found->array != "x" && holds_floats();
        if (!is_single && excuse_by_digits(*found)) return;
      }
    }
    for (const double tolerance : {slack_, printed_tolerance()}) {
      diagnose(verdict_, problem_, reference_, solver_, x_, tolerance);
      if (verdict_.cause() == Cause::single_precision && !holds_floats())
        verdict_.diagnosis.reset();
      if (!verdict_.diagnosis && given_.whole) {
        verdict_.diagnosis = find_look_alike(*given_.whole, x_, tolerance);
      }
    }
  }

  /// A residual within the rounding can still hide an x that is far from the solution.
  bool excuse_by_digits(const Diagnosis& found) {
    const PrintedSystem& digits = given_.digits;
    double change = slack_;
    for (const PrintedDigits* input : {&digits.a, &digits.b}) {
      if (!input->look_exact() && found.array != "x") change += last_digit_of(*input);
    }
    constexpr double estimate_slack = 10;
    const double allowed =
        last_digit_of(digits.x) + estimate_slack * verdict_.condition.value_or(0) * change;
    if (verdict_.forward_error > allowed) {
      verdict_.symptom = Symptom::far_from_reference;
      return false;
    }
    verdict_.status = Status::outside_contract;
    verdict_.symptom = Symptom::none;
    verdict_.diagnosis = found;
    return true;
  }

  /// Then x answers a b that was never cut short.
  bool only_zero_rows_of_b_are_wrong() const {
    if (!unfilled_.b || problem_.key.shape.columns() > 1) return false;
    const std::vector<double> errors = suspect_of(problem_, x_, 0).row_errors();
    const auto filled = errors.begin() + unfilled_.b->index.value();
    const double tolerance = std::max(slack_, last_digit_of(given_.digits.x));
    return *std::max_element(errors.begin(), filled) <= tolerance &&
           *std::max_element(filled, errors.end()) > 100 * tolerance;
  }

  bool holds_floats() const {
    for (Index k = 0; k < count_of(given_.x); ++k) {
      const Complex value = value_at(given_.x, k);
      const Complex single(round_to<std::complex<float>>(value));
      if (magnitude(single - value) > given_.digits.x.unit_of(value)) return false;
    }
    return !is_single(problem_.key.type);
  }

  /// The relative residual that the printed digits alone can cause.
  double printed_tolerance() const {
    double tolerance = std::max(slack_, last_digit_of(given_.digits.x));
    for (const PrintedDigits* input : {&given_.digits.a, &given_.digits.b}) {
      if (!input->look_exact()) tolerance = std::max(tolerance, last_digit_of(*input));
    }
    return tolerance;
  }

  std::vector<Note> notes() const {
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
    if (verdict_.symptom == Symptom::no_correct_digit && problem_.key.shape.columns() == 1) {
      const auto factor =
          factor_between(suspect_of(problem_, x_, 0).x, trusted_column(problem_, reference_, 0));
      if (factor) notes.push_back({Note::scaled_solution, *factor});
    }
    const bool blames_inputs = cause == Cause::few_digits && verdict_.diagnosis->array != "x";
    if ((blames_inputs || (verdict_.symptom == Symptom::large_residual && !cause)) &&
        !given_.tolerance) {
      constexpr double loosest_tolerance = 0.01;
      const double residual = measure_relative_residual(problem_, x_).value;
      if (residual <= loosest_tolerance) notes.push_back({Note::meets_tolerance, residual});
    }
    const bool fits_single =
        cause == Cause::single_precision || (cause == Cause::few_digits && !blames_inputs &&
                                             given_.digits.x.significant() >= 7 && holds_floats());
    if (fits_single && !given_.type_is_known) notes.push_back({Note::may_be_single});
    return notes;
  }

  const OutsideAnswer& given_;
  const Problem& problem_ = given_.problem;
  Values x_ = rounded(given_.x, problem_.key.type);
  /// The residual, over ‖A‖·‖x‖, that a right solver may leave.
  double slack_ = given_.tolerance.value_or(residual_limit(problem_, problem_.key.family) *
                                            unit_roundoff(problem_.key.type));
  UnfilledInputs unfilled_ = find_unfilled_inputs(problem_);
  Description solver_;  ///< It claims every matrix.
  Reference reference_;
  Verdict verdict_;
};

}  // namespace

Review review(const OutsideAnswer& answer) { return Reviewer(answer).review(); }

}  // namespace solverbench
