// The ways in which a matrix can be handed to a routine, and the terms on which it is solved.
#pragma once

#include <optional>
#include <string>

#include "core/family.hpp"
#include "core/grid.hpp"
#include "core/text.hpp"

namespace solverbench {

enum class Triangle { lower, upper };
constexpr auto names(Triangle) { return std::array{"lower", "upper"}; }

enum class Diagonal { stored, unit };
constexpr auto names(Diagonal) { return std::array{"stored", "unit"}; }

/// The stored matrix as it is, transposed, or transposed and conjugated.
enum class Operation { n, t, c };
constexpr auto names(Operation) { return std::array{"n", "t", "c"}; }

/// When an iteration stops.
struct Stopping {
  /// The user's ‖b − A·x‖₂ / ‖b‖₂. Where it is given, direct solvers must meet it too.
  std::optional<double> tolerance{};
  Index max_iterations = 1000;

  double tolerance_for(ValueType type) const {
    return tolerance.value_or(is_single(type) ? 1e-4 : 1e-10);
  }
  bool operator==(const Stopping&) const = default;
};

struct Options {
  Triangle triangle = Triangle::lower;
  Diagonal diagonal = Diagonal::stored;
  Operation operation = Operation::n;
  Index base = 0;  ///< Of the indices.
  /// Elements added to each stride that the routine takes. With a gap, arrays are also aligned only
  /// to their element.
  Index gap = 0;
  bool periodic = false;  ///< Of a band: the ends of its diagonals are its corners.
  /// The sub- and superdiagonals, in a family of any width. These hold a row of three 5 × 5 blocks.
  Index kl = 9, ku = 9;
  std::optional<Grid> grid{};  ///< Of a band whose systems are the lines of one.
  Stopping stopping{};
  /// Of a file, in a family whose solvers take no operation: the loader applies it to the matrix.
  Operation applied = Operation::n;

  bool operator==(const Options&) const = default;

  /// Whether the triangle is the lower one once the operation has acted.
  bool acts_as_lower() const {
    return (triangle == Triangle::lower) == (operation == Operation::n);
  }

  /// Without the options that the family lacks.
  Options within(Family family) const {
    Options kept = of_matrix_within(family);
    if (!is_product(family)) kept.stopping = stopping;
    if (!facts_of(family).has_operation) kept.applied = applied;
    return kept;
  }

 private:
  Options of_matrix_within(Family family) const {
    if (is_triangular(family)) return {triangle, diagonal, operation, base, gap};
    if (facts_of(family).has_operation) return {.operation = operation, .base = base, .gap = gap};
    if (has_any_width(family)) return {.gap = gap, .kl = kl, .ku = ku, .grid = grid};
    if (is_banded(family)) return {.gap = gap, .periodic = periodic, .grid = grid};
    return {.gap = gap};
  }
};

inline Band band_of(Family family, const Options& options) {
  if (has_any_width(family)) return {options.kl, options.ku};
  return {band_of(family).lower, band_of(family).upper, options.within(family).periodic};
}

/// Some of the options: those that flags gave, or that a case's name shows.
struct ChosenOptions {
  std::optional<Triangle> triangle;
  std::optional<Diagonal> diagonal;
  std::optional<Operation> operation;
  std::optional<Index> base, gap;
  std::optional<Index> periodic;  ///< 1, as a name shows it.
  std::optional<Index> kl, ku;
  std::optional<Extents> grid;  ///< The three below count only beside it.
  std::optional<Axis> axis;
  std::optional<Index> halo;
  std::optional<Coefficients> coefficients;
  std::optional<double> tolerance;
  std::optional<Index> max_iterations;

  bool operator==(const ChosenOptions&) const = default;

  /// `options`, with the chosen ones in place of its own.
  Options over(const Options& options) const;

  /// Calls `visit(name, value)` for each one that is chosen, in the order of a case's name.
  void for_each(const auto& visit) const {
    if (triangle) visit("fill", std::string(name_of(*triangle)));
    if (diagonal) visit("diag", std::string(name_of(*diagonal)));
    if (operation) visit("op", std::string(name_of(*operation)));
    if (base) visit("base", std::to_string(*base));
    if (gap) visit("gap", std::to_string(*gap));
    if (kl) visit("kl", std::to_string(*kl));
    if (ku) visit("ku", std::to_string(*ku));
    if (periodic) visit("periodic", std::to_string(*periodic));
    if (grid) visit("grid", extents_text(*grid));
    if (axis) visit("axis", std::string(name_of(*axis)));
    if (halo) visit("halo", std::to_string(*halo));
    if (coefficients) visit("coefficients", std::string(name_of(*coefficients)));
    if (tolerance) visit("tolerance", shortest_text(*tolerance));
    if (max_iterations) visit("max_iterations", std::to_string(*max_iterations));
  }
};

/// What a case's name shows: the options that are not the default, and always the triangle, since a
/// file may hold more than that, and the widths of a band that has any.
ChosenOptions shown_options(const Options& given, Family family);

}  // namespace solverbench
