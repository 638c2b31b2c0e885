// Matrix Market files, plain or gzipped.
#pragma once

#include <string>

#include "files/matrix_file.hpp"

namespace solverbench {

inline constexpr const char* how_to_write_matrix_market =
    "In Python, scipy.io.mmwrite(\"A.mtx\", A) writes one. For a dense table, A is "
    "numpy.loadtxt(FILE); for CSR arrays, scipy.sparse.csr_matrix((values, columns, row_starts)); "
    "and for triplets, scipy.sparse.coo_matrix((values, (rows, columns))). Subtract 1 from indices "
    "that start at 1";

/// Throws InputError with the file, the line and the cause.
MatrixFile read_matrix_market(const std::string& path);

/// Writes what `read_matrix_market` reads back exactly, gzipped if the path ends in ".gz".
/// The matrix must have the banner's symmetry. Throws InputError if the file cannot be written.
void write_matrix_market(const std::string& path, const SparseMatrix& matrix, const Banner& banner);

}  // namespace solverbench
