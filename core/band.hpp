#pragma once

#include <optional>

#include "core/value.hpp"

namespace solverbench {

/// The diagonals of a banded matrix. The one at offset k lies k places above the main one, and its
/// element i is in row i.
struct Band {
  Index lower = 0, upper = 0;  ///< The numbers of sub- and superdiagonals.
  bool periodic = false;       ///< Whether the ends of the diagonals wrap round into the corners.

  constexpr Index diagonals() const { return lower + 1 + upper; }
  constexpr bool has_diagonal(Index offset) const { return -lower <= offset && offset <= upper; }
  constexpr bool holds(const Band& other) const {
    return other.lower <= lower && other.upper <= upper && (periodic || !other.periodic);
  }

  /// Of an element of a diagonal; none for an unused end.
  constexpr std::optional<Index> column(Index n, Index row, Index offset) const {
    const Index k = row + offset;
    if (k >= 0 && k < n) return k;
    return periodic ? std::optional((k % n + n) % n) : std::nullopt;
  }

  /// Of the diagonal that holds an entry, if one does. One that needs no wrapping comes first.
  constexpr std::optional<Index> offset(Index n, Index row, Index column) const {
    if (has_diagonal(column - row)) return column - row;
    const Index wrapped = column - row + (column > row ? -n : n);
    return periodic && has_diagonal(wrapped) ? std::optional(wrapped) : std::nullopt;
  }

  bool operator==(const Band&) const = default;
};

}  // namespace solverbench
