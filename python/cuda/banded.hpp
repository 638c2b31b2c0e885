// A banded solve on arrays of any shape.
#pragma once

#include <memory>
#include <numeric>
#include <span>

#include "python/cuda/device.hpp"
#include "python/cuda/findings.hpp"

namespace solverbench::python {

inline constexpr int32_t not_yet_found = -1;
inline constexpr size_t most_findings = 4096;

/// Pinned, so that a kernel writes them where the host reads them.
inline std::span<int32_t> room_for_findings(size_t count) {
  thread_local const auto room = [] {
    void* memory = nullptr;
    check(cudaHostAlloc(&memory, most_findings * sizeof(int32_t), cudaHostAllocPortable));
    return std::unique_ptr<void, decltype(&cudaFreeHost)>(memory, cudaFreeHost);
  }();
  const std::span findings(static_cast<int32_t*>(room.get()), count);
  std::ranges::fill(findings, not_yet_found);
  return findings;
}

/// The findings arrive before the solve ends, and far sooner than the driver would say that it has.
/// The wait also ends if the stream does, as after an error.
inline void wait_for_findings(std::span<const volatile int32_t> findings, cudaStream_t stream) {
  constexpr int polls_between_queries = 1 << 16;
  for (const volatile int32_t& finding : findings) {
    for (int polls = 1; finding == not_yet_found; ++polls) {
      if (polls < polls_between_queries) continue;
      if (const cudaError_t status = cudaStreamQuery(stream); status != cudaErrorNotReady)
        return check(status);
      polls = 0;
    }
  }
}

/// Returns the number of systems that have no answer, which is 0 unless it `checks`, or a Misfit.
inline int64_t solve_banded(const std::vector<Array>& diagonals, const Array& b, const Array& x,
                            int lower, int axis, int options, bool checks,
                            std::uintptr_t stream_handle, const nb::callable& allocate) {
  auto found = systems_of(diagonals, b, x, lower, axis, options);
  if (const auto* misfit = std::get_if<Misfit>(&found)) return *misfit;
  auto& systems = std::get<solverbench_systems>(found);
  const OnDevice on_device(b.device_id());
  cudaStream_t stream = stream_from(stream_handle);
  size_t bytes = 0;
  check_status(solverbench_systems_workspace(&systems, &bytes));
  const size_t count = checks && can_wait_for(stream) ? systems.inner * systems.outer : 0;
  // With no workspace there is one launch, which writes each finding once. If there are few, the
  // host reads them as they come. Any others lie after the workspace, and a kernel counts them.
  const bool are_direct = count == 0 || (bytes == 0 && count <= most_findings);
  bytes += -bytes % sizeof(int32_t);
  const Array workspace = allocated(allocate, bytes + (are_direct ? 0 : count * sizeof(int32_t)));
  std::span<int32_t> findings;
  if (count > 0)
    findings = room_for_findings(are_direct ? count : std::min<size_t>(1 + count / 4096, 256));
  systems.zero_pivot = are_direct
                           ? findings.data()
                           : static_cast<int32_t*>(writable(workspace)) + bytes / sizeof(int32_t);
  const nb::gil_scoped_release others_may_run;
  check_status(solverbench_systems_solve(&systems, writable(workspace), bytes, stream));
  if (!are_direct)
    check(launch_count_of_zero_pivots(systems.zero_pivot, count, findings.data(), findings.size(),
                                      stream));
  wait_for_findings(findings, stream);
  return are_direct ? std::ranges::count(findings, SOLVERBENCH_ZERO_PIVOT)
                    : std::reduce(findings.begin(), findings.end(), int64_t{0});
}

}  // namespace solverbench::python
