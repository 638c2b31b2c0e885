// Arithmetic that the compiler can vectorise across systems, with one system in each SIMD lane.
#pragma once

#include <array>
#include <concepts>
#include <limits>

#include "core/value.hpp"

/// For a loop over lanes.
#ifdef __clang__
#define INDEPENDENT
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif
/// For a short loop inside one over lanes, which is vectorised only once this is unrolled.
#define UNROLLED _Pragma("GCC unroll 8")

namespace solverbench::simd {

/// From the lowest up, with K on each side of the main one.
template <class T, int K>
using Diagonals = std::array<const T*, 2 * K + 1>;

template <class T, std::size_t count>
std::array<const T*, count> advanced(std::array<const T*, count> diagonals, Index elements) {
  UNROLLED for (const T*& diagonal : diagonals) diagonal += elements;
  return diagonals;
}

/// The elements of a cache line.
template <class T>
inline constexpr Index line = 64 / sizeof(T);

/// A complex number, laid out like std::complex. That type keeps a loop from being vectorised, and
/// its products call the library to recover infinities.
template <std::floating_point Real>
struct Pair {
  Real re = 0, im = 0;

  friend Pair operator*(Pair a, Pair b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  friend Pair operator-(Pair a, Pair b) { return {a.re - b.re, a.im - b.im}; }
  void operator*=(Pair other) { *this = *this * other; }
  void operator-=(Pair other) { re -= other.re, im -= other.im; }
  void operator+=(Pair other) { re += other.re, im += other.im; }
};

/// What the solvers compute with, in place of T.
template <class T>
using Number = std::conditional_t<is_complex<T>, Pair<Real<T>>, T>;

template <std::floating_point Real>
Real magnitude(Real value) {
  return std::abs(value);
}
template <class Real>
Real magnitude(Pair<Real> value) {
  return std::abs(value.re) + std::abs(value.im);
}

template <std::floating_point Real>
Real reciprocal(Real value) {
  return 1 / value;
}
template <class Real>
Pair<Real> reciprocal(Pair<Real> value) {
  const Real scale = 1 / magnitude(value);  // The square of the modulus could overflow.
  const Real re = value.re * scale;
  const Real im = value.im * scale;
  const Real factor = scale / (re * re + im * im);
  return {re * factor, -im * factor};
}

template <class T>
using Size = decltype(magnitude(T{}));

/// A tie between two unknowns that is weaker than this changes x by far less than rounding does.
template <class T>
inline constexpr Size<T> negligible = std::numeric_limits<Size<T>>::epsilon() / (1 << 17);

/// Into L2. The hardware does not foresee jumps between so many arrays.
inline void prefetch(const void* address) { __builtin_prefetch(address, 0, 2); }

}  // namespace solverbench::simd
