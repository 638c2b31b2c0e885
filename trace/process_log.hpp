// This process's journal, and what the recorder keeps beside it.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "trace/journal.hpp"

namespace solverbench::trace {

/// When the calls of one kind are timed and copied.
struct Schedule {
  bool is_busy = false;  ///< A thread is in such a call, and owns all that follows.
  unsigned long long context = 0;
  void *start = nullptr, *stop = nullptr;  ///< Events of that context.
  std::int64_t call_on_clock = 0;          ///< Whose events have not been read, or 0.
  /// Each `kept_every`-th sample is kept, and so is the latest.
  std::int64_t samples = 0, kept_every = 1, most_kept = 1;
};

/// Of calls whose x lies at equal steps.
struct Run {
  std::uintptr_t last = 0, step = 0;
  std::int64_t length = 0;
};

struct ProcessLog {
  /// Null where no folder is named, or it cannot be written. The child of a fork has its own.
  static ProcessLog* get();

  /// The place of that kind's tally, or −1 if there is no room. The caller holds the lock.
  std::int64_t place_of(const CallKind& kind) const;

  std::mutex lock;
  std::string stem;  ///< Of its files.
  Journal* journal = nullptr;
  std::vector<Schedule> schedules = std::vector<Schedule>(Journal::room);
  std::vector<Run> runs = std::vector<Run>(Journal::room);
  double began_s = 0, spent_s = 0;
  std::int64_t bytes_on_disk = 0;
};

double seconds_now();

}  // namespace solverbench::trace
