#pragma once

#include <cstdint>

namespace solverbench {

/// What an array of real numbers is multiplied by: number i by `table[i % period / step]`. Each
/// factor is a power of two with a sign, so the products are exact. NaN is left as it is.
struct Factors {
  const float* table = nullptr;  ///< In the device's memory; null where nothing changes.
  std::int64_t period = 1, step = 1;
  bool single = false;  ///< Whether the numbers are floats, and not doubles.
};

}  // namespace solverbench
