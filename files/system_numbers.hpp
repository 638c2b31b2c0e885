// The numbers of a user's system, in the precision of its files.
#pragma once

#include "files/sparse_matrix.hpp"

namespace solverbench {

/// It holds either a matrix or a batch of diagonals.
struct SystemNumbers {
  SparseMatrix matrix;
  Values diagonals;  ///< Laid out as a Problem's are. An unused end is finite, but may be nonzero.
  Values b;          ///< One column after another; empty where none was given.
};

}  // namespace solverbench
