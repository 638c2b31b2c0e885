#pragma once

#include "bench/measure/factors.hpp"

namespace solverbench {

/// That `data` equals `original` times the factors or, where that is null, holds the pattern.
struct MemoryCheck {
  const void* data;
  std::int64_t bytes;
  const void* original = nullptr;
  Factors factors;
  std::uint64_t pattern = 0;
};

}  // namespace solverbench
