// The banded half of the C interface: it checks a call, and picks its method.
#include "kernels/hardware.cuh"
#include "kernels/systems/job.hpp"

namespace solverbench::kernels {
namespace {

/// A job that launches nothing.
Job checked_job(const solverbench_systems* given) {
  Job job{checked_systems(given), Pivoting::checked};
  if ((given->options & SOLVERBENCH_WITH_PIVOTING) != 0) job.pivoting = Pivoting::always;
  if ((given->options & SOLVERBENCH_WITHOUT_PIVOTING) != 0) job.pivoting = Pivoting::never;
  return job;
}

using Method = Index (*)(const Job&);

Index factor_shared(const Job& job) { return run_factored(job, FactorUse::only).value_or(0); }

Index solve_factored(const Job& job) {
  const Bytes bytes = run_factored(job, FactorUse::kept);
  return bytes ? *bytes : solve(job);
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
  require_matrices(systems);
  if (needed > 0)
    require_aligned(workspace, bytes_of_value(systems),
                    "workspace: it is null, or not aligned to the size of an element");
  if (method != factor_shared) require_vectors(systems);
  method({systems, job.pivoting, true, needed == 0 ? nullptr : workspace, stream});
}

}  // namespace
}  // namespace solverbench::kernels

using namespace solverbench::kernels;

int solverbench_systems_workspace(const solverbench_systems* systems, size_t* bytes) {
  return status_of([&] {
    require_argument(bytes != nullptr, "bytes: it is null");
    const Job job = checked_job(systems);
    *bytes = std::max(bytes_for(solve, job), bytes_for(factor_shared, job));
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
  return status_of([&] { run(solve_factored, systems, workspace, bytes, stream); });
}

const char* solverbench_error_message(int status) {
  const bool has_own_words = status == last_failure.status && last_failure.message != nullptr;
  return has_own_words ? last_failure.message : error_text(status);
}
