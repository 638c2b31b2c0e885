// A user's batch of banded systems: the diagonals from the lowest up, and then b. Text has one
// column for each of those arrays, and raw binary has one whole array after another.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/problem.hpp"

namespace solverbench {

/// What the flags say of the file.
struct DiagonalsFlags {
  Index n = 1;
  Layout layout = Layout::strided;
  std::optional<Index> batch;
  std::vector<ValueType> types;  ///< Those that raw binary may be in; by default the real ones.
};

struct DiagonalsFile {
  Family family;
  Shape shape;
  Layout layout;
  std::optional<ValueType> raw_type;  ///< None for text.
  Values numbers;

  Index arrays() const { return band_of(family).diagonals() + 1; }
  /// Where a row of a system lies within each array.
  Index offset(Index system, Index row) const {
    return ArrayLayout(layout, shape.n, shape.batch).offset(system, row);
  }
  /// Whether that row of that array is b, or lies inside the matrix. The rest may hold anything.
  bool is_used(Index array, Index row) const;
  Complex at(Index array, Index system, Index row) const;
};

/// Throws InputError, and asks for a flag where raw binary could be read in two ways.
DiagonalsFile read_diagonals(const std::string& path, const DiagonalsFlags& flags);

/// Throws InputError for a value that is used and is not finite.
void refuse_non_finite(const DiagonalsFile& file, const std::string& path);

/// Fills in the pattern, the matrices and b. The ends outside the matrices become zero, unless
/// `keep_ends` and they are finite.
void fill_from_diagonals(Problem& problem, const DiagonalsFile& file, bool keep_ends = false);

/// x for the file's batch, in its layout: one column of text, or raw values of `type`.
Values read_batch_answer(const std::string& path, const DiagonalsFile& file, ValueType type);

}  // namespace solverbench
