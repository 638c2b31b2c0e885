#pragma once

#include <mutex>
#include <optional>

namespace solverbench {

/// A value that the first thread to need it computes.
template <class T>
class Lazy {
 public:
  const T& get(const auto& compute) const {
    const std::scoped_lock lock(mutex_);
    return value_ ? *value_ : value_.emplace(compute());
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
};

}  // namespace solverbench
