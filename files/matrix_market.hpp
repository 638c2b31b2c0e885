// Matrix Market files, plain or gzipped.
#pragma once

#include <string>

#include "files/matrix_file.hpp"

namespace solverbench {

/// Throws InputError with the file, the line and the cause.
MatrixFile read_matrix_market(const std::string& path);

/// Writes what `read_matrix_market` reads back exactly, gzipped if the path ends in ".gz".
/// The matrix must have the banner's symmetry. Throws InputError if the file cannot be written.
void write_matrix_market(const std::string& path, const SparseMatrix& matrix, const Banner& banner);

}  // namespace solverbench
