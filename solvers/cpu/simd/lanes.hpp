// Arithmetic that the compiler can vectorise across systems, with one system in each SIMD lane.
#pragma once

#include <array>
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

/// A tie between two unknowns that is weaker than this changes x by far less than rounding does.
template <class T>
inline constexpr Real<T> negligible = std::numeric_limits<Real<T>>::epsilon() / (1 << 17);

/// Into L2. The hardware does not foresee jumps between so many arrays.
inline void prefetch(const void* address) { __builtin_prefetch(address, 0, 2); }

/// Without std::complex's recovery of infinities, which costs a library call.
template <class T>
T times(T a, T b) {
  if constexpr (is_complex<T>) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
  } else {
    return a * b;
  }
}

template <class T>
T reciprocal(T value) {
  if constexpr (is_complex<T>) {
    const Real<T> scale = 1 / magnitude(value);  // The square of the modulus could overflow.
    const T unit = value * scale;
    return std::conj(unit) * (scale / (unit.real() * unit.real() + unit.imag() * unit.imag()));
  } else {
    return 1 / value;
  }
}

}  // namespace solverbench::simd
