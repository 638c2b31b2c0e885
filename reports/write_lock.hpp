// Keeps two processes from writing one report.
#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "core/errors.hpp"

namespace solverbench {

class BeingWritten : public InputError {
 public:
  using InputError::InputError;
};

/// Holds PATH.lock while it lives. The system frees the lock of a process that was killed.
class WriteLock {
 public:
  /// Throws BeingWritten if another process has the lock.
  explicit WriteLock(const std::string& path);

 private:
  struct Release {
    std::string name;
    void operator()(std::FILE* file) const;
  };
  std::unique_ptr<std::FILE, Release> file_;
};

}  // namespace solverbench
