#include "bench/run/boundary.hpp"

#include <algorithm>
#include <numeric>

#include "reports/findings.hpp"

namespace solverbench {
namespace {

/// Some causes show in the numbers that size is not to blame, though a tiny case may escape them.
bool may_depend_on_size(const Verdict& verdict) {
  const std::set causes{Cause::later_rows,  Cause::later_systems, Cause::later_columns,
                        Cause::not_written, Cause::stray_write,   Cause::uninitialised};
  return !verdict.diagnosis || causes.contains(verdict.diagnosis->cause);
}

/// Rounding error and slow convergence cross a limit gradually, and back again.
bool is_gradual(const Verdict& verdict) {
  return verdict.symptom == Symptom::missed_tolerance ||
         (verdict.symptom == Symptom::large_residual &&
          verdict.residual_ratio < 100 * verdict.facts.limit.value());
}

/// A file fixes n. Only a matrix without its b can be repeated, or given more right-hand sides.
bool can_vary(const ProblemKey& key, Dimension dimension) {
  return key.matrix_file.empty() ||
         (dimension != Dimension::n && !key.file_layout && key.b_file.empty());
}

class Search {
 public:
  Search(const std::vector<Ran>& passes, const std::vector<Ran>& failures, Dimension dimension)
      : passes_(passes), failures_(failures), dimension_(dimension) {}

  bool find(const CaseRunner& run) const {
    const auto order = [&](const Ran& ran) {
      return std::tuple(reach_of(*ran.record), -size_of(ran.record->shape),
                        ran.record->shape.unknowns());
    };
    const Ran start =
        *std::min_element(failures_.begin(), failures_.end(),
                          [&](const Ran& a, const Ran& b) { return order(a) < order(b); });
    Record failure = *start.record;
    Index passes = largest_pass_below(reach_of(failure));
    // A search among time-outs would take the time limit at each step.
    if (passes == 0 || reach_of(failure) != size_of(failure.shape) ||
        failure.status() == Status::timeout || !can_vary(start.id->problem, dimension_)) {
      return false;
    }
    const auto run_at = [&](Index size) {
      Case id = *start.id;
      size_along(id.problem.shape, dimension_) = size;
      id.problem.options.grid.reset();  // It has one shape.
      return run(id);
    };
    while (size_of(failure.shape) - passes > 1) {
      Record middle = run_at(std::midpoint(passes, size_of(failure.shape)));
      if (middle.status() == Status::pass) {
        passes = size_of(middle.shape);
      } else if (fails_the_run(middle.status())) {
        failure = std::move(middle);
      } else {
        return false;
      }
    }
    constexpr int repeats = 3;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      if (run_at(passes).status() != Status::pass || !fails_the_run(run_at(passes + 1).status()))
        return false;
    }
    if (is_gradual(failure.result.verdict)) return false;
    // The smallest case of the finding is the one at the boundary, if that fails in the same way.
    const FailureKind kind = kind_of(*start.record);
    const Record& shown = kind_of(failure) == kind ? failure : *start.record;
    const Boundary boundary{dimension_, passes + 1, shown.reason, shown.reproduce};
    for (const Ran& ran : failures_) {
      if (kind_of(*ran.record) == kind) ran.record->result.boundary = boundary;
    }
    return true;
  }

 private:
  Index size_of(const Shape& shape) const { return size_along(shape, dimension_); }

  /// Right-hand sides that got a copy of the matrix each were a batch to the solver.
  Index reach_of(const Record& record) const {
    const bool as_batch = record.matrix_repeated && dimension_ != Dimension::n;
    return as_batch ? record.shape.columns() : size_of(record.shape);
  }

  /// Zero where a case at `size` or beyond passes, in a type and with options that fail elsewhere.
  /// A diagonal matrix does not count, since much of a solver's work does not show on it.
  Index largest_pass_below(Index size) const {
    Index largest = 0;
    for (const auto& [id, record] : passes_) {
      if (reach_of(*record) < size) {
        largest = std::max(largest, reach_of(*record));
        continue;
      }
      const auto is_like = [&pass = *record](const Ran& failure) {
        return failure.record->type == pass.type && failure.record->options == pass.options;
      };
      const bool is_diagonal = record->result.traits && record->result.traits->diagonal;
      if (!is_diagonal && std::any_of(failures_.begin(), failures_.end(), is_like)) return 0;
    }
    return largest;
  }

  const std::vector<Ran>& passes_;
  const std::vector<Ran>& failures_;
  Dimension dimension_;
};

}  // namespace

void find_boundary(const std::vector<Ran>& cases, const CaseRunner& run) {
  std::vector<Ran> passes;
  std::vector<Ran> failures;
  Index votes = 0;
  for (const Ran& ran : cases) {
    const Result& result = ran.record->result;
    if (result.intermittent == true) return;
    if (result.verdict.status == Status::pass) passes.push_back(ran);
    if (!fails_the_run(result.verdict.status)) continue;
    failures.push_back(ran);
    votes += may_depend_on_size(result.verdict) ? 1 : -1;
  }
  if (votes <= 0) return;
  for (const Dimension dimension : {Dimension::n, Dimension::batch, Dimension::rhs}) {
    if (Search(passes, failures, dimension).find(run)) return;
  }
}

}  // namespace solverbench
