// The harness's own small kernels. Each call queues one, and returns the status of its launch.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "bench/measure/box.hpp"
#include "bench/measure/memory_check.hpp"

namespace solverbench::launch {

cudaError_t fill(void* to, std::int64_t bytes, std::uint64_t pattern, cudaStream_t stream);

/// As many as fit among a kernel's arguments. Those that are not used have no bytes.
struct MemoryChecks {
  static constexpr std::size_t most = 32;
  MemoryCheck at[most];
};

/// Sets the flag of each check that fails. Where numbers are multiplied, the two zeros are equal.
cudaError_t compare(const MemoryChecks& checks, int* has_failed, cudaStream_t stream);

cudaError_t scale(void* to, const void* from, std::int64_t bytes, const Factors& factors,
                  cudaStream_t stream);

/// As many as fit among a kernel's arguments. Those that are not used are null.
struct Addresses {
  static constexpr std::size_t most = 256;
  void* at[most];
};

/// Of floats if `single`, and else of doubles.
cudaError_t negate(const Addresses& numbers, bool single, cudaStream_t stream);

cudaError_t copy_box(void* to, const void* from, const Box& box, cudaStream_t stream);

/// Reads zeros, which leaves the cache full of clean lines, and then holds the stream until the
/// host sets `*released`, in pinned memory. It gives up after a few milliseconds, since a solver
/// that waits for the stream would never let the host do so. With a kernel of its own for the wait,
/// some small solves measure 0.7 µs longer.
cudaError_t read_and_wait(const void* zeros, std::int64_t bytes, int* unused,
                          const volatile int* released, cudaStream_t stream);

/// Holds the stream for 300 µs, or until 50 µs after the host sets `*released`. Work that was
/// queued on another stream has begun by then.
cudaError_t hold(const volatile int* released, cudaStream_t stream);

/// Runs for that many cycles of the multiprocessors' clock, without touching memory.
cudaError_t count_cycles(std::int64_t cycles, cudaStream_t stream);

}  // namespace solverbench::launch
