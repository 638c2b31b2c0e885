// The judgement of one answer, as data. reports/sentences.hpp turns it into words.
#pragma once

#include <optional>
#include <string>

#include "core/layout.hpp"

namespace solverbench {

enum class Status {
  pass,
  fail,
  error,
  crash,
  timeout,
  outside_contract,
  known_fault,
  unsupported,
  skipped
};
constexpr auto names(Status) {
  return std::array{"pass",        "fail",        "error",  "crash", "timeout", "outside_contract",
                    "known_fault", "unsupported", "skipped"};
}

constexpr bool has_run(Status status) {
  return status != Status::skipped && status != Status::unsupported;
}

constexpr bool fails_the_run(Status status) {
  return status == Status::fail || status == Status::error || status == Status::crash ||
         status == Status::timeout;
}

/// A time-out fails a run too, but does not show that the solver is wrong.
constexpr bool is_wrong(Status status) {
  return fails_the_run(status) && status != Status::timeout;
}

/// What was observed of an answer that did not pass.
enum class Symptom {
  none,
  large_residual,
  non_finite,
  far_from_reference,  ///< Only in the reports of version 1.0.
  missed_tolerance,
  reported_pivot,
  unreported_singularity,
  inaccurate_row,
  huge_solution,
  no_correct_digit
};
constexpr auto names(Symptom) {
  return std::array{"none",
                    "large_residual",
                    "non_finite",
                    "far_from_reference",
                    "missed_tolerance",
                    "reported_pivot",
                    "unreported_singularity",
                    "inaccurate_row",
                    "huge_solution",
                    "no_correct_digit"};
}

// clang-format off
/// Why an answer did not pass. docs/validation.md explains each. Stored reports hold these names.
enum class Cause {
  // x solves another system.
  lower_triangle, upper_triangle, diagonal_only, mirrored_triangle, half_stored,
  unit_diagonal_taken, unit_diagonal_ignored, transpose, conjugate, conjugate_transpose,
  swapped_diagonals, shifted_diagonal, corners_used, corners_ignored, layout, row_major_b,
  previous_values, scaled_solution, solved_twice, diagonal_doubled, real_part, permuted,
  // Part of the work is missing or inaccurate.
  not_written, uninitialised, later_rows, last_row, later_systems, later_columns, offset_32,
  single_precision, pivot,
  // A guard or the device found it.
  stray_write, ignored_stride, halo_written, changed_input, wrong_stream, misaligned_address,
  too_fast,
  // The input is to blame, or nothing was promised for it.
  singular, ill_conditioned, badly_scaled, overflow, not_converged, not_dominant,
  not_shown_definite, few_digits, single_precision_input, unfilled_input, strict_tolerance
};
constexpr auto names(Cause) {
  return std::array{
      "lower_triangle", "upper_triangle", "diagonal_only", "mirrored_triangle", "half_stored",
      "unit_diagonal_taken", "unit_diagonal_ignored", "transpose", "conjugate", "conjugate_transpose",
      "swapped_diagonals", "shifted_diagonal", "corners_used", "corners_ignored", "layout", "row_major_b",
      "previous_values", "scaled_solution", "solved_twice", "diagonal_doubled", "real_part", "permuted",
      "not_written", "uninitialised", "later_rows", "last_row", "later_systems", "later_columns", "offset_32",
      "single_precision", "pivot",
      "stray_write", "ignored_stride", "halo_written",
      "changed_input", "wrong_stream", "misaligned_address", "too_fast",
      "singular", "ill_conditioned", "badly_scaled", "overflow", "not_converged", "not_dominant",
      "not_shown_definite", "few_digits", "single_precision_input", "unfilled_input", "strict_tolerance"};
}

/// Which form a cause takes, where it has several.
enum class Detail {
  none,
  lower, upper, both,                              // A triangle, or the diagonals that are shifted.
  strided, row_major,                              // How the data was really stored.
  interleaved, column_major,
  still_b,                                         // not_written
  unwritten,                                       // later_rows
  zero_pivot, tiny_pivot,                          // pivot, not_dominant and singular
  zero_column, zero_diagonal, overflow, rounding,  // singular
  zero_row_sums,
  before_start, past_end,                          // stray_write
  non_finite, zero_rows                            // unfilled_input
};
constexpr auto names(Detail) {
  return std::array{
      "none",
      "lower", "upper", "both",
      "strided", "row_major",
      "interleaved", "column_major",
      "still_b",
      "unwritten",
      "zero_pivot", "tiny_pivot",
      "zero_column", "zero_diagonal", "overflow", "rounding",
      "zero_row_sums",
      "before_start", "past_end",
      "non_finite", "zero_rows"};
}
// clang-format on

/// The judged solves of a case, in order.
enum class Round {
  first,
  few_in_b,    ///< With a few entries of b changed, so that x must change.
  negated,     ///< With −b, so that an answer kept from an earlier call is wrong.
  renewed,     ///< With other values in the matrix, so that kept factors are wrong.
  few_values,  ///< With only a few of them changed, which a comparison of samples would miss.
  timed        ///< A sample of the timer.
};
constexpr auto names(Round) {
  return std::array{"first", "few_in_b", "negated", "renewed", "few_values", "timed"};
}

/// A cause, with what its sentence names.
struct Diagnosis {
  Cause cause{};
  Detail detail = Detail::none;
  std::optional<Index> index;    ///< A row, a system or a column; for `few_digits`, the digits.
  std::optional<Index> column;   ///< Of b and x, where the cause does not hold for them all.
  std::string array;             ///< Such as "b" or "workspace".
  double factor = 0;             ///< Of `scaled_solution` and `too_fast`.
  bool is_inconsistent = false;  ///< Of `singular`: b is not in the matrix's range.
};

/// What the sentence of a symptom names.
struct Facts {
  Round round = Round::first;
  std::optional<Place> place;
  std::optional<double> value, limit;
  Index perturbed_pivots = 0;
  /// Where no answer was judged: what a library, the system or the harness said.
  std::string message;
  std::string remark;  ///< An aside that differs from case to case, such as the solver's own.

  bool operator==(const Facts&) const = default;
};

/// What x was compared with.
enum class ReferenceKind { eigen, eigen_sample, known_solution, band_lu };
constexpr auto names(ReferenceKind) {
  return std::array{"eigen", "eigen_sample", "known_solution", "band_lu"};
}

struct Verdict {
  Status status = Status::skipped;
  Symptom symptom = Symptom::none;
  std::optional<Diagnosis> diagnosis;  ///< Only where it explains the numbers.
  Facts facts;
  std::optional<double> residual_ratio, forward_error, condition;
  std::optional<ReferenceKind> reference;
  /// The zero-based row at which the solver reported a zero pivot.
  std::optional<Index> singularity;
  std::optional<Index> iterations;
  /// Of a pass: the first column whose system is singular, so that x is one of many solutions.
  std::optional<Index> one_of_many;
  /// The listed fault that this kind of input brings on, whether or not it did.
  std::optional<std::string> listed_fault;

  std::optional<Cause> cause() const {
    return diagnosis ? std::optional(diagnosis->cause) : std::nullopt;
  }
};

/// For a case that ended before any answer was judged.
inline Verdict stopped(Status status, std::string message, std::string remark = "") {
  Verdict verdict{status};
  verdict.facts.message = std::move(message);
  verdict.facts.remark = std::move(remark);
  return verdict;
}

/// A weakness that the plug-in interface allows. It fails a run only under --strict.
enum class Caution {
  unused_ends,
  unsorted_columns,
  duplicate_columns,
  other_triangle,
  kept_pivots,
  shared_state,
  host_leak,
  device_leak
};
constexpr auto names(Caution) {
  return std::array{"unused_ends", "unsorted_columns", "duplicate_columns", "other_triangle",
                    "kept_pivots", "shared_state",     "host_leak",         "device_leak"};
}

/// Something worth knowing that does not change the verdict.
struct Note {
  enum Kind {
    few_correct_digits,  ///< `value` is the forward error.
    no_reference,
    one_of_many,        ///< `value` is the column.
    scaled_solution,    ///< `value` is the factor.
    b_ends_in_zeros,    ///< From the row `value`.
    duplicates_summed,  ///< `value` of them.
    ends_left_out,      ///< `value` of them.
    meets_tolerance,    ///< `value` is the relative residual.
    may_be_single
  };
  Kind kind;
  double value = 0;
};

}  // namespace solverbench
