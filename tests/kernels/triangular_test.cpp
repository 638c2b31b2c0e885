// What the library promises beyond the cases that the validate suite can state.
#include <bit>

#include "tests/kernels/device.hpp"

namespace solverbench::kernels {
namespace {

using TriangularKernels = KernelTest;
using Vector = std::vector<double>;

struct Csr {
  std::vector<int32_t> row_start, column;
  Vector values;
};

struct Answer {
  Vector x;
  solverbench_triangle_facts facts;
};

/// Updates and solves in place, through a graph.
Answer solved(const Csr& matrix, const Vector& b, solverbench_triangle triangle = {},
              int columns = 1) {
  const DeviceArray row_start(matrix.row_start);
  const DeviceArray column(matrix.column);
  const DeviceArray values(matrix.values);
  const DeviceArray x(b);
  triangle.n = std::ssize(matrix.row_start) - 1;
  triangle.entries = std::ssize(matrix.column);
  triangle.row_start = row_start.data();
  triangle.column = column.data();
  Triangular<double> solver(triangle);
  const size_t bytes = solver.workspace_bytes(columns);
  const auto workspace = device_bytes(bytes);
  run_captured([&](void* stream) {
    solver.update(values.data(), stream);
    solver.solve(x.data(), x.data(), workspace.get(), bytes, stream, columns,
                 std::ssize(b) / columns);
  });
  return {x.values(), solver.facts()};
}

TEST_F(TriangularKernels, TakeOneTriangleOfUnsortedColumnsAndSaySo) {
  const Csr general{{0, 3, 4, 7, 9}, {3, 0, 2, 1, 3, 2, 0, 3, 1}, {3, 1, 2, 4, 7, 6, 5, 9, 8}};
  const Answer lower = solved(general, {1, 8, 23, 52});
  EXPECT_LT(largest_difference(lower.x, {1, 2, 3, 4}), 1e-14);
  EXPECT_EQ(lower.facts.ignored_entries, 3);
  EXPECT_EQ(lower.facts.levels, 2);
  EXPECT_EQ(lower.facts.missing_diagonal, -1);
  EXPECT_EQ(lower.facts.zero_diagonal, -1);
  const Answer upper = solved(general, {19, 8, 46, 36}, {.upper = 1});
  EXPECT_LT(largest_difference(upper.x, {1, 2, 3, 4}), 1e-14);
  EXPECT_EQ(upper.facts.ignored_entries, 2);
}

TEST_F(TriangularKernels, ReportAMissingOrZeroDiagonalWithItsRow) {
  const Csr matrix{{0, 1, 2, 3}, {0, 1, 0}, {1, 0, 5}};
  const solverbench_triangle_facts facts = solved(matrix, {1, 1, 1}).facts;
  EXPECT_EQ(facts.zero_diagonal, 1);
  EXPECT_EQ(facts.missing_diagonal, 2);
  EXPECT_EQ(solved(matrix, {1, 1, 1}, {.unit_diagonal = 1}).x, (Vector{1, 1, -4}));
}

TEST_F(TriangularKernels, EndOnAnyNanAndKeepItToItsOwnRows) {
  for (const int width : {4, 4500}) {
    constexpr int n = 9000;
    Csr chains{{0}, {}, {}};
    for (int row = 0; row < n; ++row) {
      if (row >= width) chains.column.push_back(row - width);
      chains.row_start.push_back(static_cast<int32_t>(chains.column.size()));
    }
    chains.values.assign(chains.column.size(), -1);
    Vector b(n, 1);
    b[0] = std::bit_cast<double>(~0ULL);
    const Vector x = solved(chains, b, {.unit_diagonal = 1}).x;
    EXPECT_TRUE(std::isnan(x[n - width]));
    EXPECT_EQ(x[n - 1], n / width);
  }
}

TEST_F(TriangularKernels, SolveColumnsApartAndInGroupsThroughChunksOfEveryKind) {
  // Close rows, distant ones, and a few of several warps each, with small whole numbers throughout.
  constexpr int n = 9000, stride = n + 3;
  // Enough to crowd the GPU, so that they go in groups, of which the last is half full.
  constexpr int columns = ON_GPU ? 402 : 10;
  Csr matrix{{0}, {}, {}};
  Vector x(size_t{stride} * columns, 7), b = x;
  for (int row = 0; row < n; ++row) {
    for (int k = 0; k < (row % 1000 == 999 ? row / 20 : 0); ++k) matrix.column.push_back(20 * k);
    if (row % 50 > 0) matrix.column.push_back(row < 5000 ? row - 1 : row - 2000);
    matrix.row_start.push_back(static_cast<int32_t>(matrix.column.size()));
    for (int first = 0; first < stride * columns; first += stride) {
      b[first + row] = x[first + row] = (first + row) % 11;
      for (int k = matrix.row_start[row]; k < matrix.row_start[row + 1]; ++k)
        b[first + row] += x[first + matrix.column[k]];
    }
  }
  matrix.values.assign(matrix.column.size(), 1);
  for (const int used : {columns, 2}) {
    b.resize(size_t{stride} * used);
    x.resize(b.size());
    EXPECT_EQ(solved(matrix, b, {.unit_diagonal = 1}, used).x, x) << used;
  }
}

TEST_F(TriangularKernels, SolveTwoWideLevels) {
  constexpr int half = 33'001;
  Csr matrix{std::vector<int32_t>(half + 1), {}, Vector(half, -1)};
  Vector x(size_t{2} * half), b(x.size());
  for (int row = 0; row < half; ++row) {
    matrix.column.push_back(row * 7 % half);
    matrix.row_start.push_back(row + 1);
    x[row] = b[row] = row;
    x[half + row] = row * 7 % half;
  }
  EXPECT_EQ(solved(matrix, b, {.unit_diagonal = 1}).x, x);
}

TEST_F(TriangularKernels, SumDuplicateEntriesOnAndOffTheDiagonal) {
  // The rows are (2, 0) and (3, 4).
  EXPECT_EQ(solved({{0, 2, 7}, {0, 0, 1, 0, 1, 0, 1}, {1, 1, 1, 1, 2, 2, 1}}, {2, 11}).x,
            (Vector{1, 2}));
}

TEST_F(TriangularKernels, RefuseABrokenPattern) {
  EXPECT_THROW(solved({{0, 1, 2}, {0, 7}, {1, 1}}, {1, 1}), Error);
  EXPECT_THROW(solved({{0, 3, 2}, {0, 1}, {1, 1}}, {1, 1}), Error);
}

}  // namespace
}  // namespace solverbench::kernels
