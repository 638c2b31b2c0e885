// Arithmetic that is the same for real and complex values, and for the GPU and the CPU.
#pragma once

#include <solverbench/kernels.h>

#include <cmath>
#include <cstring>
#include <type_traits>

#include "kernels/launch.hpp"

#ifdef __CUDACC__
#define PORTABLE __device__ __forceinline__
#define NOT_UNROLLED _Pragma("unroll 1")
#define UNROLLED_BY_FOUR _Pragma("unroll 4")
#else
#define PORTABLE inline
#define NOT_UNROLLED
#define UNROLLED_BY_FOUR
#endif

namespace solverbench::kernels {

/// Unlike std::complex, it is aligned for one load and multiplies with no test for NaN.
template <class Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real re, im;

  friend PORTABLE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend PORTABLE Complex operator-(Complex a) { return {-a.re, -a.im}; }
  friend PORTABLE Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  friend PORTABLE void operator+=(Complex& a, Complex b) { a = a + b; }
  friend PORTABLE void operator-=(Complex& a, Complex b) { a = a - b; }
  friend PORTABLE void operator*=(Complex& a, Complex b) { a = a * b; }
  friend PORTABLE Complex operator*(Complex a, Real b) { return {a.re * b, a.im * b}; }
  friend PORTABLE Complex operator*(Complex a, Complex b) {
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
PORTABLE To same_bits(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <class T>
PORTABLE T one() {
  if constexpr (is_complex<T>)
    return {1, 0};
  else
    return 1;
}

template <class T>
PORTABLE auto magnitude(T value) {
  if constexpr (is_complex<T>)
    return std::fabs(value.re) + std::fabs(value.im);
  else
    return std::fabs(value);
}

template <class T>
PORTABLE bool is_finite(T value) {
  return magnitude(value) * 0 == 0;
}

template <class T>
PORTABLE T conjugate(T value) {
  if constexpr (is_complex<T>) value.im = -value.im;
  return value;
}

/// from − a·b
template <class T>
PORTABLE T less_product(T from, T a, T b) {
  if constexpr (is_complex<T>) {
    return {from.re - a.re * b.re + a.im * b.im, from.im - a.re * b.im - a.im * b.re};
  } else {
    return from - a * b;
  }
}

/// A power of two that brings `size` near 1, so that scaling by it rounds nothing.
PORTABLE float unit_scale(float size) {
  const int exponent = same_bits<int>(size) >> 23 & 255;
  return same_bits<float>((254 - (exponent < 253 ? exponent : 253)) << 23);
}

PORTABLE double unit_scale(double size) {
  const int exponent = static_cast<int>(same_bits<Index>(size) >> 52) & 2047;
  return same_bits<double>(Index{2046 - (exponent < 2045 ? exponent : 2045)} << 52);
}

}  // namespace solverbench::kernels
