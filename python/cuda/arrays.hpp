// Users' arrays, as DLPack gives them, and the checks that name them.
#pragma once

#include <cuda_runtime_api.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <array>
#include <solverbench/kernels.hpp>
#include <string>

namespace solverbench::python {

namespace nb = nanobind;
using Array = nb::ndarray<nb::ro>;

inline void check(int status) {
  if (status == 0) return;
  const std::string message = solverbench_error_message(status);
  if (status == cudaErrorInvalidValue) throw std::invalid_argument(message);
  // An error that stayed would come back from a later call, and the user cannot clear it.
  static_cast<void>(cudaGetLastError());
  throw std::runtime_error("solverbench's kernels failed: " + message);
}

[[noreturn]] inline void refuse(const std::string& argument, const std::string& cause) {
  throw std::invalid_argument(argument + ": " + cause);
}

inline std::string shape_text(const Array& array) {
  std::string text;
  for (size_t k = 0; k < array.ndim(); ++k)
    text += (k > 0 ? ", " : "") + std::to_string(array.shape(k));
  return "(" + text + (array.ndim() == 1 ? ",)" : ")");
}

/// In the order of the kernels' codes.
inline constexpr std::array type_names{"float32", "float64", "complex64", "complex128"};

/// The kernels' code for the type of an array, which must be on a GPU.
inline int type_of(const Array& array, const std::string& argument) {
  if (array.device_type() != nb::device::cuda::value &&
      array.device_type() != nb::device::cuda_managed::value)
    refuse(argument, "it is not on a GPU");
  const bool is_complex = array.dtype().code == static_cast<int>(nb::dlpack::dtype_code::Complex);
  const bool is_real = array.dtype().code == static_cast<int>(nb::dlpack::dtype_code::Float);
  const int bits = array.dtype().bits / (is_complex ? 2 : 1);
  if ((!is_real && !is_complex) || (bits != 32 && bits != 64)) {
    throw nb::type_error(
        (argument + ": its type is not float32, float64, complex64 or complex128").c_str());
  }
  return (is_complex ? SOLVERBENCH_COMPLEX_FLOAT : SOLVERBENCH_FLOAT) + bits / 64;
}

/// `other` is what the message calls the array that has that type and device.
inline void require_like(const Array& array, const std::string& argument, int type, int device,
                         const std::string& other) {
  if (const int own = type_of(array, argument); own != type) {
    throw nb::type_error((argument + ": its type is " + type_names.at(own) + ", but that of " +
                          other + " is " + type_names.at(type))
                             .c_str());
  }
  if (array.device_id() != device) refuse(argument, "it is not on the same GPU as " + other);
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
