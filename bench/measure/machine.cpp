#include "bench/measure/machine.hpp"

#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <omp.h>
#include <sys/resource.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "solvers/module.hpp"

namespace solverbench {
namespace {

/// What follows `key` on its line in a file such as /proc/meminfo.
std::string value_in(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const std::size_t value = line.find_first_not_of(" \t:", key.size());
    if (line.starts_with(key) && value != std::string::npos) return line.substr(value);
  }
  return "";
}

/// A container, a batch job or `ulimit -v` may allow far less than the machine has.
Index free_host_bytes() {
  Index bytes = 1024 * std::stoll(value_in("/proc/meminfo", "MemAvailable"));
  const auto hold_to = [&](const std::filesystem::path& file) {
    if (Index limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
  };
  hold_to("/sys/fs/cgroup/memory/memory.limit_in_bytes");
  std::filesystem::path group = "/sys/fs/cgroup";
  hold_to(group / "memory.max");
  const std::filesystem::path own = value_in("/proc/self/cgroup", "0::");
  for (const auto& part : own.relative_path()) hold_to((group /= part) / "memory.max");
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    bytes = std::min(bytes, static_cast<Index>(limit.rlim_cur));
  }
  return bytes;
}

/// The file that holds a routine, with its folder. A system picks its BLAS through links.
std::string library_that_has(const char* routine) {
  Dl_info found{};
  if (dladdr(find_in_module("cpu", routine), &found) == 0) return "linked statically";
  const auto file = std::filesystem::weakly_canonical(found.dli_fname);
  return file.parent_path().filename() / file.filename();
}

}  // namespace

Machine describe_host() {
  const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
  Machine machine{.host_name = benchmark::SystemInfo::Get().name,
                  .cpu_name = value_in("/proc/cpuinfo", "model name"),
                  .num_cpus = cpu.num_cpus,
                  .mhz_per_cpu = static_cast<int>(cpu.cycles_per_second / 1e6),
                  .threads = omp_get_max_threads(),
                  .cpu_scaling_enabled = cpu.scaling == benchmark::CPUInfo::ENABLED,
                  .load_avg = cpu.load_avg,
                  .free_bytes = free_host_bytes(),
                  .versions = {{"solverbench", SOLVERBENCH_VERSION},
                               {"eigen", SOLVERBENCH_EIGEN_VERSION},
                               {"blas", library_that_has("dgemm_")},
                               {"lapack", library_that_has("dgtsv_")}}};
#ifdef SOLVERBENCH_PETSC_VERSION
  machine.versions["petsc"] = SOLVERBENCH_PETSC_VERSION;
#endif
  if (void* config = find_in_module("cpu", "openblas_get_config")) {
    std::istringstream words(reinterpret_cast<const char* (*)()>(config)());
    words.ignore(std::ssize("OpenBLAS")) >> machine.versions["openblas"];
  }
  for (const auto& cache : cpu.caches) {
    machine.caches.push_back({cache.type, cache.level, cache.size, cache.num_sharing});
  }
  return machine;
}

double measure_copy_rate(Device& device, Index bytes) {
  bytes -= bytes % 256;
  const Buffer from = device.allocate(bytes);
  const Buffer to = device.allocate(bytes);
  device.fill(from.get(), bytes, 1);
  device.fill(to.get(), bytes, 1);
  Timing timing;
  // Threads that have just started may still share a core, so a few samples are not enough.
  constexpr Nanoseconds enough = 100'000'000;
  for (int count = 0; count < 5 || (count < 25 && count * timing.median_ns() < enough); ++count) {
    timing.samples_ns.push_back(
        device.time([&] { device.copy(to.get(), from.get(), bytes); }, Clock::events, Cache::cold));
  }
  return 2 * static_cast<double>(bytes) / static_cast<double>(timing.median_ns());
}

}  // namespace solverbench
