#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace solverbench {

/// A value that the first thread to need it computes.
template <class T>
class Lazy {
 public:
  const T& get(const auto& compute) const {
    if (!is_known_) {
      const std::scoped_lock lock(mutex_);
      if (!value_) value_.emplace(compute());
      is_known_ = true;
    }
    return *value_;
  }

 private:
  mutable std::atomic<bool> is_known_ = false;  ///< Spares later calls the contended lock.
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
};

}  // namespace solverbench
