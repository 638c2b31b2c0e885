// Arithmetic that is the same for real and complex values.
#pragma once

#include <solverbench/kernels.h>

#include <cstring>
#include <type_traits>

#include "kernels/hardware.cuh"

namespace solverbench::kernels {

/// Unlike std::complex, it is aligned for one load and multiplies with no test for NaN.
template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re, im;

  __device__ friend Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  __device__ friend Complex operator-(Complex a) { return {-a.re, -a.im}; }
  __device__ friend Complex operator*(Complex a, Real b) { return {a.re * b, a.im * b}; }
  __device__ friend Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
};

template <class T>
inline constexpr bool is_complex = false;
template <class Real>
inline constexpr bool is_complex<Complex<Real>> = true;

template <class T>
using RealOf = std::conditional_t<sizeof(T) == (is_complex<T> ? 8 : 4), float, double>;

/// Neighbouring values, for one load.
template <class Element, int Count>
struct alignas(sizeof(Element) * Count < 16 ? sizeof(Element) * Count : 16) Pack {
  Element at[Count];
};

template <class T>
inline constexpr int type_code_of = is_complex<T> ? 1 + sizeof(T) / 8 : sizeof(T) / 8;

/// Calls `body(T{})` with the T that a code of the C interface names.
template <class Body>
void with_type(int code, const Body& body) {
  require_argument(code >= SOLVERBENCH_FLOAT && code <= SOLVERBENCH_COMPLEX_DOUBLE,
                   "type: it must be a solverbench_type, such as SOLVERBENCH_DOUBLE");
  if (code == SOLVERBENCH_FLOAT) body(float{});
  if (code == SOLVERBENCH_DOUBLE) body(double{});
  if (code == SOLVERBENCH_COMPLEX_FLOAT) body(Complex<float>{});
  if (code == SOLVERBENCH_COMPLEX_DOUBLE) body(Complex<double>{});
}

template <class To, class From>
__device__ To same_bits(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <class T>
__device__ T one() {
  if constexpr (is_complex<T>)
    return {1, 0};
  else
    return 1;
}

template <class T>
__device__ auto magnitude(T value) {
  if constexpr (is_complex<T>)
    return fabs(value.re) + fabs(value.im);
  else
    return fabs(value);
}

template <class T>
__device__ bool is_finite(T value) {
  return magnitude(value) * 0 == 0;
}

template <class T>
__device__ T conjugate(T value) {
  if constexpr (is_complex<T>) value.im = -value.im;
  return value;
}

/// from − a·b
template <class T>
__device__ T less_product(T from, T a, T b) {
  if constexpr (is_complex<T>) {
    return {from.re - a.re * b.re + a.im * b.im, from.im - a.re * b.im - a.im * b.re};
  } else {
    return from - a * b;
  }
}

/// A power of two that brings `size` near 1, so that scaling by it rounds nothing.
__device__ inline float unit_scale(float size) {
  return same_bits<float>((254 - min(same_bits<int>(size) >> 23 & 255, 253)) << 23);
}

__device__ inline double unit_scale(double size) {
  const int exponent = static_cast<int>(same_bits<Index>(size) >> 52) & 2047;
  return same_bits<double>(Index{2046 - min(exponent, 2045)} << 52);
}

/// A division's branch for rare values would cost every kernel registers and order.
__device__ inline float reciprocal(float value) { return rough_reciprocal(value); }

/// NaN below 2⁻¹⁰²⁰. The quarter keeps the largest values from a silent zero.
__device__ inline double reciprocal(double value) {
  const double guess = rough_reciprocal(value / 4) / 4;
  const double error = fma(-value, guess, 1.0);
  return fma(fma(error, error, error), guess, guess);
}

template <class Real>
__device__ Complex<Real> reciprocal(Complex<Real> value) {
  const Real scale = unit_scale(magnitude(value));  // Or the squares could leave the range.
  const Complex<Real> near_one = value * scale;
  return conjugate(near_one) *
         (reciprocal(near_one.re * near_one.re + near_one.im * near_one.im) * scale);
}

}  // namespace solverbench::kernels
