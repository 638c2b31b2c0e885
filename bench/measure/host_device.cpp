#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <cstring>

#include "bench/measure/device.hpp"
#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace solverbench {
namespace {

using Word = std::uint32_t;

Word word_at(const Word* address, Pattern pattern) {
  return static_cast<Word>(pattern >> reinterpret_cast<std::uintptr_t>(address) % 8 * 8);
}

/// Calls `body(offset, count)` for runs of words that together make up `bytes`.
void for_each_run(Index bytes, const auto& body) {
  for_each_piece(1, bytes / Index{sizeof(Word)},
                 [&](Piece piece) { body(piece.first, piece.last - piece.first); });
}

/// Calls `body(i, product)` for each real number of `from`.
void for_each_scaled(const void* from, Index bytes, const Factors& factors, const auto& body) {
  const auto run = [&]<class Real>(Real) {
    const auto* values = static_cast<const Real*>(from);
    for_each_piece(1, bytes / Index{sizeof(Real)}, [&](Piece piece) {
      // Counting is much faster than dividing for each number.
      Index in_period = piece.first % factors.period;
      Index place = in_period / factors.step;
      Index in_step = in_period % factors.step;
      for (Index i = piece.first; i < piece.last; ++i) {
        body(i, std::isnan(values[i]) ? values[i] : values[i] * factors.table[place]);
        if (++in_step == factors.step) in_step = 0, ++place;
        if (++in_period == factors.period) in_period = place = in_step = 0;
      }
    });
  };
  factors.single ? run(float{}) : run(double{});
}

bool holds(const MemoryCheck& check) {
  std::atomic<bool> all_hold = true;
  if (check.factors.table != nullptr) {
    for_each_scaled(
        check.original, check.bytes, check.factors, [&]<class Real>(Index i, Real wanted) {
          const Real found = static_cast<const Real*>(check.data)[i];
          using Bits = std::array<Word, sizeof wanted / sizeof(Word)>;
          if (found != wanted && std::bit_cast<Bits>(found) != std::bit_cast<Bits>(wanted)) {
            all_hold.store(false, std::memory_order_relaxed);
          }
        });
    return all_hold;
  }
  for_each_run(check.bytes, [&](Index at, Index count) {
    const std::span words(static_cast<const Word*>(check.data) + at, count);
    const auto fits = [&](const Word& word) { return word == word_at(&word, check.pattern); };
    const bool same =
        check.original != nullptr
            ? std::equal(words.begin(), words.end(), static_cast<const Word*>(check.original) + at)
            : std::all_of(words.begin(), words.end(), fits);
    if (!same) all_hold = false;
  });
  return all_hold;
}

class HostDevice final : public Device {
 public:
  Buffer allocate(Index bytes) override {
    void* data = nullptr;
    if (posix_memalign(&data, 256, bytes) != 0) {
      throw CaseStopped(Status::skipped, fmt::format("needs {} more of host memory",
                                                     bytes_text(static_cast<double>(bytes))));
    }
    return {static_cast<std::byte*>(data), std::free};
  }

  void copy(void* to, const void* from, Index bytes) override {
    for_each_run(bytes, [&](Index at, Index count) {
      std::copy_n(static_cast<const Word*>(from) + at, count, static_cast<Word*>(to) + at);
    });
  }

  void fill(void* to, Index bytes, Pattern pattern) override {
    for_each_run(bytes, [&](Index at, Index count) {
      for (Word& word : std::span(static_cast<Word*>(to) + at, count))
        word = word_at(&word, pattern);
    });
  }

  void scale(void* to, const void* from, Index bytes, const Factors& factors) override {
    for_each_scaled(from, bytes, factors, [&]<class Real>(Index i, Real product) {
      static_cast<Real*>(to)[i] = product;
    });
  }

  std::optional<std::size_t> first_failed(const std::vector<MemoryCheck>& checks) override {
    const auto failed = std::find_if_not(checks.begin(), checks.end(), holds);
    if (failed == checks.end()) return std::nullopt;
    return failed - checks.begin();
  }

  Index bytes_in_use() override {
#if __GLIBC_PREREQ(2, 33)
    const auto heap = mallinfo2();
#else
    const auto heap = mallinfo();
#endif
    return static_cast<Index>(heap.uordblks + heap.hblkhd);
  }

  void finish() override {}

  Nanoseconds time(const Work& work, Clock /*clock*/, Cache cache) override {
    if (cache == Cache::cold) evict_l2();
    return wall_time(work);
  }

 private:
  /// Every core reads twice its L2. The shared L3 is too large to clear before each sample.
  void evict_l2() const {
    constexpr std::size_t line_bytes = 64;
#pragma omp parallel
    for (std::size_t k = 0; k < evictor_.size(); k += line_bytes) {
      const volatile char& byte = evictor_[k];
      [[maybe_unused]] const char read = byte;
    }
  }

  std::vector<char> evictor_ =
      std::vector<char>(2 * std::max(1L << 20, sysconf(_SC_LEVEL2_CACHE_SIZE)), 1);
};

}  // namespace

std::unique_ptr<Device> make_host_device() { return std::make_unique<HostDevice>(); }

Nanoseconds wall_time(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
}

}  // namespace solverbench
