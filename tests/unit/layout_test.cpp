#include "core/layout.hpp"

#include <gtest/gtest.h>

#include <set>

#include "core/band.hpp"

namespace solverbench {
namespace {

TEST(ArrayLayout, GivesEachElementAPlaceOfItsOwnAndFindsItAgain) {
  for (const Layout kind : every<Layout>()) {
    for (const Index gap : {0, 3}) {
      const ArrayLayout layout(kind, 5, 12, gap);
      std::set<Index> offsets;
      for (Index k = 0; k < 60; ++k) {
        const Index offset = layout.offset(k / 5, k % 5);
        EXPECT_EQ(layout.place_at(offset), (Place{k / 5, k % 5}));
        offsets.insert(offset);
      }
      EXPECT_EQ(offsets.size(), 60);
      EXPECT_EQ(*offsets.rbegin() + 1 + gap, layout.size_of_first(12));
    }
  }
}

TEST(Band, WrapsItsEndsOnlyIfItIsPeriodic) {
  EXPECT_EQ((Band{2, 1}).column(7, 1, -2), std::nullopt);
  EXPECT_EQ((Band{2, 1, true}).column(7, 1, -2), 6);
  EXPECT_EQ((Band{2, 1, true}).column(7, 6, 1), 0);
  EXPECT_TRUE((Band{2, 1}).holds({1, 1}));
  EXPECT_FALSE((Band{2, 1}).holds({1, 1, true}));
}

}  // namespace
}  // namespace solverbench
