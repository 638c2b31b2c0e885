// The one loader of a user's files, for a run and for `check`.
#pragma once

#include "bench/options.hpp"
#include "files/source.hpp"
#include "files/system_numbers.hpp"
#include "reference/printed_digits.hpp"

namespace solverbench {

struct UserSystem {
  /// Of the whole matrix, in the narrowest family that holds it. Its options are those of every
  /// family, and its type is not set.
  ProblemKey key;
  std::vector<ValueType> types;  ///< To solve it in, with the widest last.
  bool type_is_stated = false;   ///< By --type or by x's file.
  bool means_triangle = false;   ///< The flags choose one triangle as the system.
  SystemNumbers numbers;
  Values x;              ///< Laid out like b.
  PrintedSystem digits;  ///< Only beside an x.
  Index duplicates = 0;
  Index nonzero_ends = 0;          ///< Of the diagonals, outside their matrices.
  std::vector<std::string> notes;  ///< How the files were read, where that could be a surprise.
  /// A sign that this is not the matrix that the user has in mind, with the remedy.
  std::optional<std::string> doubt;

  ProblemKey key_in(Family family) const;
};

/// An empty name stands for none. Under --diagonals, `a` holds them and b.
struct Sources {
  Source a, b, x;
};

/// Beside an x, A and b need not be finite. Throws InputError for a bad file, and for flags that
/// contradict it.
UserSystem load_system(const Selection& selection, const Sources& sources);

/// What a file is called in the names of its cases.
std::string matrix_name_of(const std::string& path);

}  // namespace solverbench
