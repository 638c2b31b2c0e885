// The GPU and the stream of a user's arrays.
#pragma once

#include <cuda_runtime_api.h>

#include "python/arrays.hpp"

namespace solverbench::python {

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  // An error that stayed would come back from a later call, and the user cannot clear it.
  static_cast<void>(cudaGetLastError());
  throw std::runtime_error(std::string("solverbench's kernels failed: ") +
                           cudaGetErrorString(status));
}

class OnDevice {
 public:
  explicit OnDevice(int device) : own_(device) {
    check(cudaGetDevice(&before_));
    if (before_ != own_) check(cudaSetDevice(own_));
  }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;
  ~OnDevice() {
    if (before_ != own_) cudaSetDevice(before_);
  }

 private:
  int own_, before_ = 0;
};

inline cudaStream_t stream_from(std::uintptr_t handle) {
  return reinterpret_cast<cudaStream_t>(handle);  // NOLINT(performance-no-int-to-ptr)
}

/// A stream that is being captured into a graph cannot be waited for.
inline bool can_wait_for(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  check(cudaStreamIsCapturing(stream, &status));
  return status == cudaStreamCaptureStatusNone;
}

/// From the caller's library, whose pool knows the stream and any graph.
inline Array allocated(const nb::callable& allocate, size_t bytes) {
  return bytes == 0 ? Array{} : nb::cast<Array>(allocate(bytes));
}

inline void* writable(const Array& array) { return const_cast<void*>(array.data()); }

}  // namespace solverbench::python
