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

/// What the Python package adds to plugin.h, where a worker runs inside its interpreter. It is no
/// public interface; python/solverbench/_abi.py has its twin.
struct Interpreter {
  enum Admission { admitted, skipped, unsupported, failed };

  /// Sets `text` to the module's file, or returns null and sets it to why it cannot be loaded.
  const solverbench_plugin* (*describe)(const char* path, const char** text);
  /// Called once the arrays are set. A refusal leaves its reason in the call's `error`.
  Admission (*admit)(solverbench_call*);
  /// See `Solver::own_answer`. A failure sets the call's `error`.
  const void* (*own_answer)(solverbench_call*);
};

/// A .py file, or the name of a module where no file has that name.
bool is_python_plugin(const std::string& path);

struct LoadedSolver {
  PluginFacts facts;
  Description::Factory make;
  std::optional<FloatMode> float_mode;
};

/// The library stays loaded. Throws InputError for one that is not a sound plug-in.
std::vector<LoadedSolver> load_plugin(const std::string& path, const Interpreter* interpreter);

/// Throws InputError where the catalog has that name in that family. A solver of a library that
/// came after the first release gives way instead, since the plug-in may be older.
void add_to_catalog(const LoadedSolver& solver, Catalog& catalog);

Description::Factory plugin_factory(const solverbench_plugin& plugin,
                                    const solverbench_solver& solver,
                                    const Interpreter* interpreter);

}  // namespace solverbench
