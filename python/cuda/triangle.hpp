// A sparse triangle that has been analysed. Every array is contiguous.
#pragma once

#include <limits>
#include <memory>

#include "python/cuda/device.hpp"

namespace solverbench::python {

class Triangle {
 public:
  /// The indices have 32 bits.
  Triangle(const Array& values, const Array& columns, const Array& starts, bool lower,
           bool unit_diagonal, bool adjoint, std::uintptr_t stream)
      : device_(device_of(values, "A")),
        triangle_{.type = type_of(values, "A"),
                  .upper = lower ? 0 : 1,
                  .unit_diagonal = unit_diagonal ? 1 : 0,
                  .operation = adjoint ? SOLVERBENCH_CONJUGATE_TRANSPOSED : SOLVERBENCH_AS_IT_IS,
                  .n = static_cast<int64_t>(starts.size()) - 1,
                  .entries = static_cast<int64_t>(columns.size()),
                  .row_start = static_cast<const int32_t*>(starts.data()),
                  .column = static_cast<const int32_t*>(columns.data())} {
    if (device_ < 0) refuse("A", "it is not on a GPU");
    const OnDevice on_device(device_);
    const nb::gil_scoped_release others_may_run;
    solverbench_analysis* analysis = nullptr;
    const int status = solverbench_triangle_analyze(&triangle_, &analysis, stream_from(stream));
    if (status == cudaErrorInvalidValue) refuse("A", solverbench_error_message(status));
    check_status(status);
    analysis_.reset(analysis);
  }

  Triangle(const Triangle&) = delete;
  Triangle& operator=(const Triangle&) = delete;
  /// Freeing waits for the device, whose queue may hold a host function that needs the GIL.
  ~Triangle() {
    const nb::gil_scoped_release others_may_run;
    analysis_.reset();
  }

  /// Returns the first row with a zero on the diagonal, or −1. Under capture it cannot look.
  int64_t update(const Array& values, std::uintptr_t stream_handle) {
    require_like(values, "values", triangle_.type, device_, "A");
    if (values.ndim() != 1 || static_cast<int64_t>(values.size()) != triangle_.entries) {
      refuse("values", "its shape is " + shape_text(values) + ", but A has " +
                           std::to_string(triangle_.entries) + " entries");
    }
    const OnDevice on_device(device_);
    cudaStream_t stream = stream_from(stream_handle);
    const nb::gil_scoped_release others_may_run;
    check_status(solverbench_triangle_update(analysis_.get(), values.data(), stream));
    solverbench_triangle_facts facts{.zero_diagonal = -1};
    if (can_wait_for(stream))
      check_status(solverbench_triangle_inspect(analysis_.get(), &facts, stream));
    return facts.zero_diagonal;
  }

  /// Each right-hand side lies along the last axis.
  void solve(const Array& b, const Array& x, bool waits, std::uintptr_t stream_handle,
             const nb::callable& allocate) const {
    require_like(b, "b", triangle_.type, device_, "A");
    const int64_t columns = static_cast<int64_t>(b.size()) / triangle_.n;
    const OnDevice on_device(device_);
    cudaStream_t stream = stream_from(stream_handle);
    size_t bytes = 0;
    check_status(solverbench_triangle_workspace(analysis_.get(), columns, &bytes));
    const Array workspace = allocated(allocate, bytes);
    const nb::gil_scoped_release others_may_run;
    check_status(solverbench_triangle_solve(analysis_.get(), b.data(), writable(x), columns,
                                            triangle_.n, writable(workspace), bytes, stream));
    if (waits) check(cudaStreamSynchronize(stream));
  }

 private:
  int device_;
  solverbench_triangle triangle_;
  std::unique_ptr<solverbench_analysis, decltype(&solverbench_triangle_free)> analysis_{
      nullptr, solverbench_triangle_free};
};

}  // namespace solverbench::python
