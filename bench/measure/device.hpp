// All that the harness asks of a processor. Everything above this runs, and is tested, on a CPU.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

#include "bench/measure/box.hpp"
#include "bench/measure/memory_check.hpp"
#include "core/poison.hpp"
#include "reports/report.hpp"

namespace solverbench {

using Buffer = std::unique_ptr<std::byte, std::function<void(void*)>>;
using Work = std::function<void()>;

/// Calls take effect in order. A failure throws CaseStopped. Sizes are multiples of four bytes.
class Device {
 public:
  virtual ~Device() = default;

  /// Aligned to 256 bytes.
  virtual Buffer allocate(Index bytes) = 0;
  /// Either side may be host memory, which is free for other use once this returns.
  virtual void copy(void* to, const void* from, Index bytes) = 0;
  /// Within the device's memory, as fast as a user could make it.
  virtual void copy_box(void* to, const void* from, const Box& box) = 0;
  /// Host memory that is pinned for this device, or none. `copy` does not wait for it.
  virtual std::span<std::byte> pinned() { return {}; }
  virtual void fill(void* to, Index bytes, Pattern pattern) = 0;
  /// A copy within the device's memory, multiplied by the factors.
  virtual void scale(void* to, const void* from, Index bytes, const Factors& factors) = 0;
  /// Negates the real numbers at these different addresses, which are floats if `single`.
  virtual void negate(std::span<void* const> numbers, bool single) = 0;
  /// The place of the first that does not hold, found with one wait for them all.
  virtual std::optional<std::size_t> first_failed(const std::vector<MemoryCheck>& checks) = 0;
  /// By every user of this memory, plug-ins included.
  virtual Index bytes_in_use() = 0;

  /// Waits for all work, and throws for any that failed, even a launch that nobody checked.
  virtual void finish() = 0;
  /// One sample of `work`, with the cache in the given state.
  virtual Nanoseconds time(const Work& work, Clock clock, Cache cache) = 0;
  /// The clock of a GPU as it runs just now.
  virtual std::optional<double> measure_clock_mhz() { return std::nullopt; }
  /// Keeps later calls waiting until a little after the host has queued them all.
  virtual void delay() {}
  virtual void* stream() { return nullptr; }
};

std::unique_ptr<Device> make_host_device();

/// Throws CaseStopped, with the reason, where there is no such GPU or no CUDA in this build.
/// With `wraps`, a number past the last GPU counts on from the first.
std::unique_ptr<Device> make_cuda_device(int number, bool wraps);

/// Adds the current GPU, without its bandwidth, and the versions of NVIDIA's libraries.
void describe_gpu(Machine& machine);

Nanoseconds wall_time(const Work& work);

}  // namespace solverbench
