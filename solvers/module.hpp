// The adapters' code is in shared libraries, which a worker loads when a case needs one. So the
// program starts at once, works without NVIDIA's libraries, and links nothing under the GPL.
#pragma once

#include <filesystem>

#include "core/description.hpp"

namespace solverbench {

struct ModuleRequest {
  std::string variant;  ///< A solver's name, or PETSc's options.
  /// Between any two memories. It waits for all the device's work, before and after.
  void (*copy)(void* to, const void* from, Index bytes);
  Processor device;
  Family family;
};

/// Each module defines it. The caller owns the solver.
extern "C" [[gnu::visibility("default")]] Solver* solverbench_make(const Operands& operands,
                                                                   const ModuleRequest& request);

/// share/solverbench beside this program, unless a worker in Python changes it.
std::filesystem::path& module_folder();

/// A function of the module or of a library that it links. Null if that cannot be loaded.
void* find_in_module(const std::string& module, const char* symbol);

/// It stops a case as skipped where the module cannot be loaded. `variant` gives that of the
/// request, which by default is the solver's name.
Description::Factory factory_in(const std::string& module, const Description& solver,
                                std::function<std::string(const Operands&)> variant = {});

/// The reason of a case whose optional library is missing; it says how to get it.
std::optional<std::string> how_to_get(Library library);

}  // namespace solverbench
