#include "bench/run/cautions.hpp"

#include "generators/from_recipe.hpp"

namespace solverbench {
namespace {

class Prober {
 public:
  Prober(const Description& solver, const Case& passed, Supervisor& supervisor,
         const std::function<Status(const Case&)>& run)
      : solver_(solver), passed_(passed), supervisor_(supervisor), run_(run) {}

  bool finds(Caution caution) {
    const std::vector<Case>& cases = passing_cases(recipe_for(caution, solver_));
    if (caution == Caution::host_leak || caution == Caution::device_leak) {
      // Running out of time or of memory here proves nothing.
      const auto grows = [&] { return probe(cases.front(), {caution}) == ProbeResult::weakness; };
      // The GPU's gauge also counts other processes, which seldom grow through two probes.
      return !cases.empty() && grows() && (caution == Caution::host_leak || grows());
    }
    for (const Case& id : cases) {
      for (const Case& second : cases) {
        const bool is_wanted = caution == Caution::shared_state
                                   ? second.problem.type == id.problem.type
                                   : &second == &id;
        if (is_wanted && probe(id, {caution, second.problem}) != ProbeResult::nothing_found)
          return true;
      }
    }
    return false;
  }

 private:
  ProbeResult probe(const Case& id, const Probe& probe) {
    // Some solvers never return from input that they cannot take.
    const double limit_s = 5 + 1e-9 * static_cast<double>(20 * slowest_control_);
    return supervisor_.probe(id, probe, limit_s);
  }

  /// One large problem with several columns, and a small one in each type. Only a problem that the
  /// solver passes as it is can show a weakness.
  const std::vector<Case>& passing_cases(const std::string& recipe) {
    const auto [known, is_new] = cases_.try_emplace(recipe);
    std::vector<Case>& cases = known->second;
    if (!is_new) return cases;
    const auto add = [&](ValueType type, Shape shape, const Options& options) {
      const ProblemKey key{solver_.family,
                           type,
                           recipe,
                           shape,
                           passed_.problem.seed,
                           within(solver_.family, options)};
      const Case id{key, solver_.family, solver_.name, estimate_entries(key, recipe_named(recipe))};
      const Nanoseconds time = wall_time([&] {
        if (run_(id) == Status::pass) cases.push_back(id);
      });
      slowest_control_ = std::max(slowest_control_, time);
    };
    const std::set<ValueType>& types = solver_.limits.types;
    add(types.contains(ValueType::f64) ? ValueType::f64 : *types.begin(),
        {1025, solver_.takes.layout ? 3 : 1, solver_.takes.many_rhs ? 2 : 1}, {Triangle::upper});
    for (const ValueType type : types) add(type, {64}, {});
    constexpr double most_unknowns = 1 << 22;
    const ProblemKey& own = passed_.problem;
    if (cases.empty() && own.shape.unknowns() <= most_unknowns)
      add(own.type, own.shape, own.options);
    return cases;
  }

  const Description& solver_;
  const Case& passed_;
  Supervisor& supervisor_;
  const std::function<Status(const Case&)>& run_;
  std::map<std::string, std::vector<Case>> cases_;
  Nanoseconds slowest_control_ = 0;
};

}  // namespace

std::vector<Caution> find_cautions(const Description& solver, const Case& passed,
                                   Supervisor& supervisor,
                                   const std::function<Status(const Case&)>& run) {
  Prober prober(solver, passed, supervisor, run);
  std::vector<Caution> found;
  for (const Caution caution : every<Caution>()) {
    if (can_have(caution, solver) && prober.finds(caution)) found.push_back(caution);
  }
  return found;
}

}  // namespace solverbench
