// A run, as it is saved. reports/report.schema.json describes each field.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/record.hpp"

namespace solverbench {

inline constexpr int schema_version = 1;

struct CpuCache {
  std::string type;
  int level = 0, size = 0, num_sharing = 0;
};

struct Gpu {
  std::string name, compute_capability, driver;
  Index memory_bytes = 0, free_bytes = 0;
  double copy_gb_per_s = 0;
  std::optional<int> number;                          ///< As --device counts.
  std::optional<double> clock_mhz, memory_clock_mhz;  ///< The rated peaks.
};

struct Machine {
  std::string host_name, cpu_name;
  int num_cpus = 0, mhz_per_cpu = 0, threads = 0;
  bool cpu_scaling_enabled = false;
  std::vector<CpuCache> caches;
  std::vector<double> load_avg;
  Index free_bytes = 0;
  double copy_gb_per_s = 0;
  std::optional<Gpu> gpu;
  std::string no_gpu_reason;
  std::map<std::string, std::string> versions;
};

/// How the tasks of a Slurm array are numbered.
struct TaskNumbering {
  Index first = 0, step = 1;
};

struct Context {
  std::string date, executable, library_build_type;
  std::string commit, label, command;
  std::uint64_t seed = 1;
  Cache cache = Cache::cold;
  bool complete = false;
  std::optional<std::string> plan;     ///< A digest of the whole plan, the same in all its shards.
  std::optional<Index> shard, shards;  ///< This one's number, and how many there are.
  std::optional<TaskNumbering> array;
  std::optional<Index> ranks_on_node;  ///< The processes that shared this one's cores, with itself.
  /// Checksums of the program and of each input, by what a message calls them.
  std::map<std::string, std::string> digests;
  std::vector<std::string> notes;  ///< Such as how a file was read.
  Machine machine;
};

struct Report {
  Context context;
  std::vector<Record> cases;
};

}  // namespace solverbench
