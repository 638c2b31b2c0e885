// The axes of an array other than the one that is solved along, as the kernels' two.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <vector>

namespace solverbench::python {

struct BatchAxis {
  std::int64_t length = 1;
  std::int64_t vectors = 0, matrix = 0;  ///< The strides of b and x, and of the diagonals.

  bool operator==(const BatchAxis&) const = default;
};

/// Without those of length 1.
inline std::vector<BatchAxis> from_the_fastest(std::vector<BatchAxis> axes) {
  std::erase_if(axes, [](const BatchAxis& axis) { return axis.length == 1; });
  std::ranges::sort(axes, {}, [](const BatchAxis& axis) { return std::abs(axis.vectors); });
  return axes;
}

/// The inner and the outer axis, made by joining neighbours, or none if more than two are left.
inline std::optional<std::array<BatchAxis, 2>> as_two_axes(const std::vector<BatchAxis>& axes) {
  std::vector<BatchAxis> joined;
  for (const BatchAxis& axis : from_the_fastest(axes)) {
    if (!joined.empty() && axis.vectors == joined.back().length * joined.back().vectors &&
        axis.matrix == joined.back().length * joined.back().matrix) {
      joined.back().length *= axis.length;
    } else {
      joined.push_back(axis);
    }
  }
  if (joined.size() > 2) return std::nullopt;
  joined.resize(2);
  return std::array{joined[0], joined[1]};
}

}  // namespace solverbench::python
