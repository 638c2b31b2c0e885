// The guards stand on filling memory with a pattern, and on seeing any change to it.
#include <gtest/gtest.h>

#include <cstring>

#include "bench/measure/device.hpp"
#include "core/parallel.hpp"

namespace solverbench {
namespace {

constexpr Pattern uneven_pattern = 0x0123456789abcdef;

TEST(HostDevice, FillsExactlyItsRangeSoThatAlignedValuesHoldThePattern) {
  const auto host = make_host_device();
  for (const Index skip : {0, 1}) {
    for (const Index words : std::initializer_list<Index>{0, 1, 2, 3, 7, 64, piece_rows + 5}) {
      std::vector<Pattern> aligned(words / 2 + 2, uneven_pattern);
      std::vector<std::uint32_t> wanted(2 * aligned.size());
      std::memcpy(wanted.data(), aligned.data(), 4 * wanted.size());
      std::fill_n(wanted.begin(), skip, 0);
      std::fill(wanted.begin() + skip + words, wanted.end(), 0);
      std::vector<std::uint32_t> found(wanted.size());
      host->fill(found.data() + skip, 4 * words, uneven_pattern);
      EXPECT_EQ(found, wanted) << words << " words after " << skip;
    }
  }
}

TEST(HostDevice, SeesAChangeToAnyWordOfAPattern) {
  const auto host = make_host_device();
  for (const Index skip : {0, 1}) {
    for (Index words = 1; words < 12; ++words) {
      std::vector<std::uint32_t> memory(skip + words);
      const MemoryCheck check{&memory[skip], 4 * words, nullptr, {}, uneven_pattern};
      host->fill(&memory[skip], check.bytes, ~uneven_pattern);
      EXPECT_EQ(host->first_failed({check}), 0);
      host->fill(&memory[skip], check.bytes, uneven_pattern);
      for (Index k = skip; k < skip + words; ++k) {
        EXPECT_EQ(host->first_failed({check}), std::nullopt);
        memory[k] ^= 1;
        EXPECT_EQ(host->first_failed({check}), 0) << "word " << k << " of " << words;
        memory[k] ^= 1;
      }
    }
  }
}

}  // namespace
}  // namespace solverbench
