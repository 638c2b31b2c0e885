// What a solver is handed on a grid, and what it is charged for.
#include <gtest/gtest.h>

#include "bench/measure/run_case.hpp"
#include "generators/make_problem.hpp"
#include "tests/unit/fake_gpu.hpp"

namespace solverbench {
namespace {

TEST(GridLayout, HasEachLineWhereTheUsersArrayHasIt) {
  for (const Extents cells : {Extents{4, 3, 5}, {1, 3, 5}, {4, 1, 5}, {4, 3, 1}, {1, 1, 5}}) {
    for (const Index halo : {0, 2}) {
      const auto [nx, ny, nz] = cells;
      const Index width = nx + 2 * halo;
      const Index plane = width * (ny + 2 * halo);
      for (const Grid& grid : Grid{cells, halo}.sweeps()) {
        const ArrayLayout lines(grid);
        EXPECT_EQ(lines.size_of_first(lines.columns), plane * (nz + 2 * halo));
        for (Index cell = 0; cell < nx * ny * nz; ++cell) {
          const Index x = cell % nx;
          const Index y = cell / nx % ny;
          const Index z = cell / nx / ny;
          const Index offset = grid.axis == Axis::x   ? lines.offset(y + ny * z, x)
                               : grid.axis == Axis::y ? lines.offset(x + nx * z, y)
                                                      : lines.offset(x + nx * y, z);
          EXPECT_EQ(lines.origin + offset, x + halo + width * (y + halo) + plane * (z + halo));
        }
      }
    }
  }
}

TEST(GridLayout, HasTheFieldsOfACellSideBySideWithinAHaloForEachAxis) {
  for (const Coefficients coefficients : every<Coefficients>()) {
    for (const Halo halo : {Halo(0), Halo(1, 0, 0), Halo(0, 2, 1)}) {
      const auto [hx, hy, hz] = halo.cells;
      for (const Grid& grid : Grid{{4, 3, 5}, halo, coefficients, Axis::x, 2}.sweeps()) {
        const ArrayLayout lines(grid);
        const Index width = 4 + 2 * hx, depth = 3 + 2 * hy;
        EXPECT_EQ(lines.size_of_first(lines.columns), 2 * width * depth * (5 + 2 * hz));
        for (Index value = 0; value < 120; ++value) {
          const Index field = value % 2, x = value / 2 % 4, y = value / 8 % 3, z = value / 24;
          const Index offset = grid.axis == Axis::x   ? lines.offset(field + 2 * (y + 3 * z), x)
                               : grid.axis == Axis::y ? lines.offset(field + 2 * (x + 4 * z), y)
                                                      : lines.offset(field + 2 * (x + 4 * y), z);
          EXPECT_EQ(lines.origin + offset,
                    field + 2 * (x + hx + width * (y + hy + depth * (z + hz))));
        }
      }
    }
  }
}

/// Solves diagonal systems in place, in no time.
class GridDivider final : public Solver {
 public:
  using Solver::Solver;

  void solve() override {
    const Arrays<double> arrays(in);
    for (Index column = 0; column < in.batch * in.rhs; ++column) {
      for (Index row = 0; row < in.n; ++row) {
        arrays.b()[in.layout.offset(column, row)] /=
            arrays.diagonal(0)[in.diagonal_layout.offset(column / in.rhs, row)];
      }
    }
  }
};

/// The copies in its factor phase and in its solve.
std::pair<Nanoseconds, Nanoseconds> copies_on(const Grid& grid, const Interface& takes,
                                              const std::set<Phase>& phases = {Phase::solve}) {
  const Description solver{
      .takes = takes, .phases = phases, .overwrites = {Input::b}, .make = [](const Operands& in) {
        return std::make_unique<GridDivider>(in);
      }};
  FakeGpu gpu;
  const ProblemKey key{.matrix = "diagonal", .shape = shape_of(grid), .options = along(grid)};
  const Result result = Workbench(make_problem(key)).run(solver, gpu, {});
  EXPECT_EQ(result.verdict.status, Status::pass);
  return {result.time_of({Phase::factor}), result.time_of({Phase::solve})};
}

TEST(Grid, ChargesASolverForEachCopyThatItNeeds) {
  using Copies = std::pair<Nanoseconds, Nanoseconds>;
  const Interface strided{.layout = Layout::strided, .many_rhs = true};
  const Grid along_x{{4, 3, 5}};
  const Grid along_y{{4, 3, 5}, 1, Coefficients::shared, Axis::y};
  const Grid varying{{4, 3, 5}, 1, Coefficients::varying, Axis::y};
  EXPECT_EQ(copies_on(along_x, strided), Copies(0, 0));
  EXPECT_EQ(copies_on(along_x, {.layout = Layout::interleaved}), Copies(0, 2));
  EXPECT_EQ(copies_on(along_y, strided), Copies(0, 2));
  EXPECT_EQ(copies_on(along_y, strided, three_phases), Copies(0, 2));
  EXPECT_EQ(copies_on(varying, strided), Copies(0, 5));
  EXPECT_EQ(copies_on(varying, strided, three_phases), Copies(3, 2));
  EXPECT_EQ(copies_on(varying, {.layout = Layout::middle}), Copies(0, 5));
  EXPECT_EQ(copies_on(varying, {.layout = Layout::middle, .any_strides = true}), Copies(0, 0));
}

TEST(Grid, GivesASharedMatrixOnceAndContiguousInEveryLayout) {
  for (const Grid& grid : Grid{{4, 3, 5}, 1}.sweeps()) {
    const Description solver{
        .takes = {.layout = layout_along(grid.axis), .many_rhs = true, .any_strides = true}};
    const ArrayLayout diagonals =
        arrangement_for(solver, {.shape = shape_of(grid), .options = along(grid)}).diagonals;
    EXPECT_EQ(diagonals.size_of_first(diagonals.columns), grid.length());
  }
}

TEST(Arrangement, MakesAMiddleGroupOfEachMatrixsRightHandSides) {
  const Description solver{.takes = {.layout = Layout::middle, .many_rhs = true}};
  const Arrangement arrangement = arrangement_for(solver, {.shape = {7, 6, 2}});
  EXPECT_EQ(arrangement.x.group, 2);
  EXPECT_EQ(arrangement.diagonals.offset(5, 0), 5 * arrangement.diagonals.column_stride);
}

}  // namespace
}  // namespace solverbench
