#include "bench/run/bandwidth_limit.hpp"

namespace solverbench {
namespace {

/// At least as many bytes as the caches may hold when a sample begins.
double cached_bytes(Processor device, Cache cache, const Machine& machine) {
  constexpr double beyond_any_cache = 1 << 28;
  if (device == Processor::gpu) return cache == Cache::cold ? 0 : beyond_any_cache;
  double bytes = 0;
  for (const CpuCache& level : machine.caches)
    bytes += 1.0 * level.size * std::max(1, machine.num_cpus / std::max(1, level.num_sharing));
  return machine.caches.empty() ? beyond_any_cache : bytes;
}

}  // namespace

double bandwidth_limit(const Result& result, Processor device, const Machine& machine) {
  return static_cast<double>(result.least_bytes.value()) /
         (device == Processor::gpu ? machine.gpu.value().copy_gb_per_s : machine.copy_gb_per_s);
}

std::optional<Verdict> find_impossible_time(const Result& result, Processor device, Cache cache,
                                            const Machine& machine) {
  // An iteration that starts at the solution need not read the matrix.
  if (!result.phases.contains(Phase::solve) || result.verdict.iterations == 0) return std::nullopt;
  const auto bytes = static_cast<double>(result.least_bytes.value());
  const double uncached = 1 - cached_bytes(device, cache, machine) / bytes;
  const double limit = bandwidth_limit(result, device, machine);
  const auto time = static_cast<double>(result.time_of({Phase::factor, Phase::solve}));
  // Reading is faster than copying, and a solver may need no indices, or half a symmetric matrix.
  constexpr double most_honest_gain = 4;
  if (time * most_honest_gain >= limit * uncached) return std::nullopt;
  return Verdict{
      .status = Status::fail,
      .diagnosis = Diagnosis{.cause = Cause::too_fast, .factor = limit / std::max(time, 1.0)}};
}

}  // namespace solverbench
