// A conservation law between walls, or on a ring, gives a matrix whose rows or whose columns all
// add up to zero. Such a matrix is singular, but with convection none of its pivots need be small.
#pragma once

#include "kernels/systems/arguments.hpp"
#include "kernels/systems/pivots.hpp"

namespace solverbench::kernels {

/// Whether some rows add up to zero, and whether the columns with the same numbers do.
struct ZeroSums {
  bool rows, columns;

  PORTABLE bool any() const { return rows || columns; }
  /// The null vector is then not constant. It may be tiny at the last pivots, and huge elsewhere.
  PORTABLE bool only_columns() const { return columns && !rows; }
  PORTABLE bool only_rows() const { return rows && !columns; }
  PORTABLE ZeroSums operator&(ZeroSums other) const {
    return {rows && other.rows, columns && other.columns};
  }
};

/// A sum, and that of the sizes of its terms.
template <class T>
struct Sum {
  T value{};
  RealOf<T> size = 0;

  PORTABLE void add(T term) {
    value = value + term;
    size += magnitude(term);
  }
  PORTABLE bool is_zero(RealOf<T> tolerance) const { return magnitude(value) <= tolerance * size; }
};

struct BandShape {
  Index n;
  int lower, upper;
  bool is_periodic;
};

inline constexpr int any_reach = 0;

/// A matrix whose entries come from `entry(row, offset from the main diagonal)`. If the band is
/// known to reach no farther than a constant, the loads of a row do not wait for each other, but
/// take more registers.
template <int Reach, class Entry>
class BandView {
 public:
  using T = std::invoke_result_t<Entry, Index, int>;

  PORTABLE BandView(const BandShape& shape, Entry entry) : shape_(shape), entry_(entry) {}

  PORTABLE Index n() const { return shape_.n; }
  PORTABLE RealOf<T> size_of_row(Index i) const { return sums_at(i).row.size; }

  PORTABLE ZeroSums zero_sums_at(Index i) const {
    const auto [row, column] = sums_at(i);
    const auto tolerance = RealOf<T>(shape_.lower + shape_.upper) * unit_roundoff<RealOf<T>>;
    return {row.is_zero(tolerance), column.is_zero(tolerance)};
  }

  /// Nearly all other matrices fail this test, since they have a boundary condition at one end.
  PORTABLE ZeroSums zero_sums_at_ends() const {
    const ZeroSums first = zero_sums_at(0);
    return first.any() ? first & zero_sums_at(shape_.n - 1) : first;
  }

  PORTABLE bool has_zero_sums_throughout(ZeroSums so_far) const {
    NOT_UNROLLED
    for (Index i = 1; i + 1 < shape_.n && so_far.any(); ++i) so_far = so_far & zero_sums_at(i);
    return so_far.any();
  }

 private:
  struct Sums {
    Sum<T> row, column;
  };

  PORTABLE Sums sums_at(Index i) const {
    Sums sums;
    const T diagonal = entry_(i, 0);
    sums.row.add(diagonal);
    sums.column.add(diagonal);
    const auto add_neighbours = [&](int distance) {
      add_neighbour(sums, i, -distance);
      add_neighbour(sums, i, distance);
    };
    if constexpr (Reach == any_reach) {
      NOT_UNROLLED
      for (int k = 1; k <= shape_.lower || k <= shape_.upper; ++k) add_neighbours(k);
    } else {
      for (int k = 1; k <= Reach; ++k) add_neighbours(k);
    }
    return sums;
  }

  PORTABLE void add_neighbour(Sums& sums, Index i, int offset) const {
    Index other = i + offset;
    if (shape_.is_periodic) other += other < 0 ? shape_.n : other < shape_.n ? 0 : -shape_.n;
    const bool exists = other >= 0 && other < shape_.n;
    if (exists && has_diagonal(offset)) sums.row.add(entry_(i, offset));
    if (exists && has_diagonal(-offset)) sums.column.add(entry_(other, -offset));
  }

  PORTABLE bool has_diagonal(int offset) const {
    return offset < 0 ? -offset <= shape_.lower : offset <= shape_.upper;
  }

  BandShape shape_;
  Entry entry_;
};

template <int Reach, class Entry>
PORTABLE BandView<Reach, Entry> band_view(const BandShape& shape, Entry entry) {
  return {shape, entry};
}

template <class T, int Reach = any_reach, class Systems>
PORTABLE auto matrix_of(const Systems& in, Index system) {
  return band_view<Reach>(
      {in.n, in.lower, in.upper, (in.options & SOLVERBENCH_WITH_CORNERS) != 0},
      [&in, system, start = start_of(system, in.inner, in.matrix)](Index row, int offset) {
        return entry_of<T>(in, system, in.lower + offset, start + row * in.matrix.row);
      });
}

}  // namespace solverbench::kernels
