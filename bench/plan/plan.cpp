#include "bench/plan/plan.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <unordered_set>

#include "bench/plan/filter.hpp"
#include "bench/plan/folder.hpp"
#include "bench/plan/lists.hpp"
#include "bench/plan/problem_set.hpp"
#include "bench/plan/routine_names.hpp"
#include "bench/plan/suites.hpp"
#include "generators/from_recipe.hpp"

namespace solverbench {
namespace {

namespace fs = std::filesystem;

bool gives_sizes(const Selection& selection) {
  return !selection.n.empty() || !selection.batch.empty() || !selection.rhs.empty();
}

bool gives_shapes(const Selection& selection) {
  return gives_sizes(selection) || selection.options.grid;
}

bool contains(const auto& list, const auto& item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

/// A recipe's name wins over a file's; ./NAME is the file.
bool names_a_file(const std::string& matrix) {
  std::error_code absent;
  return find_recipe(matrix) == nullptr &&
         (fs::exists(matrix, absent) || matrix.find_first_of("./") != std::string::npos);
}

void check_grid_flags(const Selection& selection) {
  const ChosenOptions& flags = selection.options;
  if (!flags.grid) {
    if (flags.halo || flags.coefficients)
      throw InputError("--halo and --coefficients go with --grid");
    if (flags.periodic_axes) throw InputError("--periodic: it takes axes only beside --grid");
    return;
  }
  if (!selection.n.empty() || !selection.batch.empty())
    throw InputError("--grid gives the sizes, so leave --n and --batch out");
  if (constexpr Index most = 1024;
      std::ranges::any_of(selection.rhs, [](Index fields) { return fields > most; }))
    throw InputError(fmt::format("--rhs: a cell of a grid holds up to {} fields", most));
  if (flags.gap > 0) throw InputError("--grid gives the strides, so use --halo in place of --gap");
  if (!selection.diagonals.empty() ||
      std::any_of(selection.matrices.begin(), selection.matrices.end(), names_a_file)) {
    throw InputError("--grid takes its matrices from a recipe, not from a file");
  }
}

/// NVIDIA has no routine for a wide band, so people give it to a direct solver of general batches,
/// or to cuDSS. Eigen's is already one of the family's own.
bool is_rival_on_a_wide_band(const Description& solver) {
  if (!is_general_solve(solver.family) || solver.iterative) return false;
  if (solver.library == Library::cudss) return solver.algorithm.factorization == Factorization::lu;
  return solver.takes.layout && solver.library != Library::eigen;
}

class Planner {
 public:
  Planner(const Selection& selection, const Catalog& catalog)
      : selection_(selection), catalog_(catalog) {}

  Plan plan() {
    check_grid_flags(selection_);
    if (selection_.layout && selection_.diagonals.empty()) {
      throw InputError("--layout goes with --diagonals; recipes run in every layout");
    }
    if (!selection_.diagonals.empty()) {
      claim_name(matrix_name_of(selection_.diagonals), selection_.diagonals);
      add(problems_of_file(selection_.diagonals, selection_, plan_.store).front());
    } else if (selection_.matrices.empty()) {
      add_suite();
    }
    for (const std::string& matrix : selection_.matrices) {
      if (!names_a_file(matrix)) {
        add_recipe(matrix);
      } else if (std::error_code absent; fs::is_directory(matrix, absent)) {
        add_folder(matrix);
      } else {
        for (const ProblemSet& set : read(matrix, selection_)) add(set);
      }
    }
    if (plan_.cases.empty() && others_.empty() && !plan_.bad_files.empty()) {
      throw InputError(fmt::to_string(fmt::join(plan_.bad_files, "\n")));
    }
    if (plan_.cases.empty()) {
      filter_.refuse_for_matching_nothing(others_, hint_for_routine(selection_.filter, catalog_));
    }
    return std::move(plan_);
  }

 private:
  void claim_name(const std::string& name, const std::string& source) {
    const std::string& first = sources_.emplace(name, source).first->second;
    if (first == source) return;
    throw InputError(
        fmt::format("--matrix: {} and {} would both give cases named '{}'", first, source, name));
  }

  std::vector<ProblemSet> read(const std::string& path, Selection selection) {
    claim_name(matrix_name_of(path), path);
    selection.diagonals.clear();
    return problems_of_file(path, selection, plan_.store);
  }

  void add_folder(const std::string& folder) {
    for (const auto& [path, b] : entries_of(folder)) {
      Selection selection = selection_;
      if (selection.b_file.empty() && selection.rhs.empty()) selection.b_file = b;
      std::vector<ProblemSet> sets;
      try {
        sets = read(path, selection);
      } catch (const InputError& error) {
        plan_.bad_files.emplace_back(error.what());
      }
      for (const ProblemSet& set : sets) add(set);
    }
  }

  void add_suite() {
    std::set<Family> families;
    for (const SuiteRow& row : rows_) {
      const bool is_default = families.insert(row.family).second;
      if (gives_shapes(selection_) && !is_default) continue;
      for (const std::string& recipe : row.recipes) add_row(row, recipe);
    }
  }

  /// In the shapes that the suite has for it, and for the family's default recipe.
  void add_recipe(const std::string& name) {
    claim_name(name, name);
    for (const Family family : families_of(recipe_named(name), selection_.options)) {
      const std::string default_recipe = facts_of(family).default_recipe;
      for (const SuiteRow& row : rows_) {
        if (row.family != family) continue;
        if (row.recipes == std::vector{default_recipe} || contains(row.recipes, name)) {
          add_row(row, name);
        }
        if (gives_shapes(selection_)) break;
      }
    }
  }

  void add_row(const SuiteRow& row, const std::string& recipe) {
    if (!selection_.b_file.empty()) throw InputError("--b goes with --matrix=FILE, not a recipe");
    if (why_left_out(row.family, selection_.options)) return;
    // On a grid, gbsv runs only if --bands or one of its own recipes asks for it.
    if (selection_.options.grid && !selection_.options.kl && has_any_width(row.family) &&
        recipe_named(recipe).families.size() > 1) {
      return;
    }
    ProblemSet set{
        {.family = row.family, .matrix = recipe}, row.shapes, row.types, {row.family}, row.without};
    if (gives_shapes(selection_)) {
      set.shapes = product(given_or(selection_.n, {1023, 1024, 1025}),
                           given_or(selection_.batch, {1}), given_or(selection_.rhs, {1}));
      set.types.assign(all_types.begin(), all_types.end());
    }
    if (selection_.options.grid && selection_.types.empty())
      std::erase_if(set.types, has_imaginary_part);
    if (!selection_.types.empty()) {
      std::erase_if(set.types, [&](ValueType type) { return !contains(selection_.types, type); });
    }
    for (const Options& options : row.options) {
      set.key.options = within(row.family, with_chosen(selection_.options, options));
      set.key.options.grid ? add_sweeps(set) : add(set);
    }
  }

  void add_sweeps(ProblemSet set) {
    if (set.key.options.gap > 0) return;  // A suite's grids cannot have the one that --gap gives.
    Grid grid = sweep_of(set.key.options).value();
    for (const Index fields : given_or(selection_.rhs, {grid.fields})) {
      grid.fields = fields;
      for (const Grid& sweep : grid.sweeps()) {
        set.key.options = along(sweep, set.key.options);
        set.shapes = {shape_of(sweep)};
        add(set);
      }
    }
  }

  std::vector<const Description*> solvers_for(const ProblemSet& set) const {
    std::vector<const Description*> solvers;
    const bool has_rivals =
        has_any_width(set.key.family) && is_timed(selection_.suite) && !set.key.options.grid;
    for (const Description& solver : catalog_) {
      const bool is_left_out = !solver.is_users() && set.without && set.without(solver);
      // A plug-in's author who asks for periodic systems should learn why it gets none.
      const bool suits = solver.suits_corners(set.key.options.periodic) ||
                         (solver.library == Library::plugin && selection_.options.periodic);
      const bool is_wanted =
          contains(set.families, solver.family) || (has_rivals && is_rival_on_a_wide_band(solver));
      if (is_wanted && suits && solver.suits_grid(set.key.options) && !is_left_out)
        solvers.push_back(&solver);
    }
    return solvers;
  }

  void add(const ProblemSet& set) {
    for (const std::string& file : {set.key.matrix_file, set.key.b_file}) {
      if (!file.empty()) plan_.files.push_back(file);
    }
    plan_.notes.insert(plan_.notes.end(), set.notes.begin(), set.notes.end());
    const std::vector<const Description*> solvers = solvers_for(set);
    // Before the filter, so that a plan that is far too long is refused at once.
    constexpr Index filtered_share = 20;
    considered_ += std::ssize(set.shapes) * std::ssize(set.types) * std::ssize(solvers);
    if (considered_ > most_cases * (selection_.filter.empty() ? 1 : filtered_share))
      refuse_long_plan();
    ProblemKey key = set.key;
    key.seed = selection_.seed;
    for (const Shape& shape : set.shapes) {
      for (const ValueType type : set.types) {
        key.shape = shape;
        key.type = type;
        if (!problems_.insert(problem_name(key)).second) continue;
        const Index entries =
            set.entries > 0 ? set.entries : estimate_entries(key, recipe_named(key.matrix));
        for (const Description* solver : solvers) add({key, solver->family, solver->name, entries});
      }
    }
  }

  void add(Case id) {
    if (std::string name = case_name(id); filter_.matches(name)) {
      if (std::ssize(plan_.cases) == most_cases) refuse_long_plan();
      plan_.cases.push_back(std::move(id));
    } else if (constexpr Index enough = 30'000; std::ssize(others_) < enough) {
      others_.push_back(std::move(name));
    }
  }

  const Selection& selection_;
  const Catalog& catalog_;
  Filter filter_{selection_.filter};
  std::vector<SuiteRow> rows_ = rows_of(selection_.suite);
  Plan plan_;
  Index considered_ = 0;
  std::vector<std::string> others_;  // Some that the filter left out, for a suggestion.
  std::map<std::string, std::string> sources_;
  std::unordered_set<std::string> problems_;
};

}  // namespace

Plan make_plan(const Selection& selection, const Catalog& catalog) {
  return Planner(selection, catalog).plan();
}

bool is_there_to_load_a_gpu(const Selection& selection, const Case& id) {
  // A general system costs far more for each unknown.
  const double large_unknowns = is_general_solve(id.problem.family) ? 200'000 : 1 << 20;
  return is_timed(selection.suite) && !gives_shapes(selection) && id.problem.matrix_file.empty() &&
         id.problem.shape.unknowns() >= large_unknowns;
}

}  // namespace solverbench
