// Users' solvers, from shared libraries.
#pragma once

#include <solverbench/plugin.h>

#include "core/description.hpp"

namespace solverbench {

/// What a plug-in says of one solver, as data that can go to a process that never loads it.
struct PluginFacts {
  std::string path, name;
  Index family = 0, types = 0, layout = 0, flags = 0;
  bool analyzes = false, factors = false;
};

struct LoadedSolver {
  PluginFacts facts;
  Description::Factory make;
  std::optional<FloatMode> float_mode;
};

/// The library stays loaded. Throws InputError for one that is not a sound plug-in.
std::vector<LoadedSolver> load_plugin(const std::string& path);

/// Throws InputError where the catalog has that name in that family.
void add_to_catalog(const LoadedSolver& solver, Catalog& catalog);

Description::Factory plugin_factory(const solverbench_plugin& plugin,
                                    const solverbench_solver& solver);

}  // namespace solverbench
