#pragma once

#include <compare>
#include <string>

#include "core/value.hpp"

namespace solverbench {

/// One of the arrays that a solver is given. x is an input only to a product.
struct Input {
  enum class Kind { diagonal, row_start, row, column, values, b, x, shift };
  Kind kind;
  Index offset = 0;  ///< Of a diagonal.

  auto operator<=>(const Input&) const = default;  // NOLINT(modernize-use-nullptr)

  static constexpr Input diagonal(Index offset) { return {Kind::diagonal, offset}; }
  static const Input dl, d, du, dw, row_start, row, column, values, b, x, shift;
};

inline constexpr Input Input::dl = diagonal(-1), Input::d = diagonal(0), Input::du = diagonal(1),
                       Input::dw = diagonal(2), Input::row_start{Kind::row_start},
                       Input::row{Kind::row}, Input::column{Kind::column},
                       Input::values{Kind::values}, Input::b{Kind::b}, Input::x{Kind::x},
                       Input::shift{Kind::shift};

constexpr auto names(Input::Kind) {
  return std::array{"diagonal", "row_start", "row", "column", "values", "b", "x", "shift"};
}

/// The five diagonals nearest the middle have cuSPARSE's names.
inline std::string name_of(Input input) {
  constexpr std::array diagonals{"ds", "dl", "d", "du", "dw"};
  if (input.kind != Input::Kind::diagonal) return std::string(name_of(input.kind));
  if (std::abs(input.offset) <= 2) return diagonals.at(input.offset + 2);
  return "diagonal " + std::to_string(input.offset);
}

}  // namespace solverbench
