// The entry of each module that is made from the list of adapters.
#include <algorithm>

#include "solvers/catalog.hpp"
#include "solvers/module.hpp"

namespace solverbench {

Solver* solverbench_make(const Operands& operands, const ModuleRequest& request) {
  static const Catalog catalog = built_in_solvers();
  const auto is_wanted = [&](const Description& solver) {
    return solver.family == request.family && solver.name == request.variant;
  };
  return std::ranges::find_if(catalog, is_wanted)->make(operands).release();
}

}  // namespace solverbench
