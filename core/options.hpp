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

/// The options of a problem or, if `is_partial`, only those that flags gave or that a name shows.
/// A new option is a member here and a row of `for_each_option`.
template <bool is_partial>
struct OptionSet {
  template <class T>
  using Value = std::conditional_t<is_partial, std::optional<T>, T>;
  template <class T>
  static constexpr Value<T> by_default(T value) {
    return is_partial ? Value<T>{} : value;
  }

  Value<Triangle> triangle{};
  Value<Diagonal> diagonal{};
  Value<Operation> operation{};
  Value<Index> base{}, gap{};
  Value<bool> periodic{};
  /// The defaults hold a row of three 5 × 5 blocks.
  Value<Index> kl = by_default<Index>(9), ku = by_default<Index>(9);
  std::optional<Extents> grid{};  ///< The next five count only beside it.
  Value<Halo> halo{};
  std::optional<AxisSet> periodic_axes{};  ///< Where they were named; the others are not periodic.
  Value<Index> fields = by_default<Index>(1);
  Value<Coefficients> coefficients{};
  Value<Axis> axis{};
  std::optional<double> tolerance{};  ///< Where it is given, direct solvers must meet it too.
  Value<Index> max_iterations = by_default<Index>(1000);
  /// The operation of a file whose solvers take none. The loader applies it to the matrix.
  Value<Operation> applied{};

  bool operator==(const OptionSet&) const = default;
};
using Options = OptionSet<false>;
using ChosenOptions = OptionSet<true>;

/// Each command takes the flags of the commands after it too.
enum class FlagOf { run, check, generate };

struct OptionRow {
  const char* name;  ///< In a case's name, and in a report.
  bool (*goes_with)(Family);
  const char* flag = nullptr;  ///< Null where the planner or another flag sets it.
  const char* help = "";
  FlagOf command = FlagOf::run;
  double least = 0, most = 0;  ///< Of a number.
  bool is_always_shown = false;
};

/// Calls `visit(row, that member of each set...)`, in the order of a case's name.
void for_each_option(const auto& visit, auto&... sets) {
  constexpr auto any = [](Family) { return true; };
  constexpr auto solves = [](Family family) { return !is_product(family); };
  constexpr auto operates = [](Family family) { return facts_of(family).has_operation; };
  constexpr auto never_operates = [](Family family) { return !facts_of(family).has_operation; };
  using Row = OptionRow;
  visit(Row{.name = "fill",
            .goes_with = is_triangular,
            .flag = "--fill",
            .help = "Solve with this triangle of the matrix",
            .command = FlagOf::check,
            .is_always_shown = true},
        sets.triangle...);
  visit(Row{"diag", is_triangular, "--diag", "Take the triangle's diagonal as stored, or as ones",
            FlagOf::check},
        sets.diagonal...);
  visit(Row{"op", operates, "--op", "Use the matrix as it is, transposed, or also conjugated",
            FlagOf::check},
        sets.operation...);
  visit(Row{"applied", never_operates}, sets.applied...);
  visit(Row{"base", operates, "--base", "The first index for trsv and spmv, 0 or 1", FlagOf::run, 0,
            1},
        sets.base...);
  visit(Row{"gap", any, "--gap", "Add this to each stride, and align arrays only to their elements",
            FlagOf::run, 0, 64},
        sets.gap...);
  visit(Row{.name = "kl", .goes_with = has_any_width, .is_always_shown = true}, sets.kl...);
  visit(Row{.name = "ku", .goes_with = has_any_width, .is_always_shown = true}, sets.ku...);
  visit(Row{"periodic", has_fixed_width, "--periodic",
            "Take the ends of three or five diagonals as the matrix's corners; on a grid, "
            "--periodic=x,y does so along those axes",
            FlagOf::generate},
        sets.periodic...);
  visit(Row{"grid", is_banded, "--grid", "Solve along each axis of this array; x varies fastest"},
        sets.grid...);
  visit(Row{.name = "axis", .goes_with = is_banded, .is_always_shown = true}, sets.axis...);
  visit(Row{"halo", is_banded, "--halo",
            "The cells on each side of the grid that no solver may touch (default 0)"},
        sets.halo...);
  visit(Row{"periodic_axes", has_fixed_width}, sets.periodic_axes...);
  visit(Row{"fields", is_banded}, sets.fields...);
  visit(Row{"coefficients", is_banded, "--coefficients",
            "One matrix for all the grid's lines, one for each, or one with a shift for each"},
        sets.coefficients...);
  visit(
      Row{"tolerance", solves, "--tolerance",
          "The |b - A x| / |b| that solvers must meet. Without it, iterations must meet 1e-10, or "
          "1e-4 in single precision",
          FlagOf::run, 1e-20, 0.5},
      sets.tolerance...);
  visit(Row{"max_iterations", solves, "--max-iterations",
            "The most iterations that a solver may take", FlagOf::run, 1, 0x1p40},
        sets.max_iterations...);
}

/// Without the options that the family lacks.
Options within(Family family, Options options);

/// `options`, with the chosen ones in place of its own.
Options with_chosen(const ChosenOptions& chosen, Options options = {});

/// What a case's name shows: the options that are always shown, and those that are not the default.
ChosenOptions shown_options(const Options& given, Family family);

/// Each chosen option, with its value as a flag or a name spells it.
std::vector<std::pair<OptionRow, std::string>> option_texts(const ChosenOptions& chosen);

/// The grid, with the axis of its lines.
std::optional<Grid> sweep_of(const Options& options);
Options along(const Grid& sweep, Options options = {});

inline bool is_shifted(const Options& options) {
  return options.grid && options.coefficients == Coefficients::shifted;
}

inline Band band_of(Family family, const Options& options) {
  if (has_any_width(family)) return {options.kl, options.ku};
  return {band_of(family).lower, band_of(family).upper,
          options.periodic && has_fixed_width(family)};
}

/// Whether the triangle is the lower one once the operation has acted.
inline bool acts_as_lower(const Options& options) {
  return (options.triangle == Triangle::lower) == (options.operation == Operation::n);
}

inline double tolerance_for(ValueType type, const Options& options) {
  return options.tolerance.value_or(is_single(type) ? 1e-4 : 1e-10);
}

}  // namespace solverbench
