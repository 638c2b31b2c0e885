// LAPACK's tridiagonal solver, with partial pivoting.
#include "solvers/cpu/lapack.hpp"

namespace solverbench {
namespace {

template <class T>
class LapackGtsv final : public ThreadedSolver {
 public:
  using ThreadedSolver::ThreadedSolver;

  void solve() override {
    for_each_tile(1, [&](Tile tile) {
      std::array<T*, 3> diagonals{arrays_.diagonal(-1), arrays_.diagonal(0), arrays_.diagonal(1)};
      for (T*& diagonal : diagonals) diagonal += tile.system * in.layout.column_stride;
      // The routine overwrites the matrix, so tiles that share one need copies.
      thread_local std::array<std::vector<T>, 3> copies;
      for (std::size_t k = 0; k < copies.size() && in.rhs > tile_width; ++k) {
        copies[k].assign(diagonals[k], diagonals[k] + in.n);
        diagonals[k] = copies[k].data();
      }
      const lapack_int info = LAPACK_ROUTINE(T, gtsv)(
          LAPACK_COL_MAJOR, to_int(in.n), to_int(tile.count), diagonals[0] + 1, diagonals[1],
          diagonals[2], arrays_.b() + tile.offset, to_int(in.layout.column_stride));
      if (checked_info(info) > 0) report_zero_pivot(info - 1);
    });
  }

 private:
  Arrays<T> arrays_{in};
};

}  // namespace

Catalog cpu_lapack_gtsv() {
  return {{.name = "lapack_gtsv",
           .routine = "<t>gtsv",
           .example = "examples/calls/lapack.cpp",
           .library = Library::lapack,
           .family = Family::gtsv,
           .device = Processor::cpu,
           .takes = {.layout = Layout::strided, .many_rhs = true},
           .pivots = true,
           .reports_zero_column = true,
           .overwrites = {Input::dl, Input::d, Input::du, Input::b},
           .make = factory<LapackGtsv>()}};
}

}  // namespace solverbench
