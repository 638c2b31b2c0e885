// With a real matrix, the real and the imaginary part of a complex b are two real systems.
#pragma once

#include "kernels/systems/arguments.hpp"

namespace solverbench::kernels {

/// The batch has only two axes. Where the two parts can lie along one of them, a single pass takes
/// both. If not, each has a pass of its own.
class RealParts {
 public:
  explicit RealParts(const solverbench_systems& given)
      : real_(given), count_(given.inner * given.outer) {
    real_.type -= SOLVERBENCH_COMPLEX_FLOAT;
    real_.options &= ~SOLVERBENCH_REAL_MATRIX;
    solverbench_strides& vectors = real_.vectors;
    for (Index* stride : {&vectors.row, &vectors.inner, &vectors.outer})
      *stride = static_cast<Index>(2 * static_cast<std::uint64_t>(*stride));
    if (given.outer == 1) {
      real_.outer = std::exchange(real_.inner, 2);
      real_.matrix.outer = std::exchange(real_.matrix.inner, 0);
      vectors.outer = std::exchange(vectors.inner, 1);
    } else if (given.matrix.inner == 0 && given.vectors.inner == 1) {
      real_.inner *= 2;
      vectors.inner = 1;
    } else {
      passes_ = 2;
      return;
    }
    real_.options |= pairs_share_shifts;
    simplify_batch(real_);
  }

  int passes() const { return passes_; }

  /// `findings` is null, or has room for two of each complex system.
  solverbench_systems pass(int number, std::int32_t* findings) const {
    solverbench_systems systems = real_;
    if (number == 1 && systems.x != nullptr && systems.b != nullptr) {
      systems.b = static_cast<const char*>(systems.b) + bytes_of_value(systems);
      systems.x = static_cast<char*>(systems.x) + bytes_of_value(systems);
    }
    systems.zero_pivot = findings == nullptr ? nullptr : findings + number * count_;
    return systems;
  }

  /// Of a complex system, once all passes have ended.
  PORTABLE std::int32_t finding(const std::int32_t* findings, Index system) const {
    const std::int32_t first = findings[passes_ == 1 ? 2 * system : system];
    const std::int32_t second = findings[passes_ == 1 ? 2 * system + 1 : count_ + system];
    return second == SOLVERBENCH_ZERO_PIVOT ? second : first;
  }

 private:
  solverbench_systems real_;
  Index count_;
  int passes_ = 1;
};

}  // namespace solverbench::kernels
