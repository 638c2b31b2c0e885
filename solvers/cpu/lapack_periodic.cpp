// A periodic band by the Sherman-Morrison formula over LAPACK, as people write it.
//
// With the corners P at the top right and Q at the bottom left, and Γ the negated first K diagonal
// entries, A = T + U·Vᵀ for U = (Γ; 0; Q) and Vᵀ = (I, 0, Γ⁻¹·P). T is a plain band, and dominant
// if A is. From T·y = b and T·Z = U, x = y − Z·(I + Vᵀ·Z)⁻¹·Vᵀ·y.
#include <vector>

#include "solvers/cpu/lapack.hpp"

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
      if (solve_plain_band(tile, columns.data())) correct(tile, columns.data());
    });
  }

 private:
  static constexpr Index most_k = 2;

  T* b(Tile tile, Index column) const {
    return arrays_.b() + tile.offset + column * in.layout.column_stride;
  }
  const T* diagonal(Tile tile, Index offset) const {
    return arrays_.diagonal(offset) + tile.system * in.layout.column_stride;
  }
  T gamma(Tile tile, Index i) const { return -diagonal(tile, 0)[i]; }
  /// Γ⁻¹·P and Q. Both are triangles of K rows.
  T top(Tile tile, Index i, Index j) const {
    return j < i ? T{} : diagonal(tile, j - i - k_)[i] / gamma(tile, i);
  }
  T bottom(Tile tile, Index i, Index j) const {
    return j > i ? T{} : diagonal(tile, k_ + j - i)[last_ + i];
  }

  /// Makes T and U, and solves for all the columns. Returns false for a zero pivot.
  bool solve_plain_band(Tile tile, T* columns) {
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
    for (Index i = 0; i < k_; ++i) {
      entry(i, i) -= columns[i * in.n + i] = gamma(tile, i);
      for (Index j = 0; j < k_; ++j) {
        columns[j * in.n + last_ + i] = bottom(tile, i, j);
        for (Index m = 0; m < k_; ++m)
          entry(last_ + i, last_ + j) -= bottom(tile, i, m) * top(tile, m, j);
      }
    }
    const int n = to_int(in.n);
    const int count = to_int(k_ + tile.count);
    thread_local std::vector<lapack_int> pivots;
    pivots.resize(in.n);
    return has_no_zero_pivot(
        k_ == 1 ? LAPACK_ROUTINE(T, gtsv)(LAPACK_COL_MAJOR, n, count, &band[1], &band[n],
                                          &band[2 * in.n], columns, n)
                : LAPACK_ROUTINE(T, gbsv)(LAPACK_COL_MAJOR, n, to_int(k_), to_int(k_), count,
                                          band.data(), to_int(height), pivots.data(), columns, n));
  }

  void correct(Tile tile, const T* columns) {
    // I + Vᵀ·Z, and then Vᵀ·y.
    std::array<T, most_k*(most_k + tile_width)> small{};
    for (Index c = 0; c < k_ + tile.count; ++c) {
      for (Index i = 0; i < k_; ++i) {
        T& sum = small[c * k_ + i] = columns[c * in.n + i] + (c == i ? T{1} : T{});
        for (Index j = 0; j < k_; ++j) sum += top(tile, i, j) * columns[c * in.n + last_ + j];
      }
    }
    const int k = to_int(k_);
    T* const weights = &small[k_ * k_];
    if (k == 1) {
      for (Index c = 0; c < tile.count; ++c) weights[c] /= small[0];
    } else if (std::array<lapack_int, most_k> pivots{}; !has_no_zero_pivot(
                   LAPACK_ROUTINE(T, gesv)(LAPACK_COL_MAJOR, k, to_int(tile.count), small.data(), k,
                                           pivots.data(), weights, k))) {
      return;
    }
    for (Index c = 0; c < tile.count; ++c) {
      T* x = b(tile, c);
      std::copy_n(columns + (k_ + c) * in.n, in.n, x);
      for (Index j = 0; j < k_; ++j) {
        const T weight = -weights[c * k_ + j];
        for (Index row = 0; row < in.n; ++row) add_product(x[row], weight, columns[j * in.n + row]);
      }
    }
  }

  bool has_no_zero_pivot(lapack_int info) {
    if (checked_info(info) > 0) report_zero_pivot(info - 1);
    return info == 0;
  }

  Arrays<T> arrays_{in};
  Index k_ = in.band.lower;
  Index last_ = in.n - k_;  ///< The first of the last K rows.
};

Description describe_sherman_morrison(Family family) {
  const Index k = band_of(family).lower;
  return {.name = "lapack_sherman_morrison",
          .routine = k == 1 ? "Sherman-Morrison over <t>gtsv" : "Sherman-Morrison over <t>gbsv",
          .library = Library::lapack,
          .family = family,
          .device = Processor::cpu,
          .takes = {.layout = Layout::strided, .many_rhs = true, .corners = Corners::always},
          .needs = {.dominant = true},
          .limits = {.min_n = 2 * k + 1, .max_n = Limits::int_max / (3 * k + 1)},
          .overwrites = {Input::b},
          .make = factory<ShermanMorrison>()};
}

}  // namespace

Catalog cpu_lapack_periodic() {
  return {describe_sherman_morrison(Family::gtsv), describe_sherman_morrison(Family::gpsv)};
}

}  // namespace solverbench
