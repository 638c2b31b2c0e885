#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <cstring>

#include "bench/measure/device.hpp"
#include "bench/measure/variation.hpp"
#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace solverbench {
namespace {

using Word = std::uint32_t;

Word word_at(const Word* address, Pattern pattern) {
  return static_cast<Word>(pattern >> reinterpret_cast<std::uintptr_t>(address) % 8 * 8);
}

/// The words of one pattern, from which the rest of a run repeats.
constexpr Index period = sizeof(Pattern) / sizeof(Word);

void fill_run(Word* run, Index count, Pattern pattern) {
  for (Index k = 0; k < std::min(period, count); ++k) run[k] = word_at(run + k, pattern);
  for (Index done = period; done < count; done *= 2)
    std::memcpy(run + done, run, std::min(done, count - done) * sizeof(Word));
}

bool is_filled(const Word* run, Index count, Pattern pattern) {
  const Word* rest = run + std::min(period, count);
  return std::all_of(run, rest,
                     [&](const Word& word) { return word == word_at(&word, pattern); }) &&
         std::equal(rest, run + count, run);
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
    std::array<Real, 256> by_mask{};
    for (int mask = 0; mask < 256; ++mask)
      by_mask[mask] = Variation::negates(mask, factors.signs) ? -factors.scale : factors.scale;
    const auto visit = [&](Index i, Real factor) {
      body(i, std::isnan(values[i]) ? values[i] : values[i] * factor);
    };
    for_each_piece(1, bytes / Index{sizeof(Real)}, [&](Piece piece) {
      // A period at a time, since dividing for each number would be far slower.
      for (Index i = piece.first; i < piece.last;) {
        const Index start = i - i % factors.period;
        const Index end = std::min(piece.last, start + factors.period);
        if (factors.step == 1) {
          for (; i < end; ++i) visit(i, by_mask[factors.masks[i - start]]);
        }
        for (Index place = (i - start) / factors.step; i < end; ++place) {
          const Real factor = by_mask[factors.masks[place]];
          const Index last = std::min(end, start + (place + 1) * factors.step);
          for (; i < last; ++i) visit(i, factor);
        }
      }
    });
  };
  factors.single ? run(float{}) : run(double{});
}

bool holds(const MemoryCheck& check) {
  std::atomic<bool> all_hold = true;
  if (!check.factors.change_nothing()) {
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
    const Word* run = static_cast<const Word*>(check.data) + at;
    const bool same =
        check.original != nullptr
            ? std::equal(run, run + count, static_cast<const Word*>(check.original) + at)
            : is_filled(run, count, check.pattern);
    if (!same) all_hold = false;
  });
  return all_hold;
}

template <class Element>
void copy_line(Element* to, Index to_stride, const Element* from, Index from_stride, Index count) {
  if (to_stride == 1 && from_stride == 1) {
    std::copy_n(from, count, to);
    return;
  }
  for (Index k = 0; k < count; ++k) to[k * to_stride] = from[k * from_stride];
}

template <class Element>
void copy_tiles(void* to, const void* from, const Box& box) {
  constexpr Index side = 256 / sizeof(Element);
  const Box::Edge& along = box.along;
  const Box::Edge& across = box.across;
  const Index tile_width = box.turns ? side : 16 * side;
  const Index tiles_along = (along.length + tile_width - 1) / tile_width;
  const Index tiles_across = (across.length + side - 1) / side;
  const Index cost = std::min(tile_width, along.length) * std::min(side, across.length) / 4;
  parallel_for(tiles_along * tiles_across * box.layers.length, cost, [&](Index number) {
    const Index left = number % tiles_along * tile_width;
    const Index top = number / tiles_along % tiles_across * side;
    const Index layer = number / tiles_along / tiles_across;
    const Index width = std::min(tile_width, along.length - left);
    const Index height = std::min(side, across.length - top);
    const Element* source = static_cast<const Element*>(from) + left * along.from_stride +
                            top * across.from_stride + layer * box.layers.from_stride;
    Element* target = static_cast<Element*>(to) + left * along.to_stride + top * across.to_stride +
                      layer * box.layers.to_stride;
    if (!box.turns) {
      for (Index j = 0; j < height; ++j)
        copy_line(target + j * across.to_stride, along.to_stride, source + j * across.from_stride,
                  along.from_stride, width);
      return;
    }
    // Lines that lie a power of two apart would evict each other from the cache.
    std::array<Element, side * side> tile;
    for (Index j = 0; j < height; ++j)
      copy_line(&tile[j * side], 1, source + j * across.from_stride, along.from_stride, width);
    for (Index i = 0; i < width; ++i)
      copy_line(target + i * along.to_stride, across.to_stride, &tile[i], side, height);
  });
}

/// malloc keeps up to seven freed blocks of each small size, and counts them as in use. While that
/// cache fills it looks like a leak, and while it empties it hides one.
void fill_malloc_cache() {
  constexpr std::size_t smallest = 24, step = 16, largest = 1032;
  for (std::size_t bytes = smallest; bytes <= largest; bytes += step) {
    // More than seven, because malloc hands out some blocks of the next size.
    std::array<void* volatile, 16> blocks{};
    for (auto& block : blocks) block = std::malloc(bytes);
    for (void* block : blocks) std::free(block);
  }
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
      std::memcpy(static_cast<Word*>(to) + at, static_cast<const Word*>(from) + at,
                  count * sizeof(Word));
    });
  }

  void copy_box(void* to, const void* from, const Box& box) override {
    if (box.element_bytes == 4) return copy_tiles<Word>(to, from, box);
    if (box.element_bytes == 8) return copy_tiles<std::uint64_t>(to, from, box);
    copy_tiles<std::array<std::uint64_t, 2>>(to, from, box);
  }

  void fill(void* to, Index bytes, Pattern pattern) override {
    for_each_run(bytes, [&](Index at, Index count) {
      fill_run(static_cast<Word*>(to) + at, count, pattern);
    });
  }

  void scale(void* to, const void* from, Index bytes, const Factors& factors) override {
    for_each_scaled(from, bytes, factors, [&]<class Real>(Index i, Real product) {
      static_cast<Real*>(to)[i] = product;
    });
  }

  void negate(std::span<void* const> numbers, bool single) override {
    const auto negate_one = [](auto* number) { *number = -*number; };
    for (void* number : numbers)
      single ? negate_one(static_cast<float*>(number)) : negate_one(static_cast<double*>(number));
  }

  std::optional<std::size_t> first_failed(const std::vector<MemoryCheck>& checks) override {
    const auto failed = std::find_if_not(checks.begin(), checks.end(), holds);
    if (failed == checks.end()) return std::nullopt;
    return failed - checks.begin();
  }

  Index bytes_in_use() override {
    fill_malloc_cache();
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
