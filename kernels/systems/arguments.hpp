// What every solve of banded systems asks of its arguments.
#pragma once

#include <solverbench/kernels.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "kernels/arithmetic.hpp"

namespace solverbench::kernels {

inline bool is_periodic(const solverbench_systems& systems) {
  return (systems.options & SOLVERBENCH_WITH_CORNERS) != 0;
}

inline bool is_narrow(const solverbench_systems& systems) {
  return systems.lower == systems.upper && (systems.lower == 1 || systems.lower == 2);
}

inline bool has_real_matrix(const solverbench_systems& systems) {
  return (systems.options & SOLVERBENCH_REAL_MATRIX) != 0;
}

inline Index bytes_of_value(const solverbench_systems& systems) {
  Index bytes = 0;
  with_type(systems.type, [&](auto value) { bytes = sizeof value; });
  return bytes;
}

/// Where a system begins, in elements.
PORTABLE Index start_of(Index system, Index inner, const solverbench_strides& strides) {
  const Index outer = system < inner ? 0 : system / inner;
  return (system - outer * inner) * strides.inner + outer * strides.outer;
}

/// An option of the library's own: systems 2j and 2j + 1 both have shift j.
inline constexpr int pairs_share_shifts = 1 << 16;

template <class T, class Systems>
PORTABLE T diagonal_shift(const Systems& in, Index system) {
  if (in.shift == nullptr) return {};
  return static_cast<const T*>(
      in.shift)[system >> ((in.options & pairs_share_shifts) != 0 ? 1 : 0)];
}

/// Element `at` of diagonal k, for the system whose matrix it lies in.
template <class T, class Systems>
PORTABLE T entry_of(const Systems& in, Index system, int k, Index at) {
  const T entry = static_cast<const T*>(in.diagonals[k])[at];
  return k == in.lower ? entry + diagonal_shift<T>(in, system) : entry;
}

/// Whether several systems along the inner axis, or along the outer one, have the same matrix.
template <class Systems>
bool shares_along_inner(const Systems& in) {
  return in.shift == nullptr && in.matrix.inner == 0 && in.inner > 1;
}
template <class Systems>
bool shares_along_outer(const Systems& in) {
  return in.shift == nullptr && in.matrix.outer == 0 && in.outer > 1;
}

/// The Fortran module marks the strides that were never set. A batch stride of 0 would share a
/// matrix.
inline void complete_strides(solverbench_systems& systems) {
  const auto is_unset = [](Index stride) { return stride == SOLVERBENCH_UNSET_STRIDE; };
  const auto is_complete = [&](const solverbench_strides& strides) {
    return (systems.inner <= 1 || !is_unset(strides.inner)) &&
           (systems.outer <= 1 || !is_unset(strides.outer));
  };
  if (is_unset(systems.vectors.row)) systems.vectors.row = 1;
  if (is_unset(systems.matrix.row) && systems.vectors.row == 1) systems.matrix.row = 1;
  require_argument(is_complete(systems.vectors),
                   "vectors: a stride is not set; set inner and outer for each axis of the batch");
  require_argument(is_complete(systems.matrix) && !is_unset(systems.matrix.row),
                   "matrix: a stride is not set; set matrix = vectors for a matrix each, or "
                   "matrix = solverbench_strides(1, 0, 0) to share one");
}

/// Puts the batch along `inner` if one axis can hold it, since threads spread along that axis. The
/// systems keep their numbers.
inline void simplify_batch(solverbench_systems& systems) {
  if (systems.inner == 1) {
    std::swap(systems.inner, systems.outer);
    for (auto* strides : {&systems.matrix, &systems.vectors})
      std::swap(strides->inner, strides->outer);
  }
  const auto is_even = [&](const solverbench_strides& strides) {
    return strides.outer % systems.inner == 0 && strides.outer / systems.inner == strides.inner;
  };
  if (systems.inner > 0 && is_even(systems.matrix) && is_even(systems.vectors))
    systems.inner *= std::exchange(systems.outer, 1);
  for (auto* strides : {&systems.matrix, &systems.vectors}) {
    if (systems.inner == 1) strides->inner = 0;
    if (systems.outer == 1) strides->outer = 0;
  }
}

/// The arrays are not looked at.
inline solverbench_systems checked_systems(const solverbench_systems* given) {
  require_argument(given != nullptr, "systems: it is null");
  solverbench_systems systems = *given;
  with_type(systems.type, [](auto /*value*/) {});
  for (const int width : {systems.lower, systems.upper})
    require_argument(width >= 0 && width <= SOLVERBENCH_WIDEST_BAND,
                     "lower, upper: each must be from 0 to 32");
  constexpr int either_way = SOLVERBENCH_WITH_PIVOTING | SOLVERBENCH_WITHOUT_PIVOTING;
  constexpr int known = either_way | SOLVERBENCH_WITH_CORNERS | SOLVERBENCH_REAL_MATRIX;
  require_argument((systems.options & ~known) == 0,
                   "options: it must be a sum of solverbench_option values");
  if (systems.type < SOLVERBENCH_COMPLEX_FLOAT) systems.options &= ~SOLVERBENCH_REAL_MATRIX;
  require_argument((systems.options & either_way) != either_way,
                   "options: it asks both for pivoting and for none; choose one");
  require_argument(
      is_narrow(systems) || !is_periodic(systems),
      "options: corners need three or five diagonals, with the main one in the middle");
  require_argument(systems.n >= 1, "n: a system needs at least one row");
  require_argument(systems.inner >= 0 && systems.outer >= 0, "inner, outer: a count is negative");
  constexpr Index most_unknowns = Index{1} << 48;
  require_argument(systems.inner == 0 || systems.outer == 0 ||
                       systems.n <= most_unknowns / systems.inner / systems.outer,
                   "n, inner, outer: their product is above 2^48");
  complete_strides(systems);
  simplify_batch(systems);
  return systems;
}

inline void require_matrices(const solverbench_systems& systems) {
  const Index bytes = bytes_of_value(systems) / (has_real_matrix(systems) ? 2 : 1);
  for (int k = 0; k <= systems.lower + systems.upper; ++k)
    require_aligned(systems.diagonals[k], bytes,
                    "diagonals: one is null, or not aligned to the size of an element");
  if (systems.shift != nullptr)
    require_aligned(systems.shift, bytes, "shift: it is not aligned to the size of an element");
}

/// Whether some steps along the three axes of `vectors` add up to `offset` elements. For an offset
/// of zero, taking no step does not count. For the usual nested strides, the loops end at once.
inline bool steps_add_up_to(const solverbench_systems& systems, Index offset) {
  struct Axis {
    Index stride, count;
  };
  std::array<Axis, 3> axes{{{systems.vectors.row, systems.n},
                            {systems.vectors.inner, systems.inner},
                            {systems.vectors.outer, systems.outer}}};
  for (Axis& axis : axes) {
    const Index widest = (Index{1} << 60) / axis.count;
    if (axis.count == 1) axis.stride = 1;
    require_argument(-widest <= axis.stride && axis.stride <= widest,
                     "vectors: a stride is too large for any array");
    axis.stride = std::abs(axis.stride);
  }
  std::sort(axes.begin(), axes.end(), [](Axis a, Axis b) { return a.stride < b.stride; });
  const auto [near, middle, far] = axes;
  if (near.stride == 0) return true;
  const Index reach = near.stride * (near.count - 1);
  const Index both_reach = reach + middle.stride * (middle.count - 1);
  const Index whole = std::abs(offset);
  const Index first_k = whole == 0 ? 0 : std::max(1 - far.count, (whole - both_reach) / far.stride);
  for (Index k = first_k; k < far.count && k * far.stride - whole <= both_reach; ++k) {
    const Index distance = k * far.stride - whole;
    const Index first =
        k == 0 && whole == 0 ? 1 : std::max(1 - middle.count, (distance - reach) / middle.stride);
    const Index last = std::min(middle.count - 1, (distance + reach) / middle.stride);
    for (Index j = first; j <= last; ++j) {
      const Index left = std::abs(distance - j * middle.stride);
      if (left <= reach && left % near.stride == 0) return true;
    }
  }
  return false;
}

inline void require_vectors(const solverbench_systems& systems) {
  const Index value_bytes = bytes_of_value(systems);
  require_aligned(systems.b, value_bytes,
                  "b: it is null, or not aligned to the size of an element");
  require_aligned(systems.x, value_bytes,
                  "x: it is null, or not aligned to the size of an element");
  require_argument(
      !steps_add_up_to(systems, 0),
      "vectors: the strides give two unknowns one address; set the stride of each axis");
  const auto bytes_apart = static_cast<Index>(reinterpret_cast<std::uintptr_t>(systems.x) -
                                              reinterpret_cast<std::uintptr_t>(systems.b));
  require_argument(bytes_apart == 0 || !steps_add_up_to(systems, bytes_apart / value_bytes),
                   "x: it overlaps b in part; pass b itself, or a separate array");
}

}  // namespace solverbench::kernels
