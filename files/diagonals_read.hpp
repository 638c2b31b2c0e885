// A batch of diagonals, from a table, a .npy array or raw binary.
#pragma once

#include "files/diagonals_file.hpp"
#include "files/source.hpp"

namespace solverbench {

/// What the flags say of the file. Only a .npy file can do without n and the layout.
struct DiagonalsFlags {
  std::optional<Index> n;
  std::optional<Layout> layout;
  std::optional<Index> batch;
  /// Those that a binary file may be in. Raw binary is real by default.
  std::vector<ValueType> types;
  ChosenOptions options;  ///< Without kl and ku, the file holds three diagonals or five.
};

/// Throws InputError, and asks for a flag where the file could be read in two ways.
DiagonalsFile read_diagonals(const Source& source, const DiagonalsFlags& flags);

}  // namespace solverbench
