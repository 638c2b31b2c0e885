// Named, seeded kinds of matrix. They use only + − × ÷ and √, which round alike everywhere; the
// rest of the maths library does not.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/problem.hpp"
#include "generators/random.hpp"

namespace solverbench {

struct Entry {
  Index column;
  Complex value;
};

/// The row that a recipe is asked for.
struct RowPlace {
  const ProblemKey& key;
  Index n, system, row;
  Index parameter;                ///< The K of a name such as levels_K.
  std::span<const double> table;  ///< What the recipe's `prepare` made for this system.
  Random random;                  ///< This row's own.

  bool complex() const { return has_imaginary_part(key.type); }
  Band band() const { return band_of(key.family, key.options); }
  Complex draw() { return random.value(complex()); }
  /// The constant for the key's precision.
  double by_precision(double for_double, double for_single) const {
    return is_single(key.type) ? for_single : for_double;
  }
};

/// With rising columns. Those outside the matrix, or outside its triangle, are dropped, but in a
/// periodic band they wrap round.
using MatrixRow = std::vector<Entry>;

/// `counting` is 0, 1, 2, …, and `partly_zero` is zero in the first column and every second one.
enum class KnownSolution { random, counting, partly_zero };

struct Recipe {
  static constexpr Index any_n = Index{1} << 40;

  std::string name;
  std::string purpose;
  std::vector<Family> families;
  void (*make_row)(RowPlace&, MatrixRow&) = nullptr;
  /// For what cannot be made a row at a time.
  std::vector<double> (*prepare)(RowPlace) = nullptr;
  Index max_n = any_n;
  Band least_band{};       ///< That its entries need, in a family of any width.
  Index average_row = 10;  ///< The most entries that a sparse matrix has for each row.
  /// It is positive definite without dominance, which no test shows of a large matrix.
  bool is_definite = false;
  bool is_dense = false;
  KnownSolution solution = KnownSolution::random;
  /// Whether a triangle with a unit diagonal has entries there, which a solver must ignore.
  bool stores_unit_diagonal = true;
};

/// Each source file's recipes.
std::vector<Recipe> band_recipes();
std::vector<Recipe> sparse_recipes();
std::vector<Recipe> triangle_recipes();
std::vector<Recipe> hard_recipes();
std::vector<Recipe> stability_recipes();
std::vector<Recipe> engineering_recipes();

const std::vector<Recipe>& all_recipes();

/// Null where no recipe has that name.
const Recipe* find_recipe(std::string_view name);

/// Throws InputError, with a suggestion, where no recipe has that name.
const Recipe& recipe_named(std::string_view name);

/// The one that every solver of the family claims, unless it needs symmetry.
inline std::string everyday_recipe(Family family) {
  return is_banded(family) ? "dominant" : "random_sparse";
}

/// The K of a name such as levels_K, or 0.
Index parameter_of(std::string_view name);

/// Rows that other recipes start from.
void dominant_band_row(RowPlace& place, MatrixRow& row);
void zero_diagonal_band_row(RowPlace& place, MatrixRow& row);
void random_sparse_row(RowPlace& place, MatrixRow& row);

/// Differs from system to system, so that mixing them up shows. Products with it are exact.
inline double scale_of_system(Index system) {
  return 1 + static_cast<double>(system % 1021) / 1024;
}

/// A band centred on the diagonal, times the system's scale.
void set_band(const RowPlace& place, MatrixRow& row, std::initializer_list<Complex> values);

/// Drops what lies outside the matrix or its triangle.
void trim(const RowPlace& place, MatrixRow& row);

/// Makes the entry in `column` outweigh all the others.
void lead_with(Index column, RowPlace& place, MatrixRow& row);

/// Puts random values in the given columns and a dominant one on the diagonal.
void make_dominant(RowPlace& place, MatrixRow& row);

/// The side of the smallest square or cube with n points. A grid may end in a part of a line.
Index side_of(Index n, int dimensions);

}  // namespace solverbench
