// From a key to its numbers.
#pragma once

#include <string>

#include "core/problem.hpp"
#include "files/system_files.hpp"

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
MatrixFile read_system_matrix(const std::string& path);

/// The same, but it need not be finite.
MatrixFile read_square_matrix(const std::string& path);

/// Finite right-hand sides, one a column. Throws InputError otherwise.
MatrixFile read_right_hand_sides(const std::string& path, const VectorsWanted& wanted);

}  // namespace solverbench
