// What the user asked for, once the flags have been parsed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/record.hpp"

namespace solverbench {

enum class Suite { quick, full, validate, large };
constexpr auto names(Suite) { return std::array{"quick", "full", "validate", "large"}; }

constexpr bool is_timed(Suite suite) { return suite == Suite::quick || suite == Suite::full; }

/// Decides the plan. An empty list leaves the choice to the suite.
struct Selection {
  std::string filter;
  Suite suite = Suite::quick;
  std::vector<Index> n, batch, rhs;
  std::vector<ValueType> types;
  std::vector<std::string> matrices;
  std::string b_file;
  std::string diagonals;
  std::optional<Layout> layout;
  ChosenOptions options;
  std::uint64_t seed = 1;
};

/// Decides how each case is run.
struct Settings {
  int device = 0;
  bool device_wraps = false;  ///< It is a rank on this node, and ranks may outnumber GPUs.
  Cache cache = Cache::cold;
  double timeout_s = 120;
  bool timed = true;
  std::vector<std::string> plugins;
  std::vector<std::string> petsc;  ///< The options of each of the user's PETSc solvers.
  std::optional<Index> threads;    ///< Of a worker that shares the cores with others.
};

/// How this program was started, so that the commands that it prints can be pasted.
struct Invocation {
  std::string program;
  std::vector<std::string> arguments;
};

}  // namespace solverbench
