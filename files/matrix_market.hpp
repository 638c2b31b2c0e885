// Matrix Market files, plain or gzipped.
#pragma once

#include <optional>
#include <string>

#include "files/sparse_matrix.hpp"

namespace solverbench {

enum class Storage { coordinate, array };
constexpr auto names(Storage) { return std::array{"coordinate", "array"}; }

enum class Field { real, integer, complex, pattern };
constexpr auto names(Field) { return std::array{"real", "integer", "complex", "pattern"}; }

enum class Symmetry { general, symmetric, skew_symmetric, hermitian };
constexpr auto names(Symmetry) {
  return std::array{"general", "symmetric", "skew-symmetric", "hermitian"};
}

struct Banner {
  Storage storage = Storage::coordinate;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
};

struct MatrixFile {
  Banner banner;
  SparseMatrix matrix;  ///< With its symmetry expanded and its duplicates summed.
  /// The first line with a NaN or an infinity, which an answer may hold but a system may not.
  std::optional<Index> non_finite_line;
  Index duplicates = 0;  ///< The lines that repeat the position of an earlier one.
};

inline constexpr Index largest_dimension = Index{1} << 28;
/// Twice this, for a symmetric file, still fits a CsrIndex.
inline constexpr Index most_file_entries = 1'000'000'000;

/// Whether the file begins with the banner's first word.
bool is_matrix_market(const std::string& path);

/// Throws InputError with the file, the line and the cause.
MatrixFile read_matrix_market(const std::string& path);

/// Writes what `read_matrix_market` reads back exactly, gzipped if the path ends in ".gz".
/// The matrix must have the banner's symmetry. Throws InputError if the file cannot be written.
void write_matrix_market(const std::string& path, const SparseMatrix& matrix, const Banner& banner);

}  // namespace solverbench
