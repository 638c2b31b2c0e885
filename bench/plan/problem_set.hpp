// Problems that differ only in shape and type, and who is to solve them.
#pragma once

#include <string>
#include <vector>

#include "bench/plan/user_system.hpp"
#include "core/description.hpp"
#include "files/system_store.hpp"
#include "generators/recipes.hpp"

namespace solverbench {

struct ProblemSet {
  ProblemKey key;
  std::vector<Shape> shapes;
  std::vector<ValueType> types;
  std::vector<Family> families;    ///< Of the solvers.
  SolverTest without;              ///< The built-in solvers to leave out, if any.
  Index entries = 0;               ///< Of a file's matrix.
  std::vector<std::string> notes;  ///< On how its files were read.
};

template <class T>
std::vector<T> given_or(const std::vector<T>& given, const std::vector<T>& otherwise) {
  return given.empty() ? otherwise : given;
}

[[noreturn]] void refuse_long_plan();

std::vector<Shape> product(const std::vector<Index>& sizes, const std::vector<Index>& batches,
                           const std::vector<Index>& counts);

/// Some flags select the families that have them. Says which leaves this one out, if any does.
std::optional<std::string> why_left_out(Family family, const ChosenOptions& flags);

/// Those that the flags leave in. Throws InputError if there is none.
std::vector<Family> families_of(const Recipe& recipe, const ChosenOptions& flags);

/// The system of the matrix at `path` in each family that fits it, its triangle and its product; or
/// if that is empty, the batch of --diagonals. Throws InputError as the loader does, and for a
/// matrix that may not be the one that is meant.
std::vector<ProblemSet> problems_of_file(const std::string& path, const Selection& selection,
                                         SystemStore& store);

}  // namespace solverbench
