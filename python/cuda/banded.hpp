// A banded solve on arrays of any shape.
#pragma once

#include <memory>
#include <span>

#include "python/cuda/device.hpp"

namespace solverbench::python {

/// Pinned, so that the kernel writes them where the host reads them.
inline std::span<int32_t> room_for_findings(size_t count) {
  thread_local std::unique_ptr<void, decltype(&cudaFreeHost)> room(nullptr, cudaFreeHost);
  thread_local size_t capacity = 0;
  if (count > capacity) {
    void* larger = nullptr;
    check(cudaHostAlloc(&larger, 2 * count * sizeof(int32_t), cudaHostAllocPortable));
    room.reset(larger);
    capacity = 2 * count;
  }
  return {static_cast<int32_t*>(room.get()), count};
}

inline constexpr int32_t not_yet_found = -1;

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
  const Array workspace = allocated(allocate, bytes);
  std::span<int32_t> findings;
  if (checks && can_wait_for(stream)) findings = room_for_findings(systems.inner * systems.outer);
  std::ranges::fill(findings, not_yet_found);
  systems.zero_pivot = findings.data();
  const nb::gil_scoped_release others_may_run;
  check_status(solverbench_systems_solve(&systems, writable(workspace), bytes, stream));
  // With no workspace there is one launch, which writes each finding once.
  if (!findings.empty() && bytes > 0) check(cudaStreamSynchronize(stream));
  wait_for_findings(findings, stream);
  return std::ranges::count(findings, SOLVERBENCH_ZERO_PIVOT);
}

}  // namespace solverbench::python
