// The banded half of the C interface: it checks a call, and picks its method.
#include <utility>

#include "kernels/number.cuh"
#include "kernels/systems/job.hpp"
#include "kernels/systems/overlap.hpp"

namespace solverbench::kernels {
namespace {

/// The Fortran module marks the strides that were never set. A batch stride of 0 would share a
/// matrix.
void complete_strides(solverbench_systems& systems) {
  const auto is_unset = [](Index stride) { return stride == SOLVERBENCH_UNSET_STRIDE; };
  const auto is_complete = [&](const solverbench_strides& strides) {
    return (systems.inner <= 1 || !is_unset(strides.inner)) &&
           (systems.outer <= 1 || !is_unset(strides.outer));
  };
  if (is_unset(systems.vectors.row)) systems.vectors.row = 1;
  if (is_unset(systems.matrix.row) && systems.vectors.row == 1) systems.matrix.row = 1;
  require_argument(is_complete(systems.vectors),
                   "vectors: a stride is not set; set inner and outer for each axis of the batch");
  require_argument(is_complete(systems.matrix) && !is_unset(systems.matrix.row),
                   "matrix: a stride is not set; set matrix = vectors for a matrix each, or "
                   "matrix = solverbench_strides(1, 0, 0) to share one");
}

/// A job that launches nothing.
Job checked_job(const solverbench_systems* given) {
  require_argument(given != nullptr, "systems: it is null");
  Job job{*given};
  solverbench_systems& systems = job.systems;
  with_type(systems.type, [](auto /*value*/) {});
  for (const int width : {systems.lower, systems.upper})
    require_argument(width >= 0 && width <= SOLVERBENCH_WIDEST_BAND,
                     "lower, upper: each must be from 0 to 32");
  constexpr int either_way = SOLVERBENCH_WITH_PIVOTING | SOLVERBENCH_WITHOUT_PIVOTING;
  require_argument((systems.options & ~(either_way | SOLVERBENCH_WITH_CORNERS)) == 0,
                   "options: it must be a sum of solverbench_option values");
  require_argument((systems.options & either_way) != either_way,
                   "options: it asks both for pivoting and for none; choose one");
  job.pivoting = (systems.options & either_way) == 0                  ? Pivoting::checked
                 : (systems.options & SOLVERBENCH_WITH_PIVOTING) != 0 ? Pivoting::always
                                                                      : Pivoting::never;
  require_argument(
      job.is_narrow() || !job.is_periodic(),
      "options: corners need three or five diagonals, with the main one in the middle");
  require_argument(systems.n >= 1, "n: a system needs at least one row");
  require_argument(systems.inner >= 0 && systems.outer >= 0, "inner, outer: a count is negative");
  constexpr Index most_unknowns = Index{1} << 48;
  require_argument(systems.inner == 0 || systems.outer == 0 ||
                       systems.n <= most_unknowns / systems.inner / systems.outer,
                   "n, inner, outer: their product is above 2^48");
  complete_strides(systems);
  // Threads spread along the inner axis.
  if (systems.inner == 1) {
    std::swap(systems.inner, systems.outer);
    for (auto* strides : {&systems.matrix, &systems.vectors})
      std::swap(strides->inner, strides->outer);
  }
  for (auto* strides : {&systems.matrix, &systems.vectors}) {
    if (systems.inner == 1) strides->inner = 0;
    if (systems.outer == 1) strides->outer = 0;
  }
  return job;
}

using Method = Index (*)(const Job&);

Index solve_after_factoring(const Job& job) {
  const Index bytes = solve_factored(job);
  return bytes > 0 ? bytes : solve(job);
}

size_t bytes_for(Method method, const Job& job) { return job.count() == 0 ? 0 : method(job); }

void run(Method method, const solverbench_systems* given, void* workspace, size_t bytes,
         void* stream) {
  const Job job = checked_job(given);
  if (job.count() == 0) return;
  const solverbench_systems& systems = job.systems;
  const size_t needed = method(job);
  require_argument(
      needed <= bytes,
      "bytes: the workspace is too small; ask solverbench_systems_workspace for its size");
  with_type(systems.type, [&](auto value) {
    for (int k = 0; k <= systems.lower + systems.upper; ++k)
      require_aligned(systems.diagonals[k], sizeof value,
                      "diagonals: one is null, or not aligned to the size of an element");
    if (needed > 0)
      require_aligned(workspace, sizeof value,
                      "workspace: it is null, or not aligned to the size of an element");
    if (method == factor_shared) return;
    require_aligned(systems.b, sizeof value,
                    "b: it is null, or not aligned to the size of an element");
    require_aligned(systems.x, sizeof value,
                    "x: it is null, or not aligned to the size of an element");
    require_separate_unknowns(systems, sizeof value);
  });
  method({systems, job.pivoting, true, needed == 0 ? nullptr : workspace, stream});
}

}  // namespace
}  // namespace solverbench::kernels

using namespace solverbench::kernels;

int solverbench_systems_workspace(const solverbench_systems* systems, size_t* bytes) {
  return status_of([&] {
    require_argument(bytes != nullptr, "bytes: it is null");
    const Job job = checked_job(systems);
    *bytes = std::max(bytes_for(solve, job), bytes_for(solve_factored, job));
  });
}

int solverbench_systems_solve(const solverbench_systems* systems, void* workspace, size_t bytes,
                              void* stream) {
  return status_of([&] { run(solve, systems, workspace, bytes, stream); });
}

int solverbench_systems_solve_allocating(const solverbench_systems* systems, void* stream) {
  return status_of([&] {
    const size_t bytes = bytes_for(solve, checked_job(systems));
    const auto workspace = bytes == 0 ? nullptr : allocate_in_order(bytes, stream);
    run(solve, systems, workspace.get(), bytes, stream);
  });
}

int solverbench_systems_factor(const solverbench_systems* systems, void* workspace, size_t bytes,
                               void* stream) {
  return status_of([&] { run(factor_shared, systems, workspace, bytes, stream); });
}

int solverbench_systems_solve_factored(const solverbench_systems* systems, void* workspace,
                                       size_t bytes, void* stream) {
  return status_of([&] { run(solve_after_factoring, systems, workspace, bytes, stream); });
}

const char* solverbench_error_message(int status) {
  const bool has_own_words = status == last_failure.status && last_failure.message != nullptr;
  return has_own_words ? last_failure.message : error_text(status);
}
