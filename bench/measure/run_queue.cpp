#include "bench/measure/run_queue.hpp"

#include <filesystem>
#include <fstream>

namespace solverbench {
namespace {

std::map<std::string, Nanoseconds> waits_by_thread() {
  std::map<std::string, Nanoseconds> waits;
  std::error_code absent;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", absent)) {
    Nanoseconds running = 0;
    std::ifstream(thread.path() / "schedstat") >> running >> waits[thread.path().filename()];
  }
  return waits;
}

}  // namespace

RunQueueWatch::RunQueueWatch() : waits_(waits_by_thread()) {}

Nanoseconds RunQueueWatch::longest_wait() const {
  Nanoseconds longest = 0;
  for (const auto& [thread, wait] : waits_by_thread())
    longest = std::max(longest, wait - (waits_.contains(thread) ? waits_.at(thread) : 0));
  return longest;
}

}  // namespace solverbench
