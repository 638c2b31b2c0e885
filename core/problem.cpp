#include "core/problem.hpp"

#include <atomic>
#include <cfloat>
#include <numeric>

#include "core/parallel.hpp"

namespace solverbench {
namespace {

/// A row such as (−a, a + c, −c) stays dominant when its diagonal is rounded down.
double dominant_share(ValueType type) { return 1 + 4 * unit_roundoff(type); }
constexpr double clearly_dominant_share = 0.99;

/// The extreme moduli over some rows, and whether one of them breaks the symmetry.
struct Extremes {
  /// The sum of a row's other entries over its diagonal entry; infinite for a zero one.
  double share = 0;
  double lower = 0, diagonal = 0, upper = 0;
  double least_diagonal = DBL_MAX;
  bool asymmetric = false;  ///< Beyond rounding errors.
  bool is_inexact = false;  ///< In its symmetry.

  void raise(const Extremes& other) {
    share = std::max(share, other.share);
    lower = std::max(lower, other.lower);
    diagonal = std::max(diagonal, other.diagonal);
    upper = std::max(upper, other.upper);
    least_diagonal = std::min(least_diagonal, other.least_diagonal);
    asymmetric = asymmetric || other.asymmetric;
    is_inexact = is_inexact || other.is_inexact;
  }
};

template <class T>
[[gnu::always_inline]] inline void raise_by_row(Extremes& found, const Problem& problem,
                                                Index matrix, Index row) {
  double diagonal = 0;
  double others = 0;
  double asymmetry = 0;
  for_each_entry<T>(problem, matrix, row, [&](Index column, T value) {
    const double size = std::abs(Double<T>(value));
    diagonal += column == row ? size : 0;
    others += column == row ? 0 : size;
    found.lower = std::max(found.lower, column < row ? size : 0);
    found.upper = std::max(found.upper, column > row ? size : 0);
    if (found.asymmetric) return;
    const T mirrored = conjugate(entry_at<T>(problem, matrix, column, row));
    if (mirrored == value) return;
    found.asymmetric = mirrored == T{};
    asymmetry += std::abs(Double<T>(mirrored) - Double<T>(value));
  });
  // A solver that reads one triangle then stays far inside every limit on the residual.
  const double rounding = 16 * unit_roundoff(problem.key.type) * (diagonal + others);
  found.asymmetric = found.asymmetric || !(asymmetry <= rounding);
  found.is_inexact = found.is_inexact || asymmetry > 0;
  found.diagonal = std::max(found.diagonal, diagonal);
  found.least_diagonal = std::min(found.least_diagonal, diagonal);
  found.share = diagonal == 0 ? std::numeric_limits<double>::infinity()
                              : std::max(found.share, std::min(others / diagonal, DBL_MAX));
}

bool has_share_within(double most, const Problem& problem, Index system) {
  Extremes found{.asymmetric = true};  // So that the symmetry is not tested.
  with_type(problem.key.type, [&]<class T>(T) {
    for (Index row = 0; row < problem.key.shape.n && found.share <= most; ++row)
      raise_by_row<T>(found, problem, system, row);
  });
  return found.share <= most;
}

}  // namespace

Transposed transpose(const Csr& pattern) {
  Transposed result{Csr{std::vector<CsrIndex>(pattern.rows() + 1), pattern.column}, pattern.column};
  std::vector<CsrIndex>& starts = result.pattern.row_start;
  for (const CsrIndex column : pattern.column) ++starts[column + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<CsrIndex> next = starts;
  for (CsrIndex row = 0; row < pattern.rows(); ++row) {
    for (Index k = pattern.row_start[row]; k < pattern.row_start[row + 1]; ++k) {
      result.place[k] = next[pattern.column[k]]++;
      result.pattern.column[result.place[k]] = row;
    }
  }
  return result;
}

Csr csr_pattern(const Problem& problem) {
  if (const auto* given = std::get_if<Csr>(&problem.pattern)) return *given;
  Csr csr;
  with_type(problem.key.type, [&]<class T>(T) {
    for (Index row = 0; row < problem.key.shape.n; ++row) {
      for_each_entry<T>(problem, 0, row, [&](Index column, T) {
        csr.column.push_back(static_cast<CsrIndex>(column));
      });
      csr.row_start.push_back(static_cast<CsrIndex>(csr.column.size()));
    }
  });
  return csr;
}

Csr sparse_pattern(const Problem& problem) {
  Csr whole = csr_pattern(problem);
  if (!has_any_width(problem.key.family) || std::holds_alternative<Csr>(problem.pattern))
    return whole;
  return entries_where(whole, [&](Index row, Index column) {
    for (Index matrix = 0; matrix < problem.matrices; ++matrix) {
      if (value_at(problem.a, problem.place_in_band(matrix, row, column - row)) != 0.0) return true;
    }
    return row == column;
  });
}

Traits find_traits(const Problem& problem) {
  const Index n = problem.key.shape.n;
  std::vector<Extremes> pieces(problem.matrices * pieces_per_column(n));
  with_type(problem.key.type, [&]<class T>(T) {
    for_each_piece(problem.matrices, n, [&](Piece piece) {
      Extremes found;
      for (Index row = piece.first; row < piece.last; ++row) {
        raise_by_row<T>(found, problem, piece.column, row);
      }
      pieces[piece.number] = found;
    });
  });
  Extremes whole;
  for (const Extremes& piece : pieces) whole.raise(piece);
  const double share = whole.share;
  const double u = unit_roundoff(problem.key.type);
  const double largest = std::max({whole.lower, whole.diagonal, whole.upper});
  const int widest_exponent = is_single(problem.key.type) ? 63 : 511;
  const bool tiny_diagonal = whole.diagonal < largest / 1000;
  const bool tiny_subdiagonal = 0 < whole.lower && whole.lower < largest * u;
  const auto* csr = std::get_if<Csr>(&problem.pattern);
  return {.dominant = share <= dominant_share(problem.key.type),
          .clearly_dominant = share <= clearly_dominant_share,
          .full_diagonal = std::isfinite(share),
          .hermitian = !whole.asymmetric && !whole.is_inexact,
          .nearly_hermitian = !whole.asymmetric && whole.is_inexact,
          .diagonal = whole.lower == 0 && whole.upper == 0,
          .tiny_diagonal = tiny_diagonal,
          .tiny_subdiagonal = tiny_subdiagonal,
          .extreme_scale = largest > 0 && std::abs(std::ilogb(largest)) >= widest_exponent,
          .uneven_rows = whole.least_diagonal > 0 && whole.least_diagonal < largest * std::sqrt(u),
          .largest_entry = largest,
          .entries = csr != nullptr ? csr->entries() : 0};
}

bool is_dominant_by_columns(const Problem& problem) {
  const Index n = problem.key.shape.n;
  const double share = dominant_share(problem.key.type);
  std::atomic<bool> holds = problem.traits.full_diagonal;
  with_type(problem.key.type, [&]<class T>(T) {
    parallel_for(problem.matrices, n, [&](Index matrix) {
      if (!holds) return;
      std::vector<double> excess(n);
      for (Index row = 0; row < n; ++row) {
        for_each_entry<T>(problem, matrix, row, [&](Index column, T value) {
          excess[column] += (column == row ? -share : 1) * std::abs(Double<T>(value));
        });
      }
      if (std::ranges::max(excess) > 0) holds = false;
    });
  });
  return holds;
}

bool is_dominant(const Problem& problem, Index system) {
  if (problem.traits.dominant || problem.matrices == 1) return problem.traits.dominant;
  return has_share_within(dominant_share(problem.key.type), problem, system);
}

bool is_clearly_dominant(const Problem& problem, Index system) {
  return problem.traits.clearly_dominant ||
         has_share_within(clearly_dominant_share, problem, system);
}

Index least_bytes_moved(const Problem& problem) {
  const Shape& shape = problem.key.shape;
  const Index vectors = (is_product(problem.key.family) ? 3 : 2) * shape.n * shape.columns();
  const Index size = size_of(problem.key.type);
  if (const auto* band = std::get_if<Band>(&problem.pattern)) {
    if (problem.shifts.empty()) return (band->diagonals() * shape.n * shape.batch + vectors) * size;
    const Index reals = band->diagonals() * shape.n + shape.batch;
    return reals * size / (has_imaginary_part(problem.key.type) ? 2 : 1) + vectors * size;
  }
  const Index entries = std::get<Csr>(problem.pattern).entries();
  return (entries * shape.batch + vectors) * size +
         (entries + shape.n + 1) * Index{sizeof(CsrIndex)};
}

}  // namespace solverbench
