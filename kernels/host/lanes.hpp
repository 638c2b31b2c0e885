// Arithmetic that the compiler can vectorise across systems, with one system in each SIMD lane.
#pragma once

#include <array>
#include <concepts>
#include <limits>
#include <memory>

#include "kernels/systems/pivots.hpp"

/// For a loop over lanes.
#ifdef __clang__
#define INDEPENDENT
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif
/// For a function with such loops, which then uses AVX2 where the CPU has it. It must not throw.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define WIDEST_VECTORS [[gnu::flatten, gnu::target_clones("avx2", "default")]]
#else
#define WIDEST_VECTORS
#endif
/// For a short loop inside one over lanes, which is vectorised only once this is unrolled.
#define UNROLLED _Pragma("GCC unroll 8")

namespace solverbench::kernels::host {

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

/// One value for each system of a group.
template <class T>
using Lanes = std::array<T, line<T>>;

/// Room that is not cleared, and that begins on a cache line.
template <class T>
class Scratch {
 public:
  T* with_room_for(Index count) {
    if (count > room_) {
      lines_.reset();
      lines_ = std::make_unique_for_overwrite<Line[]>(count * sizeof(T) / sizeof(Line) + 1);
      room_ = count;
    }
    return reinterpret_cast<T*>(lines_.get());
  }

 private:
  struct alignas(64) Line {
    std::array<unsigned char, 64> bytes;
  };
  std::unique_ptr<Line[]> lines_;
  Index room_ = 0;
};

template <std::floating_point Real>
Real reciprocal(Real value) {
  return 1 / value;
}
template <class Real>
Complex<Real> reciprocal(Complex<Real> value) {
  const Real scale = 1 / magnitude(value);  // The square of the modulus could overflow.
  const Real re = value.re * scale;
  const Real im = value.im * scale;
  const Real factor = scale / (re * re + im * im);
  return {re * factor, -im * factor};
}

/// 0 for a row that needed no pivoting, and else 1, so that a vector can add them up. `loss` is
/// what elimination subtracted from the row. A pivot that has cancelled counts too.
template <class T>
[[gnu::always_inline]] inline RealOf<T> miss_of(T diagonal, RealOf<T> loss, T inverse_pivot) {
  const RealOf<T> size = magnitude(diagonal);
  const RealOf<T> grew = loss <= most_growth * size ? 0 : 1;
  return magnitude(inverse_pivot) * size < 1 / half_the_digits<RealOf<T>> ? grew : 1;
}

/// Likewise, for what forward substitution makes of the trial right-hand side in a row.
template <class T>
[[gnu::always_inline]] inline RealOf<T> miss_of(T trial) {
  return magnitude(trial) < largest_trial<RealOf<T>> ? 0 : 1;
}

/// A tie between two unknowns that is weaker than this changes x by far less than rounding does.
template <class T>
inline constexpr RealOf<T> negligible = std::numeric_limits<RealOf<T>>::epsilon() / (1 << 17);

/// Into L2. The hardware does not foresee jumps between so many arrays.
inline void prefetch(const void* address) { __builtin_prefetch(address, 0, 2); }

}  // namespace solverbench::kernels::host
