// A GPU for tests: the host's memory, a clock that only the test moves, and a second stream.
#pragma once

#include <utility>

#include "bench/measure/device.hpp"

namespace solverbench {

class FakeGpu final : public Device {
 public:
  Buffer allocate(Index bytes) override { return host_->allocate(bytes); }
  void copy(void* to, const void* from, Index bytes) override {
    ++now;
    host_->copy(to, from, bytes);
  }
  void copy_box(void* to, const void* from, const Box& box) override {
    ++now;
    host_->copy_box(to, from, box);
  }
  std::span<std::byte> pinned() override { return pinned_; }
  void fill(void* to, Index bytes, Pattern pattern) override {
    ++now;
    host_->fill(to, bytes, pattern);
  }
  void scale(void* to, const void* from, Index bytes, const Factors& factors) override {
    host_->scale(to, from, bytes, factors);
  }
  void negate(std::span<void* const> numbers, bool single) override {
    host_->negate(numbers, single);
  }
  std::optional<std::size_t> first_failed(const std::vector<MemoryCheck>& checks) override {
    return host_->first_failed(checks);
  }
  Index bytes_in_use() override { return leaked_bytes >> 21 << 21; }
  void finish() override {
    for (const Work& work : std::exchange(other_stream, {})) work();
  }
  Nanoseconds time(const Work& work, Clock /*clock*/, Cache /*cache*/) override {
    const Nanoseconds start = now;
    work();
    return now - start;
  }

  Nanoseconds now = 0;
  Index leaked_bytes = 0;
  std::vector<Work> other_stream;  ///< It runs as late as it can.

 private:
  std::array<std::byte, 64> pinned_{};
  std::unique_ptr<Device> host_ = make_host_device();
};

}  // namespace solverbench
