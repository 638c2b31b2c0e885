// A banded solve on arrays of any shape.
#pragma once

#include <memory>
#include <span>

#include "python/cuda/arrays.hpp"
#include "python/cuda/batch_axes.hpp"

namespace solverbench::python {

/// Of a diagonal that is broadcast to the shape of b. A vector lies along `axis`.
inline std::vector<int64_t> broadcast_strides(const Array& diagonal, const std::string& argument,
                                              const Array& b, size_t axis) {
  std::vector<int64_t> strides(b.ndim());
  for (size_t k = 0; k < diagonal.ndim(); ++k) {
    const size_t own = diagonal.ndim() == 1 ? axis : b.ndim() - diagonal.ndim() + k;
    if (diagonal.ndim() > b.ndim() ||
        (diagonal.shape(k) != b.shape(own) && diagonal.shape(k) != 1)) {
      refuse(argument, "its shape " + shape_text(diagonal) + " does not broadcast to b's " +
                           shape_text(b) + "; each diagonal has n = " +
                           std::to_string(b.shape(axis)) + " elements, an unused end included");
    }
    if (diagonal.shape(k) > 1) strides[own] = diagonal.stride(k);
  }
  return strides;
}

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

/// Returns the number of systems that have no answer, which is 0 unless it `checks`. Returns
/// nothing, and does nothing, where the kernels cannot take the arrays' strides.
inline std::optional<int64_t> solve_banded(const std::vector<Array>& diagonals,
                                           const std::vector<std::string>& names, const Array& b,
                                           const Array& x, int lower, size_t axis, int options,
                                           bool checks, bool finishes, std::uintptr_t stream_handle,
                                           const nb::callable& allocate) {
  const int type = type_of(b, "b");
  require_like(x, "out", type, b.device_id(), "b");
  if (!std::equal(x.shape_ptr(), x.shape_ptr() + x.ndim(), b.shape_ptr(), b.shape_ptr() + b.ndim()))
    refuse("out", "its shape is " + shape_text(x) + ", but that of b is " + shape_text(b));
  solverbench_systems systems{.type = type,
                              .lower = lower,
                              .upper = static_cast<int>(diagonals.size()) - 1 - lower,
                              .options = options,
                              .n = static_cast<int64_t>(b.shape(axis)),
                              .b = b.data(),
                              .x = writable(x)};
  bool fits = true;
  std::vector<int64_t> matrix;
  for (size_t k = 0; k < diagonals.size(); ++k) {
    require_like(diagonals[k], names.at(k), type, b.device_id(), "b");
    const std::vector<int64_t> own = broadcast_strides(diagonals[k], names[k], b, axis);
    if (k == 0) matrix = own;
    fits = fits && own == matrix;
    systems.diagonals[k] = diagonals[k].data();
  }
  if (b.size() == 0) return 0;
  if (std::ranges::count(systems.diagonals, x.data()) > 0) refuse("out", "it is a diagonal");
  std::vector<BatchAxis> others;
  for (size_t k = 0; k < b.ndim(); ++k) {
    fits = fits && (b.shape(k) == 1 || b.stride(k) == x.stride(k));
    if (k != axis) others.push_back({static_cast<int64_t>(b.shape(k)), x.stride(k), matrix[k]});
  }
  const auto axes = as_two_axes(others);
  if (!fits || !axes) return std::nullopt;
  const auto& [inner, outer] = *axes;
  systems.inner = inner.length;
  systems.outer = outer.length;
  systems.matrix = {matrix[axis], inner.matrix, outer.matrix};
  systems.vectors = {x.stride(axis), inner.vectors, outer.vectors};

  const OnDevice on_device(b.device_id());
  cudaStream_t stream = stream_from(stream_handle);
  size_t bytes = 0;
  check(solverbench_systems_workspace(&systems, &bytes));
  const Array workspace = allocated(allocate, bytes);
  std::span<int32_t> findings;
  if (checks && can_wait_for(stream)) findings = room_for_findings(inner.length * outer.length);
  std::ranges::fill(findings, not_yet_found);
  systems.zero_pivot = findings.data();
  const nb::gil_scoped_release others_may_run;
  check(solverbench_systems_solve(&systems, writable(workspace), bytes, stream));
  // With no workspace there is one launch, which writes each finding once.
  if (finishes || (!findings.empty() && bytes > 0)) check(cudaStreamSynchronize(stream));
  wait_for_findings(findings, stream);
  return std::ranges::count(findings, SOLVERBENCH_ZERO_PIVOT);
}

}  // namespace solverbench::python
