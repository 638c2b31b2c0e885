#include "trace/process_log.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <cstring>

namespace solverbench::trace {
namespace {

std::int64_t rank_in_job() {
  for (const auto& [rank, size] : {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
                                   {"PMI_RANK", "PMI_SIZE"},
                                   {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}) {
    const char* const own = std::getenv(rank);
    const char* const all = std::getenv(size);
    if (own != nullptr && all != nullptr) return std::atoll(all) > 1 ? std::atoll(own) : -1;
  }
  return -1;
}

/// It is never freed, since a program may still solve while it exits.
ProcessLog* open_log() {
  const char* const folder = std::getenv(folder_variable);
  // A file that grew past a limit would kill the program.
  rlimit limit{};
  if (folder == nullptr || getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY)
    return nullptr;
  std::string path = std::string(folder) + "/XXXXXX" + journal_suffix;
  const int file = mkostemps(path.data(), static_cast<int>(std::strlen(journal_suffix)), O_CLOEXEC);
  if (file < 0) return nullptr;
  // So would a write to a mapped page for which the disk has no room.
  void* const mapped =
      posix_fallocate(file, 0, sizeof(Journal)) == 0
          ? mmap(nullptr, sizeof(Journal), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
          : MAP_FAILED;
  close(file);
  if (mapped == MAP_FAILED) return nullptr;
  auto* const log =
      new ProcessLog{.stem = path, .journal = new (mapped) Journal, .began_s = seconds_now()};
  log->journal->rank = rank_in_job();
  return log;
}

}  // namespace

ProcessLog* ProcessLog::get() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  static ProcessLog* log = nullptr;
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, [] { once = PTHREAD_ONCE_INIT; });
  pthread_once(&once, [] { log = open_log(); });
  return log;
}

std::int64_t ProcessLog::place_of(const CallKind& kind) const {
  const std::size_t hash =
      std::hash<std::string_view>()({reinterpret_cast<const char*>(&kind), sizeof kind});
  constexpr std::size_t most_probes = 64;
  for (std::size_t probe = 0; probe < most_probes; ++probe) {
    const auto place = static_cast<std::int64_t>((hash + probe) % Journal::room);
    Tally& tally = journal->tallies[place];
    if (tally.calls == 0) tally.kind = kind;
    if (tally.kind == kind) return place;
  }
  return -1;
}

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace solverbench::trace
