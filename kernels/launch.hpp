// The host's side of the library, in terms that need no CUDA header.
#pragma once

#include <cstdint>
#include <new>

namespace solverbench::kernels {

using Index = std::int64_t;

/// A cudaError_t, on its way to the C interface.
struct Failure {
  int status;
  const char* message = nullptr;  ///< A literal. Null leaves the words to CUDA.
};

inline thread_local Failure last_failure{};

/// The values of cudaErrorInvalidValue, MemoryAllocation, LaunchTimeout and InvalidClusterSize.
inline constexpr int invalid_value = 1, out_of_memory = 2, timed_out = 702, cluster_refused = 912;

inline void require_argument(bool holds, const char* message) {
  if (!holds) throw Failure{invalid_value, message};
}

inline void require_aligned(const void* array, Index element_bytes, const char* message) {
  require_argument(array != nullptr && reinterpret_cast<std::uintptr_t>(array) % element_bytes == 0,
                   message);
}

template <class Body>
int status_of(const Body& body) {
  try {
    body();
    last_failure = {};
  } catch (const Failure& failure) {
    last_failure = failure;
  } catch (const std::bad_alloc&) {
    last_failure = {out_of_memory, "the host is out of memory"};
  }
  return last_failure.status;
}

struct Grid {
  Index blocks;
  int threads;
  Index shared_bytes = 0;
  int cluster = 1;
  /// It may start while the launch before it ends, and so must call `wait_for_earlier_launch`.
  bool starts_early = false;
};

/// What the current device allows a kernel.
struct Capacity {
  int architecture;  ///< As in sm_90.
  int processors;
  int shared_bytes;
  bool has_clusters;
};

/// The threads that a value is meant for.
enum class Reach { block, device };

/// The most that one load moves.
struct alignas(16) TwoWords {
  Index first, second;
};

inline constexpr int warp_size = 32;

inline Index divide_up(Index count, Index by) { return (count + by - 1) / by; }

}  // namespace solverbench::kernels
