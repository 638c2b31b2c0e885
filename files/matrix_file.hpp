// A matrix with what its file says of it, whatever the format.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "files/sparse_matrix.hpp"

namespace solverbench {

enum class Storage { coordinate, array };
constexpr auto names(Storage) { return std::array{"coordinate", "array"}; }

enum class Field { real, integer, complex, pattern, unsigned_integer };
constexpr auto names(Field) {
  return std::array{"real", "integer", "complex", "pattern", "unsigned-integer"};
}

constexpr bool is_integer(Field field) {
  return field == Field::integer || field == Field::unsigned_integer;
}

enum class Symmetry { general, symmetric, skew_symmetric, hermitian };
constexpr auto names(Symmetry) {
  return std::array{"general", "symmetric", "skew-symmetric", "hermitian"};
}

/// In Matrix Market's terms.
struct Banner {
  Storage storage = Storage::coordinate;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
};

struct MatrixFile {
  Banner banner;
  SparseMatrix matrix;  ///< With its symmetry expanded and its duplicates summed.
  /// The first line with a NaN or an infinity, which an answer may hold but a system may not.
  /// It is 0 for a binary file.
  std::optional<Index> non_finite_line;
  Index duplicates = 0;            ///< The entries that repeat the position of an earlier one.
  std::optional<ValueType> type;   ///< Where the file fixes the precision.
  bool holds_b = false;            ///< Whether a right-hand side follows the matrix.
  std::vector<std::string> notes;  ///< How it was read, where the user could have meant otherwise.
  /// A sign that this is not the matrix that the user has in mind, with the remedy.
  std::optional<std::string> doubt;
  bool may_be_half = false;     ///< Of a symmetric matrix, which PETSc saves as a triangle.
  bool may_be_rounded = false;  ///< It is text, and does not show all of a double's digits.
};

inline constexpr Index largest_dimension = Index{1} << 28;
/// Twice this, for a symmetric file, still fits a CsrIndex.
inline constexpr Index most_file_entries = 1'000'000'000;

/// For a format that has no banner and no lines.
MatrixFile file_of(SparseMatrix matrix, Storage storage);

/// The same, from numbers that lie row after row.
MatrixFile dense_file(const Values& numbers, Index cols);

}  // namespace solverbench
