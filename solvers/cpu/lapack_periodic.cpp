// A periodic band by the Sherman-Morrison formula over LAPACK.
#include <vector>

#include "solvers/cpu/lapack.hpp"
#include "solvers/sherman_morrison.hpp"

namespace solverbench {
namespace {

template <class T>
class ShermanMorrison final : public ThreadedSolver {
 public:
  using ThreadedSolver::ThreadedSolver;

  void solve() override {
    for_each_tile(2 * k_, [&](Tile tile) {
      // Z and then y, so that one factorisation serves both.
      thread_local std::vector<T> columns;
      columns.resize((k_ + tile.count) * in.n);
      std::fill_n(columns.begin(), k_ * in.n, T{});
      for (Index c = 0; c < tile.count; ++c)
        std::copy_n(b(tile, c), in.n, &columns[(k_ + c) * in.n]);
      const CornerUpdate<T> update(
          to_int(k_), in.n, [&](Index offset, Index row) { return diagonal(tile, offset)[row]; });
      if (solve_plain_band(tile, update, columns.data())) correct(tile, update, columns.data());
    });
  }

 private:
  T* b(Tile tile, Index column) const {
    return arrays_.b() + tile.offset + column * in.layout.column_stride;
  }
  const T* diagonal(Tile tile, Index offset) const {
    return arrays_.diagonal(offset) + tile.system * in.layout.column_stride;
  }

  /// Solves for U and for b. Returns false for a zero pivot.
  bool solve_plain_band(Tile tile, const CornerUpdate<T>& update, T* columns) {
    // gtsv takes one diagonal after another, and gbsv takes columns with room for fill-in.
    const Index height = k_ == 1 ? 3 : 3 * k_ + 1;
    thread_local std::vector<T> band;
    band.resize(height * in.n);
    const auto entry = [&, first = band.data()](Index row, Index column) -> T& {
      return first[k_ == 1 ? (column - row + 1) * in.n + row
                           : column * height + 2 * k_ + row - column];
    };
    for (Index offset = -k_; offset <= k_; ++offset) {
      const T* given = diagonal(tile, offset);
      for (Index row = std::max<Index>(0, -offset); row < std::min(in.n, in.n - offset); ++row)
        entry(row, row + offset) = given[row];
    }
    update.split([&](Index offset, Index row) -> T& { return entry(row, row + offset); },
                 [&](Index j, Index row) -> T& { return columns[j * in.n + row]; });
    const int n = to_int(in.n);
    const int count = to_int(k_ + tile.count);
    thread_local std::vector<lapack_int> pivots;
    pivots.resize(in.n);
    const lapack_int info = checked_info(
        k_ == 1 ? LAPACK_ROUTINE(T, gtsv)(LAPACK_COL_MAJOR, n, count, &band[1], &band[n],
                                          &band[2 * in.n], columns, n)
                : LAPACK_ROUTINE(T, gbsv)(LAPACK_COL_MAJOR, n, to_int(k_), to_int(k_), count,
                                          band.data(), to_int(height), pivots.data(), columns, n));
    if (info > 0) report_zero_pivot(info - 1);
    return info == 0;
  }

  void correct(Tile tile, const CornerUpdate<T>& update, const T* columns) const {
    for (Index c = 0; c < tile.count; ++c) {
      T* x = b(tile, c);
      std::copy_n(columns + (k_ + c) * in.n, in.n, x);
      const auto weights = update.weights(
          [&](Index j, Index row) { return j < k_ ? columns[j * in.n + row] : x[row]; });
      for (Index j = 0; j < k_; ++j) {
        const T weight = -weights.of_column[j];
        for (Index row = 0; row < in.n; ++row) add_product(x[row], weight, columns[j * in.n + row]);
      }
    }
  }

  Arrays<T> arrays_{in};
  Index k_ = in.band.lower;
};

Description describe_sherman_morrison(Family family) {
  const Index k = band_of(family).lower;
  return {.name = "lapack_sherman_morrison",
          .routine = k == 1 ? "Sherman-Morrison over <t>gtsv" : "Sherman-Morrison over <t>gbsv",
          .example = "solvers/cpu/lapack_periodic.cpp",
          .library = Library::lapack,
          .family = family,
          .device = Processor::cpu,
          .takes = {.layout = Layout::strided, .many_rhs = true, .corners = Corners::always},
          .needs = {.dominant = true, .by_rows = true},
          .limits = {.min_n = 2 * k + 1, .max_n = Limits::int_max / (3 * k + 1)},
          .overwrites = {Input::b},
          .make = factory<ShermanMorrison>()};
}

}  // namespace

Catalog cpu_lapack_periodic() {
  return {describe_sherman_morrison(Family::gtsv), describe_sherman_morrison(Family::gpsv)};
}

}  // namespace solverbench
