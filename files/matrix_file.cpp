#include "files/matrix_file.hpp"

namespace solverbench {

MatrixFile file_of(SparseMatrix matrix, Storage storage) {
  MatrixFile file{{storage, matrix.is_complex() ? Field::complex : Field::real}, std::move(matrix)};
  file.matrix.for_each([&](Index, Index, Complex value) {
    if (!is_finite(value)) file.non_finite_line = 0;
  });
  return file;
}

MatrixFile dense_file(const Values& numbers, Index cols) {
  const Index count = count_of(numbers);
  SparseMatrix matrix{count / cols, cols};
  for (Index k = 0; k < count; ++k) {
    matrix.pattern.column.push_back(static_cast<CsrIndex>(k % cols));
    if (k % cols == cols - 1) matrix.pattern.row_start.push_back(static_cast<CsrIndex>(k + 1));
  }
  const auto widen = [&]<class T>(const std::vector<T>& all) {
    matrix.values = std::vector<Double<T>>(all.begin(), all.end());
  };
  std::visit(widen, numbers);
  return file_of(std::move(matrix), Storage::array);
}

}  // namespace solverbench
