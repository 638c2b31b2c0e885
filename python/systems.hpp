// Arrays of any shape as the library's grid of banded systems.
#pragma once

#include <solverbench/kernels.h>

#include <span>
#include <stdexcept>
#include <utility>
#include <variant>

#include "python/batch_axes.hpp"

namespace solverbench::python {

/// Strides are in elements.
struct View {
  const void* data = nullptr;
  std::vector<std::int64_t> shape, strides;
};

inline View packed_view(const void* data, std::vector<std::int64_t> shape) {
  std::vector<std::int64_t> strides(shape.size(), 1);
  for (std::size_t k = shape.size(); k > 1; --k) strides[k - 2] = strides[k - 1] * shape[k - 1];
  return {data, std::move(shape), std::move(strides)};
}

struct BandCall {
  int type, lower, axis, options;

  /// An option that only Python has: the last array of the matrix is the shift.
  static constexpr int shifted = 256;
};

/// Why the library cannot take the arrays as they lie. _direct.py has the same numbers.
enum Misfit { unlike_diagonals = -1, unlike_vectors = -2, too_many_axes = -3, unlike_shift = -4 };

/// Of a diagonal that is broadcast to the shape of b. A vector lies along `axis`.
inline std::vector<std::int64_t> broadcast_strides(const View& diagonal, const View& b,
                                                   std::size_t axis) {
  const std::size_t axes = diagonal.shape.size();
  std::vector<std::int64_t> strides(b.shape.size());
  for (std::size_t k = 0; k < axes; ++k) {
    const std::size_t own = axes == 1 ? axis : k;
    if (diagonal.shape[k] == 1) continue;
    if (diagonal.shape[k] != b.shape.at(own)) throw std::logic_error("a diagonal does not fit b");
    strides[own] = diagonal.strides[k];
  }
  return strides;
}

/// Whether it lists its numbers in the order in which `as_two_axes` counts the systems of x.
inline bool is_packed_like(const View& shift, const View& x, std::size_t axis) {
  const std::vector<std::int64_t> strides = broadcast_strides(shift, x, axis);
  std::vector<BatchAxis> axes;
  for (std::size_t k = 0; k < x.shape.size(); ++k) {
    if (k != axis) axes.push_back({x.shape[k], x.strides[k], strides[k]});
  }
  std::int64_t count = 1;
  return std::ranges::all_of(from_the_fastest(axes), [&](const BatchAxis& own) {
    return own.matrix == std::exchange(count, count * own.length);
  });
}

inline std::variant<solverbench_systems, Misfit> as_systems(const BandCall& call,
                                                            std::span<const View> arrays,
                                                            const View& b, const View& x) {
  const bool is_shifted = (call.options & BandCall::shifted) != 0;
  const auto diagonals = arrays.first(arrays.size() - (is_shifted ? 1 : 0));
  solverbench_systems systems{.type = call.type,
                              .lower = call.lower,
                              .upper = static_cast<int>(diagonals.size()) - 1 - call.lower,
                              .options = call.options & ~BandCall::shifted,
                              .n = b.shape.at(call.axis),
                              .b = b.data,
                              .x = const_cast<void*>(x.data),
                              .shift = is_shifted ? arrays.back().data : nullptr};
  if (diagonals.size() > std::size(systems.diagonals)) throw std::logic_error("too many diagonals");
  const std::vector<std::int64_t> matrix = broadcast_strides(diagonals.front(), b, call.axis);
  for (std::size_t k = 0; k < diagonals.size(); ++k) {
    if (broadcast_strides(diagonals[k], b, call.axis) != matrix) return unlike_diagonals;
    systems.diagonals[k] = diagonals[k].data;
  }
  std::vector<BatchAxis> others;
  for (int k = 0; k < std::ssize(b.shape); ++k) {
    if (b.shape[k] > 1 && b.strides[k] != x.strides[k]) return unlike_vectors;
    if (k != call.axis) others.push_back({b.shape[k], x.strides[k], matrix[k]});
  }
  const auto axes = as_two_axes(others);
  if (!axes) return too_many_axes;
  if (is_shifted && !is_packed_like(arrays.back(), x, call.axis)) return unlike_shift;
  const auto& [inner, outer] = *axes;
  systems.inner = inner.length;
  systems.outer = outer.length;
  systems.matrix = {matrix[call.axis], inner.matrix, outer.matrix};
  systems.vectors = {x.strides[call.axis], inner.vectors, outer.vectors};
  return systems;
}

}  // namespace solverbench::python
