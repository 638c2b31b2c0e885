// A matrix as a file gives it: of any shape, in double precision.
#pragma once

#include <variant>
#include <vector>

#include "core/problem.hpp"

namespace solverbench {

struct SparseMatrix {
  Index rows = 0, cols = 0;
  Csr pattern;
  std::variant<std::vector<double>, std::vector<Complex>> values;
  bool was_unsorted = false;  ///< Whether the columns of some row were given out of order.

  bool is_complex() const { return std::holds_alternative<std::vector<Complex>>(values); }

  Complex value(Index entry) const {
    return std::visit([&](const auto& all) { return Complex(all[entry]); }, values);
  }

  /// Zero where nothing is stored.
  Complex at(Index row, Index column) const;

  /// Calls `visit(row, column, value)` for each stored entry, row by row.
  void for_each(auto&& visit) const {
    for (Index row = 0; row < rows; ++row) {
      for (Index k = pattern.row_start[row]; k < pattern.row_start[row + 1]; ++k) {
        visit(row, Index{pattern.column[k]}, value(k));
      }
    }
  }
};

void drop_zeros(SparseMatrix& matrix);

/// A square matrix as it is, transposed, or also conjugated.
SparseMatrix after(Operation operation, SparseMatrix matrix);

/// Its columns, one after another.
Values dense_columns(const SparseMatrix& matrix);

template <class T>
struct Triplet {
  CsrIndex row, column;
  T value;
};

/// Sorts zero-based entries, and sums those at one position. T is double or Complex.
template <class T>
SparseMatrix assemble(Index rows, Index cols, const std::vector<Triplet<T>>& triplets);

}  // namespace solverbench
