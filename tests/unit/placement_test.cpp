#include "bench/measure/placement.hpp"

#include <gtest/gtest.h>

#include "core/errors.hpp"

namespace solverbench {
namespace {

using Indices = std::vector<CsrIndex>;

// a . .
// b c .
// d . e
const Csr lower{{0, 1, 3, 5}, {0, 0, 1, 0, 2}};

Placement placed(Format format, Block block = {}, Options options = {}) {
  return place_entries(lower, {.options = options, .batch = 1, .matrix = {format, block}});
}

TEST(Placement, CountsCoordinatesFromTheBase) {
  const Placement coo = placed(Format::coo, {}, {.base = 1});
  EXPECT_EQ(coo.indices.at(Input::row), (Indices{1, 2, 2, 3, 3}));
  EXPECT_EQ(coo.indices.at(Input::column), (Indices{1, 1, 2, 1, 3}));
}

TEST(Placement, StoresTheTransposeForAnOperation) {
  const Placement csr = placed(Format::csr, {}, {.operation = Operation::t});
  EXPECT_EQ(csr.indices.at(Input::row_start), (Indices{0, 3, 4, 5}));
  EXPECT_EQ(csr.place, (Indices{0, 1, 3, 2, 4}));
}

TEST(Placement, PadsSlices) {
  const Placement ell = placed(Format::sliced_ell, {2});
  EXPECT_EQ(ell.indices.at(Input::row_start), (Indices{0, 4, 8}));
  EXPECT_EQ(ell.indices.at(Input::column), (Indices{0, 0, -1, 1, 0, -1, 2, -1}));
}

TEST(Placement, PadsTheLastBlockWithTheIdentity) {
  const Placement by_rows = placed(Format::bsr, {2, false});
  EXPECT_EQ(by_rows.indices.at(Input::column), (Indices{0, 0, 1}));
  EXPECT_EQ(by_rows.place, (Indices{0, 2, 3, 4, 8}));
  EXPECT_EQ(by_rows.ones, Indices{11});
  EXPECT_EQ(placed(Format::bsr, {2, true}).place, (Indices{0, 1, 3, 4, 8}));
}

TEST(Placement, StoresEveryDiagonalBlockOfAUnitTriangle) {
  const Csr strict{{0, 0, 0, 1, 1}, {0}};
  const Operands shape{
      .options = {.diagonal = Diagonal::unit}, .batch = 1, .matrix = {Format::bsr, {2}}};
  EXPECT_EQ(place_entries(strict, shape).indices.at(Input::column), (Indices{0, 0, 1}));
}

TEST(Placement, RefusesAFormatThatIsMostlyPadding) {
  EXPECT_EQ(placed(Format::dense).place, (Indices{0, 1, 4, 2, 8}));
  const Csr empty{Indices(100'000), {}};
  EXPECT_THROW(place_entries(empty, {.batch = 1, .matrix = {Format::dense}}), CaseStopped);
}

}  // namespace
}  // namespace solverbench
