// Failures that are cuSPARSE's own. docs/findings.md states each input, symptom and version.
#pragma once

#include "solvers/qr_fault.hpp"

namespace solverbench {

/// From CUDA 12.0 to past 13.0.
inline const Versions cusparse_12{"cusparse", {12, 0}, {13, 0}};

/// x is finite, and nothing but lost accuracy explains its residual.
inline bool lost_accuracy(const ProblemKey& /*key*/, const Verdict& verdict) {
  const std::optional<Cause> cause = verdict.cause();
  return verdict.symptom == Symptom::large_residual &&
         (!cause || cause == Cause::pivot || cause == Cause::single_precision);
}

/// x is as near the solution as the condition allows, but its residual is not small.
inline bool is_only_forward_stable(const ProblemKey& key, const Verdict& verdict) {
  // With no estimate, that of the Poisson matrix.
  const double condition = verdict.condition.value_or(std::pow(key.shape.n, 2));
  const double allowed = condition * unit_roundoff(key.type);
  return lost_accuracy(key, verdict) && (allowed >= 1 || verdict.forward_error <= allowed);
}

inline KnownFault unstable_cyclic_reduction() {
  return {"cyclic reduction is not backward stable on a barely dominant matrix", cusparse_12,
          [](const ProblemKey&, const Traits& traits) {
            return traits.dominant && !traits.clearly_dominant;
          },
          is_only_forward_stable};
}

inline KnownFault squares_out_of_range() {
  return {"it multiplies entries together, and their products leave the range of the type",
          cusparse_12, [](const ProblemKey&, const Traits& traits) { return traits.extreme_scale; },
          [](const ProblemKey&, const Verdict& verdict) {
            return verdict.symptom == Symptom::non_finite && !verdict.cause();
          }};
}

inline KnownFault correction_after_qr() {
  return {
      "QR loses the small rows of a badly scaled matrix, and the correction spreads their error",
      cusparse_12, [](const ProblemKey&, const Traits& traits) { return traits.uneven_rows; },
      lost_accuracy};
}

inline KnownFault stray_write_for_three_rows() {
  return {"it writes outside b when n is 3", cusparse_12,
          [](const ProblemKey& key, const Traits&) { return key.shape.n == 3; },
          [](const ProblemKey&, const Verdict& verdict) {
            return verdict.cause() == Cause::stray_write && verdict.diagnosis->array == "b" &&
                   verdict.diagnosis->detail == Detail::past_end;
          }};
}

inline KnownFault singular_partitions() {
  return {"it is unstable where a long system has nearly singular blocks along its diagonal",
          cusparse_12,
          [](const ProblemKey& key, const Traits& traits) {
            return key.shape.n >= 512 && !traits.dominant &&
                   (traits.tiny_diagonal || traits.tiny_subdiagonal);
          },
          lost_accuracy};
}

/// In a joined batch the blocks begin at any row of a system, so one can be exactly singular.
inline KnownFault singular_partitions_of_a_batch() {
  return {"its partitions cut across the systems, and without dominance some may be singular",
          cusparse_12,
          [](const ProblemKey& key, const Traits& traits) {
            return key.shape.columns() > 1 && key.shape.unknowns() >= 512 && !traits.dominant;
          },
          [](const ProblemKey& key, const Verdict& verdict) {
            return lost_accuracy(key, verdict) ||
                   (verdict.symptom == Symptom::non_finite && verdict.cause() == Cause::pivot);
          }};
}

inline KnownFault nan_spreads_through_a_batch() {
  return {"the batch is solved as one system, so a zero pivot in one spoils all the others",
          cusparse_12,
          [](const ProblemKey& key, const Traits& traits) {
            return key.shape.batch > 1 && !traits.clearly_dominant;
          },
          [](const ProblemKey&, const Verdict& verdict) {
            return verdict.symptom == Symptom::non_finite && !verdict.cause();
          }};
}

inline KnownFault misaligned_coo() {
  return {"it needs its arrays aligned to more than their elements",
          {"cusparse", {12, 0}, {12, 7}},
          [](const ProblemKey& key, const Traits&) { return key.options.gap > 0; },
          [](const ProblemKey&, const Verdict& verdict) {
            return verdict.cause() == Cause::misaligned_address;
          }};
}

}  // namespace solverbench
