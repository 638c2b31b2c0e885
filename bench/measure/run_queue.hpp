#pragma once

#include <map>
#include <string>

#include "core/record.hpp"

namespace solverbench {

/// Notices when a thread of this process is ready to run, but another has its processor.
class RunQueueWatch {
 public:
  RunQueueWatch();

  /// Of any one thread, since the watch was made. It is 0 where the kernel does not tell.
  Nanoseconds longest_wait() const;

 private:
  std::map<std::string, Nanoseconds> waits_;
};

}  // namespace solverbench
