#include "bench/run/hard_cases.hpp"

#include "generators/from_recipe.hpp"

namespace solverbench {

std::vector<Case> hard_cases_like(const Case& id, const Description& solver) {
  // In these, each unknown depends on distant ones, which a truncated method leaves out.
  std::vector<std::string> names{"poisson", "beam",         "weak_patches", "hyperdiffusion",
                                 "chain",   "laplacian_2d", "convection_2d"};
  if (solver.pivots && eliminates(solver.family))
    names.insert(names.end(), {"needs_pivoting", "mixed_batch", "saddle_point"});
  std::vector<Case> cases;
  for (const std::string& name : names) {
    const Recipe& recipe = recipe_named(name);
    ProblemKey key = id.problem;
    key.matrix = name;
    if (std::ranges::count(recipe.families, key.family) > 0 && !why_no_matrix(key, recipe))
      cases.push_back({key, id.family, id.solver, estimate_entries(key, recipe)});
  }
  return cases;
}

}  // namespace solverbench
