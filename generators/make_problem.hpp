// From a key to its numbers.
#pragma once

#include <string>

#include "core/problem.hpp"
#include "files/matrix_market.hpp"

namespace solverbench {

/// Throws CaseStopped, as `unsupported`, where the numbers overflow the key's type or the recipe
/// has no matrix of that size.
Problem make_problem(const ProblemKey& key);

/// From a matrix and b as they are, finite or not.
Problem problem_from(const ProblemKey& key, const SparseMatrix& matrix, const SparseMatrix& b);

/// b or x in the key's type. Every system of the batch gets the given columns.
Values columns_from(const ProblemKey& key, const SparseMatrix& given);

/// The matrix of a system: square, not empty, and finite. Throws InputError otherwise.
/// The zeros of a dense array are left out.
SparseMatrix read_system_matrix(const std::string& path);

/// The same, but it need not be finite.
SparseMatrix square_matrix(MatrixFile file, const std::string& path);

/// Finite right-hand sides for `n` rows, one a column. Throws InputError otherwise.
SparseMatrix read_right_hand_sides(const std::string& path, Index n);

}  // namespace solverbench
