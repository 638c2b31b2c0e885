#pragma once

#include "bench/measure/device.hpp"

namespace solverbench {

/// What must be true of a solver's memory, each with the diagnosis of its breach.
struct Guards {
  std::vector<MemoryCheck> checks;
  std::vector<Diagnosis> breaches;

  void add(const MemoryCheck& check, Cause cause, Detail detail, std::string_view array) {
    checks.push_back(check);
    breaches.push_back({.cause = cause, .detail = detail, .array = std::string(array)});
  }
};

/// A solver's buffer between poisoned margins. It starts as poison too.
class GuardedArray {
 public:
  /// It begins `skew` bytes past a multiple of 256.
  GuardedArray(Device& device, Index bytes, Pattern poison, Index skew = 0);

  std::byte* data() const { return buffer_.get() + before_; }
  Index bytes() const { return bytes_; }

  void poison();
  void guard_margins(Guards& guards, std::string_view name) const;

 private:
  Device& device_;
  Index margin_, before_, bytes_;
  Pattern poison_;
  Buffer buffer_;
};

}  // namespace solverbench
