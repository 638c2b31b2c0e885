#pragma once

#include <cstdint>

namespace solverbench {

/// What an array of real numbers is multiplied by. Each gets `scale`, a power of two with a sign,
/// so the products are exact. Number i is also negated if `masks[i % period / step]` and `signs`
/// share an odd number of bits. NaN is left as it is.
struct Factors {
  const std::uint8_t* masks = nullptr;  ///< In the device's memory.
  std::int64_t period = 1, step = 1;
  bool single = false;  ///< Whether the numbers are floats, and not doubles.
  std::uint8_t signs = 0;
  float scale = 1;

  bool change_nothing() const { return signs == 0 && scale == 1; }
};

}  // namespace solverbench
