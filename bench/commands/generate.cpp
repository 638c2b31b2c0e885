#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/commands/commands.hpp"
#include "bench/plan/problem_set.hpp"
#include "core/errors.hpp"
#include "files/matrix_file.hpp"
#include "generators/make_problem.hpp"
#include "generators/recipes.hpp"

namespace solverbench {

ExitStatus generate_command(const GenerateOptions& options) {
  ProblemKey key = options.problem;
  const Recipe& recipe = recipe_named(key.matrix);
  key.family = options.family.value_or(families_of(recipe, options.band).front());
  if (std::count(recipe.families.begin(), recipe.families.end(), key.family) == 0) {
    throw InputError(
        fmt::format("--family: the recipe {} has no {} form", key.matrix, name_of(key.family)));
  }
  if (const auto reason = why_left_out(key.family, options.band))
    throw InputError(fmt::format("{}, and --family is {}", *reason, name_of(key.family)));
  key.options = with_chosen(options.band);
  const bool is_batch = key.shape.batch > 1 || options.layout;
  const SaveOptions save{options.form.value_or(is_batch ? FileForm::diagonals : FileForm::mtx),
                         options.layout.value_or(Layout::strided), options.gzip};
  if (save.form == FileForm::mtx && is_batch) {
    throw InputError("--format: Matrix Market holds one system; a batch is diagonals or raw");
  }
  if (save.form != FileForm::mtx && (!is_banded(key.family) || key.shape.rhs > 1)) {
    throw InputError("--format: diagonals hold banded systems with one right-hand side each");
  }
  if (save.form == FileForm::raw && save.gzip)
    throw InputError("--gzip: raw binary is never zipped");
  if (key.shape.unknowns() > largest_dimension) {
    throw InputError(
        fmt::format("--n: a file holds at most {} unknowns in all", largest_dimension));
  }
  if (options.folder.empty()) throw InputError("--out: the folder's name is empty");
  fmt::print("Wrote {} in {}\n",
             fmt::join(save_problem(make_problem(key), options.folder, {save}), ", "),
             options.folder);
  return all_well;
}

}  // namespace solverbench
