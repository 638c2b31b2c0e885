// Users' arrays, as DLPack or the buffer protocol gives them.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "python/systems.hpp"

namespace solverbench::python {

namespace nb = nanobind;
using Array = nb::ndarray<nb::ro>;

inline void check_status(int status) {
  if (status == 0) return;
  const std::string message = solverbench_error_message(status);
  if (constexpr int invalid_value = 1; status == invalid_value)
    throw std::invalid_argument(message);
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

/// The kernels' code for the type of an array.
inline int type_of(const Array& array, const std::string& argument) {
  const bool is_complex = array.dtype().code == static_cast<int>(nb::dlpack::dtype_code::Complex);
  const bool is_real = array.dtype().code == static_cast<int>(nb::dlpack::dtype_code::Float);
  const int bits = array.dtype().bits / (is_complex ? 2 : 1);
  if ((!is_real && !is_complex) || (bits != 32 && bits != 64)) {
    throw nb::type_error(
        (argument + ": its type is not float32, float64, complex64 or complex128").c_str());
  }
  return (is_complex ? SOLVERBENCH_COMPLEX_FLOAT : SOLVERBENCH_FLOAT) + bits / 64;
}

/// The number of the array's GPU, or −1 for the CPU.
inline int device_of(const Array& array, const std::string& argument) {
  const int type = array.device_type();
  if (type == nb::device::cuda::value || type == nb::device::cuda_managed::value)
    return array.device_id();
  if (type != nb::device::cpu::value && type != nb::device::cuda_host::value)
    refuse(argument, "it is neither on the CPU nor on an NVIDIA GPU");
  return -1;
}

/// `other` is what the message calls the array that has that type and device.
inline void require_like(const Array& array, const std::string& argument, int type, int device,
                         const std::string& other) {
  if (const int own = type_of(array, argument); own != type) {
    throw nb::type_error((argument + ": its type is " + type_names.at(own) + ", but that of " +
                          other + " is " + type_names.at(type))
                             .c_str());
  }
  if (device_of(array, argument) != device)
    refuse(argument, "it is not on the same device as " + other);
}

inline View view_of(const Array& array) {
  return {array.data(),
          {array.shape_ptr(), array.shape_ptr() + array.ndim()},
          {array.stride_ptr(), array.stride_ptr() + array.ndim()}};
}

inline std::variant<solverbench_systems, Misfit> systems_of(const std::vector<Array>& diagonals,
                                                            const Array& b, const Array& x,
                                                            int lower, int axis, int options) {
  const int type = type_of(b, "b");
  const int device = device_of(b, "b");
  require_like(x, "out", type, device, "b");
  if (!std::equal(x.shape_ptr(), x.shape_ptr() + x.ndim(), b.shape_ptr(), b.shape_ptr() + b.ndim()))
    refuse("out", "its shape is " + shape_text(x) + ", but that of x is " + shape_text(b));
  const int real_type = type % SOLVERBENCH_COMPLEX_FLOAT;
  const bool is_real = type_of(diagonals.at(0), "a diagonal") == real_type;
  if (is_real) options |= SOLVERBENCH_REAL_MATRIX;
  std::vector<View> views;
  views.reserve(diagonals.size());
  for (const Array& diagonal : diagonals) {
    require_like(diagonal, "a diagonal", is_real ? real_type : type, device, "b");
    if (diagonal.data() == x.data()) refuse("out", "it is a diagonal or the shift");
    views.push_back(view_of(diagonal));
  }
  return as_systems({type, lower, axis, options}, views, view_of(b), view_of(x));
}

}  // namespace solverbench::python
