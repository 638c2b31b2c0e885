// Users' solvers, from shared libraries and from Python.
#pragma once

#include <solverbench/plugin.h>

#include "core/description.hpp"

namespace solverbench {

/// What a plug-in says of one solver, as data that can go to a process that never loads it.
struct PluginFacts {
  std::string path, name;
  std::string file;  ///< The same as `path`, unless that is the name of a Python module.
  Index family = 0, types = 0, layout = 0, flags = 0;
  bool analyzes = false, factors = false;
};

/// A .py file, or the name of a module where no file has that name.
bool is_python_plugin(const std::string& path);

struct LoadedSolver {
  PluginFacts facts;
  Description::Factory make;
  std::optional<FloatMode> float_mode;
};

/// The library stays loaded. Throws InputError for one that is not a sound plug-in.
std::vector<LoadedSolver> load_library(const std::string& path);

[[noreturn]] void refuse_plugin(const std::string& path, std::string_view cause);

/// Throws InputError for a solver that is badly described, or whose name is taken in its family.
void add_to_catalog(const LoadedSolver& solver, Catalog& catalog);

Description::Factory plugin_factory(const solverbench_plugin& plugin,
                                    const solverbench_solver& solver);

}  // namespace solverbench
