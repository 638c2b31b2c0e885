// A user's 3D array, whose lines along one axis are the systems of a problem.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/value.hpp"

namespace solverbench {

/// x varies fastest.
enum class Axis { x, y, z };
constexpr auto names(Axis) { return std::array{"x", "y", "z"}; }

/// With a bit for each axis.
enum class AxisSet { none, x, y, xy, z, xz, yz, xyz };
constexpr auto names(AxisSet) {
  return std::array{"none", "x", "y", "x,y", "z", "x,z", "y,z", "x,y,z"};
}
constexpr AxisSet with(AxisSet axes, Axis axis) {
  return static_cast<AxisSet>(static_cast<int>(axes) | 1 << static_cast<int>(axis));
}

/// One matrix for all the lines, one for each, with its diagonals laid out like the grid, or one
/// real matrix with a number for each line that is added to its diagonal.
enum class Coefficients { shared, varying, shifted };
constexpr auto names(Coefficients) { return std::array{"shared", "varying", "shifted"}; }

/// The interior cells along each axis.
using Extents = std::array<Index, 3>;

/// NXxNYxNZ
std::string extents_text(const Extents& cells);
/// None for any other text, and for an extent below 1.
std::optional<Extents> extents_from(std::string_view text);

/// The cells on each side of each axis that belong to no line.
struct Halo {
  Extents cells;

  Halo(Index all = 0) : Halo(all, all, all) {}
  Halo(Index x, Index y, Index z) : cells{x, y, z} {}
  bool operator==(const Halo&) const = default;

  bool is_even() const { return *this == Halo(cells[0]); }
};

/// H, or HX,HY,HZ where they differ.
std::string halo_text(const Halo& halo);
std::optional<Halo> halo_from(std::string_view text);

struct Grid {
  Extents cells{1, 1, 1};
  Halo halo{};
  Coefficients coefficients = Coefficients::shared;
  Axis axis = Axis::x;  ///< Of the lines.
  Index fields = 1;     ///< The values of b in each cell, which are neighbours and share a matrix.

  bool operator==(const Grid&) const = default;

  Index length() const { return cells.at(static_cast<std::size_t>(axis)); }
  Index lines() const { return cells[0] * cells[1] * cells[2] / length(); }
  bool varies() const { return coefficients == Coefficients::varying; }
  /// Of one field. A double, since a grid that is about to be refused can overflow an Index.
  double cells_with_halo() const;
  /// The grid along each axis that is longer than one cell.
  std::vector<Grid> sweeps() const;
};

}  // namespace solverbench
