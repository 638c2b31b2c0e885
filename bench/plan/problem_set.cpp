#include "bench/plan/problem_set.hpp"

#include <algorithm>

#include "bench/plan/lists.hpp"
#include "reports/sentences.hpp"

namespace solverbench {
namespace {

std::vector<Family> families_that_hold(Family family) {
  if (!is_banded(family)) return {family};
  return families_where([&](Family other) {
    const bool is_wider = has_fixed_width(other) && band_of(other).holds(band_of(family));
    return other == family || is_wider || is_general_solve(other);
  });
}

}  // namespace

void refuse_long_plan() {
  throw InputError(fmt::format(
      "--n, --batch, --rhs and --matrix give more than the limit of {} cases", most_cases));
}

std::vector<Shape> product(const std::vector<Index>& sizes, const std::vector<Index>& batches,
                           const std::vector<Index>& counts) {
  if (std::ssize(sizes) * std::ssize(batches) * std::ssize(counts) > most_cases) refuse_long_plan();
  std::vector<Shape> shapes;
  for (const Index n : sizes) {
    for (const Index batch : batches) {
      for (const Index rhs : counts) shapes.push_back({n, batch, rhs});
    }
  }
  return shapes;
}

std::optional<std::string> why_left_out(Family family, const ChosenOptions& flags) {
  if (flags.kl && !has_any_width(family)) return "--bands goes with the family gbsv";
  if (flags.operation.value_or(Operation::n) != Operation::n && !facts_of(family).has_operation)
    return "--op goes with a file, or with the families trsv and spmv";
  if (flags.grid && !is_banded(family)) return "--grid goes with the banded families";
  if (flags.periodic && !has_fixed_width(family)) {
    return is_banded(family) ? "--periodic goes with the families gtsv and gpsv"
                             : "--periodic does not go with a family that is not banded";
  }
  return std::nullopt;
}

std::vector<Family> families_of(const Recipe& recipe, const ChosenOptions& flags) {
  std::vector<Family> families = recipe.families;
  std::erase_if(families, [&](Family family) { return why_left_out(family, flags).has_value(); });
  if (!families.empty()) return families;
  const Family first = recipe.families.front();
  throw InputError(fmt::format("{}, and the recipe {} is for {}",
                               why_left_out(first, flags).value(), recipe.name, name_of(first)));
}

std::vector<ProblemSet> problems_of_file(const std::string& path, const Selection& selection,
                                         SystemStore& store) {
  UserSystem system = load_system(selection, {{path}, {selection.b_file}});
  if (system.doubt) throw InputError(*system.doubt);
  const ProblemKey& key = system.key;
  if (system.nonzero_ends > 0) {
    const Note ends{Note::ends_left_out, static_cast<double>(system.nonzero_ends)};
    system.notes.push_back(key.matrix_file + ": " + notes_text({ends}, key).front());
  }
  system.key.stored = store.add(system.numbers);
  std::vector<Family> families{key.family};
  std::vector<Shape> shapes =
      product({key.shape.n}, {key.shape.batch}, given_or(selection.rhs, {1}));
  Index entries = (band_of(key.family, key.options).diagonals() + 1) * key.shape.n;
  if (!key.file_layout) {
    families = {key.family, Family::trsv, Family::spmv};
    // The first is the one that the answer is about.
    if (system.means_triangle) std::swap(families[0], families[1]);
    shapes = product({key.shape.n}, given_or(selection.batch, {1}),
                     given_or(selection.rhs, {key.shape.rhs}));
    entries = std::max(system.numbers.matrix.pattern.entries(), key.shape.n);
  }
  std::vector<ProblemSet> sets;
  sets.reserve(families.size());
  for (const Family family : families) {
    sets.push_back({.key = system.key_in(family),
                    .shapes = shapes,
                    .types = system.types,
                    .families = families_that_hold(family),
                    .entries = entries});
  }
  sets.front().notes = std::move(system.notes);
  return sets;
}

}  // namespace solverbench
