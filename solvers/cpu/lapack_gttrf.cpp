// LAPACK's tridiagonal LU with partial pivoting, for a matrix that is factored once and used often.
#include "solvers/cpu/lapack.hpp"

namespace solverbench {
namespace {

template <class T>
class LapackGttrf final : public ThreadedSolver {
 public:
  using ThreadedSolver::ThreadedSolver;

  void factor() override {
    parallel_for(in.batch, in.n, [&](Index s) {
      const lapack_int info =
          LAPACK_ROUTINE(T, gttrf)(n_, diagonal(s, -1) + 1, diagonal(s, 0), diagonal(s, 1),
                                   fill_ + s * in.n, pivots_ + s * in.n);
      if (checked_info(info) > 0) report_zero_pivot(info - 1);
    });
  }

  void solve() override {
    if (is_singular()) return;
    for_each_tile(1, [&](Tile tile) {
      const Index s = tile.system;
      checked_info(LAPACK_ROUTINE(T, gttrs)(
          LAPACK_COL_MAJOR, 'N', n_, to_int(tile.count), diagonal(s, -1) + 1, diagonal(s, 0),
          diagonal(s, 1), fill_ + s * in.n, pivots_ + s * in.n, arrays_.b() + tile.offset,
          to_int(in.layout.column_stride)));
    });
  }

 private:
  T* diagonal(Index system, Index offset) const {
    return arrays_.diagonal(offset) + system * in.layout.column_stride;
  }

  Arrays<T> arrays_{in};
  int n_ = to_int(in.n);
  T* fill_ = allocate<T>(in.n * in.batch);
  lapack_int* pivots_ = allocate<lapack_int>(in.n * in.batch);
};

}  // namespace

Catalog cpu_lapack_gttrf() {
  return {{.name = "lapack_gttrf",
           .routine = "<t>gttrf, <t>gttrs",
           .example = "examples/calls/lapack.cpp",
           .library = Library::lapack,
           .family = Family::gtsv,
           .device = Processor::cpu,
           .takes = {.layout = Layout::strided, .many_rhs = true},
           .pivots = true,
           .reports_zero_column = true,
           .phases = {Phase::factor, Phase::solve},
           .overwrites = {Input::dl, Input::d, Input::du, Input::b},
           .make = factory<LapackGttrf>()}};
}

}  // namespace solverbench
