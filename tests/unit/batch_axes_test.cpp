#include "python/batch_axes.hpp"

#include <gtest/gtest.h>

namespace solverbench::python {
namespace {

using Axes = std::array<BatchAxis, 2>;

TEST(BatchAxes, JoinWhereBothStridesGoOnEvenly) {
  EXPECT_EQ(as_two_axes({}), Axes{});
  EXPECT_EQ(as_two_axes({{4, 30, 30}, {1, 7, 0}, {3, 10, 10}}), (Axes{{{12, 10, 10}, {}}}));
  EXPECT_EQ(as_two_axes({{2, 600, 0}, {4, 30, 0}, {3, 10, 0}}), (Axes{{{12, 10, 0}, {2, 600, 0}}}));
}

TEST(BatchAxes, StayApartWhereOnlyOneOfThemSharesItsMatrix) {
  EXPECT_EQ(as_two_axes({{4, 30, 10}, {3, 10, 0}}), (Axes{{{3, 10, 0}, {4, 30, 10}}}));
}

TEST(BatchAxes, AreRefusedIfThreeAreLeft) {
  EXPECT_EQ(as_two_axes({{2, 1, 0}, {2, -3, 0}, {2, 9, 0}}), std::nullopt);
}

}  // namespace
}  // namespace solverbench::python
