#include "bench/run/controls.hpp"

#include "generators/from_recipe.hpp"

namespace solverbench {
namespace {

/// The same solver, type and options on a matrix that is easy for it.
Case control_of(const Case& id, const Shape& shape) {
  const ProblemKey& key = id.problem;
  ProblemKey easy{key.family, key.type, everyday_recipe(key.family), shape, key.seed, key.options};
  if (shape != key.shape) easy.options.grid.reset();
  return {easy, id.family, id.solver, estimate_entries(easy, recipe_named(easy.matrix))};
}

/// Whether it is the size of the arrays that fails, and neither n nor a count by itself.
bool fails_only_past_32_bits(const Case& id, const std::function<Status(const Case&)>& run) {
  const double most_unknowns = 0x1p31 / static_cast<double>(size_of(id.problem.type));
  const Shape shape = id.problem.shape;
  if (shape.unknowns() < most_unknowns) return false;
  constexpr Index few = 33;
  Shape just_below = shape;
  Index& longest = shape.n >= std::max(shape.batch, shape.rhs) ? just_below.n
                   : shape.batch > shape.rhs                   ? just_below.batch
                                                               : just_below.rhs;
  longest =
      static_cast<Index>(0.99 * static_cast<double>(longest) * most_unknowns / shape.unknowns());
  for (const Shape& smaller : {Shape{shape.n, std::min(shape.batch, few), std::min(shape.rhs, few)},
                               Shape{std::min(shape.n, few), shape.batch, shape.rhs}, just_below}) {
    if (smaller.unknowns() < most_unknowns && run(control_of(id, smaller)) != Status::pass)
      return false;
  }
  return true;
}

}  // namespace

void apply_controls(const Case& id, Verdict& verdict,
                    const std::function<Status(const Case&)>& run) {
  if (!is_wrong(verdict.status) || verdict.cause() == Cause::too_fast) return;
  if (verdict.cause() == Cause::pivot) {
    if (!fails_the_run(run(control_of(id, id.problem.shape)))) return;
    verdict.diagnosis.reset();
  }
  if (fails_only_past_32_bits(id, run)) verdict.diagnosis = {Cause::offset_32};
}

}  // namespace solverbench
