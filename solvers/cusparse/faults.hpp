// Failures that are cuSPARSE's own, for the major version in which they were measured.
#pragma once

#include "solvers/cusparse/library.hpp"

namespace solverbench {

inline std::vector<KnownFault> in_cusparse_12([[maybe_unused]] std::vector<KnownFault> faults) {
#if SOLVERBENCH_HAS_CUDA && CUSPARSE_VER_MAJOR == 12
  return faults;
#else
  return {};
#endif
}

/// x is as near the solution as the condition allows, but its residual is not small.
inline bool is_only_forward_stable(const Problem& problem, const Verdict& verdict) {
  // With no estimate, that of the Poisson matrix.
  const double condition = verdict.condition.value_or(std::pow(problem.key.shape.n, 2));
  const double allowed = condition * unit_roundoff(problem.key.type);
  return verdict.forward_error && (allowed >= 1 || *verdict.forward_error <= allowed);
}

inline KnownFault unstable_cyclic_reduction() {
  return {"cyclic reduction is not backward stable on a barely dominant matrix",
          [](const Problem& problem) { return !problem.traits.clearly_dominant; },
          is_only_forward_stable};
}

inline bool squares_leave_the_range(const Problem& problem) {
  const double size = problem.traits.largest_diagonal;
  return size > 0 && std::abs(std::ilogb(size)) >= (is_single(problem.key.type) ? 63 : 511);
}

inline KnownFault squares_out_of_range() {
  return {"it multiplies entries together, and their products leave the range of the type",
          squares_leave_the_range,
          [](const Problem&, const Verdict& verdict) { return verdict.cause != "stray_write"; }};
}

inline KnownFault stray_write_for_three_rows() {
  return {"it writes outside b when n is 3",
          [](const Problem& problem) { return problem.key.shape.n == 3; },
          [](const Problem&, const Verdict& verdict) { return verdict.cause == "stray_write"; }};
}

inline KnownFault singular_partitions() {
  return {
      "it is unstable where a long system has nearly singular blocks along its diagonal",
      [](const Problem& problem) {
        const std::set<std::string> recipes{"tiny_diagonal", "zero_diagonal", "tiny_subdiagonal"};
        const ProblemKey& key = problem.key;
        return key.matrix_file.empty() && recipes.contains(key.matrix) && key.shape.n >= 512;
      },
      [](const Problem&, const Verdict& verdict) { return verdict.residual_ratio.has_value(); }};
}

inline std::vector<KnownFault> misaligned_coo() {
#if SOLVERBENCH_HAS_CUDA && CUSPARSE_VERSION < 12700
  return {{"it needs its arrays aligned to more than their elements",
           [](const Problem& problem) { return problem.key.options.gap > 0; },
           [](const Problem&, const Verdict& verdict) {
             return verdict.reason.find("cudaErrorMisalignedAddress") != std::string::npos;
           }}};
#else
  return {};
#endif
}

}  // namespace solverbench
