#include "files/sparse_matrix.hpp"

#include <algorithm>
#include <numeric>

namespace solverbench {

Complex SparseMatrix::at(Index row, Index column) const {
  const auto columns = pattern.column.begin();
  const auto last = columns + pattern.row_start[row + 1];
  const auto found = std::lower_bound(columns + pattern.row_start[row], last, column);
  return found != last && *found == column ? value(found - columns) : 0;
}

SparseMatrix after(Operation operation, SparseMatrix matrix) {
  if (operation == Operation::n) return matrix;
  Transposed transposed = transpose(matrix.pattern);
  matrix.pattern = std::move(transposed.pattern);
  const auto reorder = [&](auto& values) {
    const auto stored = values;
    for (std::size_t k = 0; k < stored.size(); ++k)
      values[transposed.place[k]] = operation == Operation::c ? conjugate(stored[k]) : stored[k];
  };
  std::visit(reorder, matrix.values);
  return matrix;
}

Values dense_columns(const SparseMatrix& matrix) {
  const auto fill = [&]<class T>(const std::vector<T>&) -> Values {
    std::vector<T> columns(matrix.rows * matrix.cols);
    matrix.for_each([&](Index row, Index column, Complex value) {
      columns[column * matrix.rows + row] = round_to<T>(value);
    });
    return columns;
  };
  return std::visit(fill, matrix.values);
}

void drop_zeros(SparseMatrix& matrix) {
  Csr kept;
  matrix.for_each([&](Index row, Index column, Complex value) {
    kept.row_start.resize(row + 1, static_cast<CsrIndex>(kept.entries()));
    if (value != 0.0) kept.column.push_back(static_cast<CsrIndex>(column));
  });
  kept.row_start.resize(matrix.rows + 1, static_cast<CsrIndex>(kept.entries()));
  matrix.pattern = std::move(kept);
  std::visit([](auto& values) { std::erase(values, 0.0); }, matrix.values);
}

template <class T>
SparseMatrix assemble(Index rows, Index cols, const std::vector<Triplet<T>>& triplets) {
  std::vector<CsrIndex> ends(rows + 1);
  for (const Triplet<T>& entry : triplets) ++ends[entry.row + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Triplet<T>> by_row(triplets.size());
  for (const Triplet<T>& entry : triplets) by_row[ends[entry.row]++] = entry;

  Csr pattern;
  std::vector<T> values;
  pattern.column.reserve(triplets.size());
  values.reserve(triplets.size());
  const auto by_column = [](const auto& a, const auto& b) { return a.column < b.column; };
  bool was_unsorted = false;
  auto first = by_row.begin();
  for (Index row = 0; row < rows; ++row) {
    const auto last = by_row.begin() + ends[row];
    // Stable, so that duplicates are summed in the order given.
    if (!std::is_sorted(first, last, by_column)) {
      std::stable_sort(first, last, by_column);
      was_unsorted = true;
    }
    for (auto entry = first; entry != last; ++entry) {
      if (entry != first && entry->column == pattern.column.back()) {
        values.back() += entry->value;
      } else {
        pattern.column.push_back(entry->column);
        values.push_back(entry->value);
      }
    }
    pattern.row_start.push_back(static_cast<CsrIndex>(values.size()));
    first = last;
  }
  return {rows, cols, std::move(pattern), std::move(values), was_unsorted};
}

template SparseMatrix assemble(Index, Index, const std::vector<Triplet<double>>&);
template SparseMatrix assemble(Index, Index, const std::vector<Triplet<Complex>>&);

}  // namespace solverbench
