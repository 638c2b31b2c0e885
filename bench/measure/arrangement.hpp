// Where a case's arrays lie, and in what form.
#pragma once

#include "core/description.hpp"

namespace solverbench {

/// Solvers with the same arrangement share one stage.
struct Arrangement {
  Processor device;
  Family family;
  Format format;
  Block block;
  bool matrix_repeated;
  bool has_shift;  ///< Beside one real matrix.
  ArrayLayout x, b, diagonals;

  bool operator==(const Arrangement&) const = default;
};

/// What the routine itself is given.
Arrangement own_arrangement(const Description& solver, const ProblemKey& key);

/// What is staged: the same, but that all which lies on a grid keeps the grid's layout.
Arrangement arrangement_for(const Description& solver, const ProblemKey& key);

}  // namespace solverbench
