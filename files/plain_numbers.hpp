// Numbers as a program dumps them: columns of text, or raw binary.
#pragma once

#include "files/matrix_market.hpp"

namespace solverbench {

struct NumberTable {
  Values numbers;     ///< Line by line: double, or Complex if any was written as a complex number.
  Index columns = 0;  ///< Of the first line.
  std::optional<Index> uneven_line;  ///< The first with another count.
  std::optional<Index> non_finite_line;
};

/// Takes spaces, commas, semicolons and brackets between numbers, `#` comments, a line of headings,
/// and complex numbers as Fortran's (1.0,2.0) or NumPy's (1.0+2.0j).
NumberTable read_number_table(const std::string& path);

/// Whether the file holds bytes that text does not.
bool is_raw(const std::string& path);

/// The whole file, as values of one type in this machine's byte order.
Values read_raw(const std::string& path, ValueType type);

/// Columns of `n` rows, from Matrix Market or a table. `what` names them in an error.
MatrixFile read_vectors(const std::string& path, Index n, std::string_view what);

}  // namespace solverbench
