// A, b and x, from a file of any format. Each function throws InputError.
#pragma once

#include "files/source.hpp"

namespace solverbench {

/// From Matrix Market, PETSc or a dense .npy array.
MatrixFile read_matrix(const Source& source);

/// What is known of b or x before its file is read.
struct VectorsWanted {
  enum Role { b, x };

  Role role = b;
  Index n = 1;
  std::optional<Index> columns;
  /// Whether pairs of real columns may be real and imaginary parts.
  bool is_complex = false;
  std::optional<ValueType> raw_type;
};

/// Columns of `n` rows. They may differ in number from those wanted.
MatrixFile read_vectors(const Source& source, const VectorsWanted& wanted);

}  // namespace solverbench
