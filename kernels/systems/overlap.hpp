#pragma once

#include <solverbench/kernels.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "kernels/launch.hpp"

namespace solverbench::kernels {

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

inline void require_separate_unknowns(const solverbench_systems& systems, Index value_bytes) {
  require_argument(
      !steps_add_up_to(systems, 0),
      "vectors: the strides give two unknowns one address; set the stride of each axis");
  const auto bytes_apart = static_cast<Index>(reinterpret_cast<std::uintptr_t>(systems.x) -
                                              reinterpret_cast<std::uintptr_t>(systems.b));
  require_argument(bytes_apart == 0 || !steps_add_up_to(systems, bytes_apart / value_bytes),
                   "x: it overlaps b in part; pass b itself, or a separate array");
}

}  // namespace solverbench::kernels
