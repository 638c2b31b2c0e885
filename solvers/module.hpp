// Adapters in shared libraries of their own, which a worker loads when a case needs one. So the
// program neither links their libraries, parts of which are under the GPL, nor waits for them.
#pragma once

#include "core/description.hpp"

namespace solverbench {

struct ModuleRequest {
  std::string variant;  ///< A solver's name, or PETSc's options.
  /// Between any two memories. It waits for all the device's work, before and after.
  void (*copy)(void* to, const void* from, Index bytes);
  Processor device;
};

/// Each module defines it. The caller owns the solver.
extern "C" [[gnu::visibility("default")]] Solver* solverbench_make(const Operands& operands,
                                                                   const ModuleRequest& request);

/// Stops the case as skipped where the module cannot be loaded.
std::unique_ptr<Solver> make_in_module(Library library, const Operands& operands,
                                       std::string variant, Processor device = Processor::cpu);

/// The reason of a case whose optional library is missing; it says how to get it.
std::optional<std::string> how_to_get(Library library);

}  // namespace solverbench
