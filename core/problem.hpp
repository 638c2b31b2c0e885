// A batch of linear systems, in the one layout that generators write and the judge reads.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/layout.hpp"
#include "core/options.hpp"

namespace solverbench {

/// `batch` matrices of `n` rows, each with `rhs` right-hand sides.
struct Shape {
  Index n = 1, batch = 1, rhs = 1;

  /// Right-hand side r of system s is column s·rhs + r.
  Index columns() const { return batch * rhs; }
  /// A double, since a shape that is about to be refused can overflow an Index.
  double unknowns() const {
    return static_cast<double>(n) * static_cast<double>(batch) * static_cast<double>(rhs);
  }
  bool operator==(const Shape&) const = default;
};

inline Shape shape_of(const Grid& grid) {
  if (grid.varies()) return {grid.length(), grid.lines(), grid.fields};
  const Index columns = grid.lines() * grid.fields;
  return grid.coefficients == Coefficients::shifted ? Shape{grid.length(), columns}
                                                    : Shape{grid.length(), 1, columns};
}

enum class Dimension { n, batch, rhs };
constexpr auto names(Dimension) { return std::array{"n", "batch", "rhs"}; }

/// `shape` is a Shape, const or not.
auto& size_along(auto& shape, Dimension dimension) {
  return dimension == Dimension::n       ? shape.n
         : dimension == Dimension::batch ? shape.batch
                                         : shape.rhs;
}

/// A place in a files/system_store.hpp.
struct StorePlace {
  std::string path;
  Index offset = 0;

  bool operator==(const StorePlace&) const = default;
};

/// All that is needed to make a problem again.
struct ProblemKey {
  Family family{};
  ValueType type = ValueType::f64;
  std::string matrix;  ///< A recipe, or the name of `matrix_file`; empty for `bench check`.
  Shape shape;
  std::uint64_t seed = 1;
  Options options;
  std::string matrix_file, b_file;
  /// Set where `matrix_file` holds the diagonals and b of a batch, and is not Matrix Market.
  std::optional<Layout> file_layout;
  StorePlace stored{};  ///< Where the numbers of those files are kept, once they have been read.

  bool operator==(const ProblemKey&) const = default;
};

/// What is true of every matrix of a problem.
struct Traits {
  bool dominant = false;          ///< By rows, weakly, with no zero on the diagonal.
  bool clearly_dominant = false;  ///< By at least a hundredth of each diagonal entry.
  bool full_diagonal = false;     ///< With no zero on it.
  bool hermitian = false;
  bool nearly_hermitian = false;  ///< To within rounding errors, but not exactly.
  /// These two cost more to find, and are false until a solver needs them.
  bool positive_definite = false, dominant_by_columns = false;
  bool diagonal = false;          ///< With only zeros off the diagonal.
  bool tiny_diagonal = false;     ///< All of it is below a thousandth of the largest entry.
  bool tiny_subdiagonal = false;  ///< All below the diagonal is lost beside the largest entry.
  bool extreme_scale = false;     ///< The square of the largest entry leaves the type's range.
  bool uneven_rows = false;       ///< Its full diagonal has an entry below √u times the largest.
  bool negated = false;           ///< The user gave −A and −b, and these traits are those of A.
  double largest_entry = 0;       ///< In modulus.
  Index entries = 0;              ///< Of one sparse matrix; zero for a band.

  bool is_hermitian_to_rounding() const { return hermitian || nearly_hermitian; }
};

/// The index type of every library that takes a sparse matrix.
using CsrIndex = std::int32_t;

/// Zero-based, with sorted columns. Entry k of matrix m is value m·entries() + k.
struct Csr {
  std::vector<CsrIndex> row_start{0}, column;
  Index rows() const { return std::ssize(row_start) - 1; }
  Index entries() const { return std::ssize(column); }
};

/// The part of a pattern for which `keep(row, column)` holds.
Csr entries_where(const Csr& whole, const auto& keep) {
  Csr kept;
  for (Index row = 0; row < whole.rows(); ++row) {
    for (Index k = whole.row_start[row]; k < whole.row_start[row + 1]; ++k) {
      if (keep(row, Index{whole.column[k]})) kept.column.push_back(whole.column[k]);
    }
    kept.row_start.push_back(static_cast<CsrIndex>(kept.entries()));
  }
  return kept;
}

struct Transposed {
  Csr pattern;
  std::vector<CsrIndex> place;  ///< Where each entry of the original went.
};

/// Of a square pattern.
Transposed transpose(const Csr& pattern);

/// The matrix is the one that acts on x: the triangle alone, with ones on a unit diagonal, and
/// after the operation. Staging works back from it to what a routine is handed.
struct Problem {
  ProblemKey key;
  /// A sparse file keeps its own even in a band of any width, which may be mostly zeros.
  std::variant<Band, Csr> pattern;
  Index matrices = 1;  ///< The batch, or 1 where every system has the same matrix.
  Values a, b;
  Values known_x;  ///< Empty where the user gave b, and for a product.
  Values y;        ///< A product is alpha·A·b + beta·y.
  /// What is stored in place of a unit diagonal, for each row; empty where nothing is.
  std::vector<Complex> ignored_diagonal;
  /// Where the options say so, what each matrix adds to the diagonal of the first, in its
  /// precision.
  std::vector<double> shifts;
  Traits traits;

  /// In `a`, a band has one diagonal after another, from the lowest, and in each one matrix after
  /// another. The unused ends are zero, but for those of a probe or of `bench check`.
  Index place_in_band(Index matrix, Index row, Index offset) const {
    return ((offset + std::get<Band>(pattern).lower) * matrices + matrix) * key.shape.n + row;
  }
  /// The matrix of a system.
  Index matrix_of(Index system) const { return matrices == 1 ? 0 : system; }
};

/// Calls `visit(place)` for each element of a band's `a` that lies outside its matrix.
void for_each_unused_end(const Band& band, Index n, Index matrices, const auto& visit) {
  for (Index offset = -band.lower; offset <= band.upper && !band.periodic; ++offset) {
    const Index count = std::min(std::abs(offset), n);
    for (Index matrix = 0; matrix < matrices; ++matrix) {
      const Index first =
          ((offset + band.lower) * matrices + matrix) * n + (offset < 0 ? 0 : n - count);
      for (Index at = first; at < first + count; ++at) visit(at);
    }
  }
}

/// One column of b or x.
template <class T>
std::span<const T> column_of(const Values& values, Index n, Index column) {
  return std::span(std::get<std::vector<T>>(values)).subspan(column * n, n);
}

/// Of a band. In a short periodic one, several diagonals meet in one entry, and add up.
template <class T>
T band_entry(const Problem& problem, Index matrix, Index row, Index column) {
  const Band& band = std::get<Band>(problem.pattern);
  const Index n = problem.key.shape.n;
  const auto at = [&](Index offset) {
    return std::get<std::vector<T>>(problem.a)[problem.place_in_band(matrix, row, offset)];
  };
  if (!band.periodic) return band.has_diagonal(column - row) ? at(column - row) : T{};
  T sum{};
  for (Index offset = (column - row + band.lower + n) % n - band.lower; offset <= band.upper;
       offset += n)
    sum += at(offset);
  return sum;
}

template <class T>
T entry_at(const Problem& problem, Index matrix, Index row, Index column) {
  const auto& a = std::get<std::vector<T>>(problem.a);
  if (std::holds_alternative<Band>(problem.pattern))
    return band_entry<T>(problem, matrix, row, column);
  const Csr& csr = std::get<Csr>(problem.pattern);
  const auto last = csr.column.begin() + csr.row_start[row + 1];
  const auto found = std::lower_bound(csr.column.begin() + csr.row_start[row], last, column);
  if (found == last || *found != column) return {};
  return a[matrix * csr.entries() + (found - csr.column.begin())];
}

/// Calls `visit(column, value)` for the entries of a row of a periodic band that wraps round.
template <class T>
[[gnu::always_inline]] inline void for_each_wrapped_entry(const Problem& problem, Index matrix,
                                                          Index row, auto&& visit) {
  const Band& band = std::get<Band>(problem.pattern);
  const Index n = problem.key.shape.n;
  const Index first = band.column(n, row, -band.lower).value();
  const Index count = std::min(band.diagonals(), n);
  const Index wrapped = std::max<Index>(0, first + count - n);
  for (Index k = 0; k < count; ++k) {
    const Index column = k < wrapped ? k : first + k - wrapped;
    visit(column, band_entry<T>(problem, matrix, row, column));
  }
}

/// Calls `visit(column, value)` for the stored entries of one row, from left to right.
template <class T>
[[gnu::always_inline]] inline void for_each_entry(const Problem& problem, Index system, Index row,
                                                  auto&& visit) {
  const T* a = std::get<std::vector<T>>(problem.a).data();
  const Index matrix = problem.matrix_of(system);
  if (const auto* band = std::get_if<Band>(&problem.pattern)) {
    const Index n = problem.key.shape.n;
    if (band->periodic && (row < band->lower || row + band->upper >= n))
      return for_each_wrapped_entry<T>(problem, matrix, row, visit);
    const T* on_diagonal = a + problem.place_in_band(matrix, row, 0);
    const Index last = std::min(band->upper, n - 1 - row);
    for (Index offset = -std::min(band->lower, row); offset <= last; ++offset)
      visit(row + offset, on_diagonal[offset * problem.matrices * n]);
  } else {
    const Csr& csr = std::get<Csr>(problem.pattern);
    for (Index k = csr.row_start[row]; k < csr.row_start[row + 1]; ++k) {
      visit(Index{csr.column[k]}, a[matrix * csr.entries() + k]);
    }
  }
}

/// The pattern in CSR form, its entries in the order of `for_each_entry`.
Csr csr_pattern(const Problem& problem);

/// What a sparse format stores: the same, without the zeros that only fill a band of any width.
Csr sparse_pattern(const Problem& problem);

/// The values of one matrix, in the order of `for_each_entry`.
template <class T, class To = T>
std::vector<To> csr_values(const Problem& problem, Index system) {
  std::vector<To> values;
  values.reserve(count_of(problem.a) / problem.matrices);
  for (Index row = 0; row < problem.key.shape.n; ++row) {
    for_each_entry<T>(problem, system, row, [&](Index, T value) { values.push_back(value); });
  }
  return values;
}

/// All but the two that cost more.
Traits find_traits(const Problem& problem);

/// Whether every matrix is, weakly, with no zero on its diagonal.
bool is_dominant_by_columns(const Problem& problem);

/// The traits of these names, for one system.
bool is_dominant(const Problem& problem, Index system);
bool is_clearly_dominant(const Problem& problem, Index system);

/// Whether the entries of a row cancel to within their rounding. `norm` is the sum of their sizes.
bool sums_to_zero(auto size_of_sum, auto norm, ValueType type) {
  return size_of_sum <= 4 * unit_roundoff(type) * norm;
}

/// The bytes of each input read once and each output written once.
Index least_bytes_moved(const Problem& problem);

/// Of every product. A real type drops the imaginary parts.
inline constexpr Complex product_alpha{1.5, -0.25}, product_beta{-0.75, 0.5};

}  // namespace solverbench
