// PETSc's solvers: the named ones, and those of --petsc. module.cpp calls the library.
#include <fmt/format.h>

#include <iterator>
#include <sstream>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "solvers/available.hpp"
#include "solvers/module.hpp"
#include "solvers/petsc/options.hpp"

namespace solverbench {
namespace {

std::vector<std::string> words_of(const std::string& options) {
  std::istringstream text(options);
  return {std::istream_iterator<std::string>(text), {}};
}

/// The word after the option's last mention, or nothing if it has none.
std::optional<std::string> value_of(const std::string& options, std::string_view option) {
  const std::vector<std::string> words = words_of(options);
  const auto last = std::find(words.rbegin(), words.rend(), option);
  if (last == words.rend()) return std::nullopt;
  return last == words.rbegin() ? "" : *std::prev(last);
}

/// The tolerance is on the true residual. Where a method can stop on that, it is told to.
bool can_stop_on_true_residual(const std::string& options) {
  static const std::set<std::string> methods{"cg",   "fcg",   "pipecg", "cr",
                                             "gcr",  "gmres", "fgmres", "lgmres",
                                             "bcgs", "bicg",  "cgs",    "richardson"};
  return !value_of(options, "-ksp_norm_type") && !value_of(options, "-ksp_pc_side") &&
         methods.contains(value_of(options, "-ksp_type").value_or("gmres"));
}

KnownFault underflowing_norms() {
  return {"its norms underflow to zero, so it takes x = 0 for the solution or fails in its set-up",
          {},
          [](const ProblemKey&, const Traits& traits) {
            return traits.extreme_scale && traits.largest_entry < 1;
          },
          [](const ProblemKey&, const Verdict& verdict) {
            return verdict.symptom == Symptom::missed_tolerance ||
                   verdict.facts.message.ends_with("singular value as zero");
          }};
}

Description describe_ksp(const std::string& name, const std::string& options, Processor device) {
  const bool adds_gpu = device == Processor::gpu && !value_of(options, "-mat_type");
  return {.name = "petsc_" + name + (device == Processor::gpu ? "_gpu" : ""),
          .routine = "KSPSolve",
          .example = "solvers/petsc/module.cpp",
          .library = Library::petsc,
          .options = options + (adds_gpu ? " -mat_type aijcusparse" : ""),
          .family = Family::general,
          .device = device,
          .is_serial = device == Processor::cpu,
          .takes = {.format = Format::csr},
          .iterative = true,
          .asks_if_definite = true,
          .limits = {.types = {ValueType::f64}},
          .phases = three_phases,
          .blocking = three_phases,
          .faults = {underflowing_norms()}};
}

Description with_factory(Description solver) {
  if constexpr (SOLVERBENCH_HAS_PETSC) {
    solver.make = factory_in("petsc", solver, [solver](const Operands& operands) {
      return petsc_options_for(solver, operands.options);
    });
  }
  return solver;
}

Description describe_iteration(Iteration iteration, const std::string& preconditioner,
                               Processor device) {
  const bool is_cg = iteration == Iteration::cg;
  const std::string method = is_cg ? "cg" : "gmres";
  const std::string type =
      preconditioner == "boomeramg" ? "hypre -pc_hypre_type boomeramg" : preconditioner;
  Description solver = describe_ksp(method + "_" + preconditioner,
                                    fmt::format("-ksp_type {} -pc_type {}", method, type), device);
  solver.needs = {.full_diagonal = preconditioner != "jacobi", .positive_definite = is_cg};
  solver.algorithm.iteration = iteration;
  return with_factory(solver);
}

Description describe_mumps(Factorization factorization) {
  const bool is_cholesky = factorization == Factorization::cholesky;
  Description solver =
      describe_ksp(is_cholesky ? "mumps_cholesky" : "mumps",
                   fmt::format("-ksp_type preonly -pc_type {} -pc_factor_mat_solver_type mumps",
                               is_cholesky ? "cholesky" : "lu"),
                   Processor::cpu);
  solver.needs.positive_definite = is_cholesky;
  solver.iterative = false;
  solver.pivots = true;
  solver.faults.clear();
  solver.algorithm.factorization = factorization;
  solver.limits.fill_in = {factorization, Ordering::minimum_degree, Index{1} << 38};
  return with_factory(solver);
}

/// The first values, to tell it by, and a hash of all the words, so that other options differ.
std::string name_for(const std::string& options) {
  constexpr std::size_t longest = 24;
  std::string values;
  std::uint32_t hash = 2166136261;  // FNV-1a.
  for (const std::string& word : words_of(options)) {
    for (const unsigned char letter : word + ' ') hash = (hash ^ letter) * 16777619;
    const bool is_name = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
    if (is_name && values.size() + word.size() < longest) values += word + '_';
  }
  return fmt::format("user_{}{:06x}", values, hash >> 8);
}

Catalog users_petsc_solvers(const std::string& options) {
  constexpr std::size_t longest = 2000;
  if (options.size() > longest)
    throw InputError(fmt::format("--petsc: the options may be up to {} bytes long", longest));
  if (const auto words = words_of(options); words.empty() || !words[0].starts_with('-')) {
    throw InputError(fmt::format(
        "--petsc: '{}' does not begin with an option; write --petsc=\"-ksp_type cg -pc_type gamg\"",
        printable(options)));
  }
  Catalog solvers;
  const std::optional<std::string> type = value_of(options, "-mat_type");
  const bool names_gpu = type && (type->ends_with("cusparse") || type->ends_with("cuda"));
  for (const Processor device : {Processor::gpu, Processor::cpu}) {
    if (type && names_gpu != (device == Processor::gpu)) continue;
    Description solver = describe_ksp(name_for(options), options, device);
    solver.users_options = options;
    solvers.push_back(with_factory(solver));
  }
  return solvers;
}

}  // namespace

std::string petsc_options_for(const Description& solver, const Options& problem) {
  std::string options = solver.options;
  if (!solver.iterative) return options;
  if (can_stop_on_true_residual(options)) options += " -ksp_norm_type unpreconditioned";
  if (!value_of(options, "-ksp_rtol"))
    options += " -ksp_rtol " + shortest_text(tolerance_for(ValueType::f64, problem));
  if (!value_of(options, "-ksp_max_it"))
    options += fmt::format(" -ksp_max_it {}", problem.max_iterations);
  return options;
}

void add_petsc_solvers(const std::vector<std::string>& each_options, Catalog& catalog) {
  for (const std::string& options : each_options) {
    for (const Description& solver : users_petsc_solvers(options)) {
      const auto has_name = [&](const Description& other) { return other.name == solver.name; };
      if (std::none_of(catalog.begin(), catalog.end(), has_name)) catalog.push_back(solver);
    }
  }
}

std::optional<std::string> try_petsc_options(const std::string& options) {
  const Description solver = users_petsc_solvers(options).back();
  if (!solver.make) return std::nullopt;
  constexpr CsrIndex n = 4096;  // Enough for multigrid to have levels, and to use their options.
  Csr pattern;
  std::vector<double> values;
  for (CsrIndex row = 0; row < n; ++row) {
    for (CsrIndex column = std::max(row - 1, 0); column < std::min(row + 2, n); ++column) {
      pattern.column.push_back(column);
      values.push_back(column == row ? 2.5 : -1);
    }
    pattern.row_start.push_back(static_cast<CsrIndex>(values.size()));
  }
  std::vector<double> b(n, 1);
  std::vector<double> x(n);
  const Operands operands{.n = n,
                          .matrix = {.entries = pattern.entries(),
                                     .row_start = pattern.row_start.data(),
                                     .column = pattern.column.data(),
                                     .values = values.data()},
                          .b = b.data(),
                          .x = x.data()};
  try {
    const std::unique_ptr<Solver> trial = solver.make(operands);
    trial->analyze();
    trial->factor();
    trial->solve();
    const Outcome outcome = trial->outcome();
    if (outcome.converged && !outcome.remark.empty()) return "--petsc: " + outcome.remark;
  } catch (const CaseStopped&) {
    // They may need another matrix or a GPU. The cases themselves will say.
  }
  return std::nullopt;
}

Catalog petsc_ksp() {
  Catalog solvers;
  for (const Processor device : {Processor::gpu, Processor::cpu}) {
    for (const char* preconditioner : {"jacobi", "ilu", "gamg", "boomeramg"}) {
      for (const Iteration iteration : {Iteration::cg, Iteration::gmres})
        solvers.push_back(describe_iteration(iteration, preconditioner, device));
    }
  }
  for (const Factorization factorization : {Factorization::lu, Factorization::cholesky})
    solvers.push_back(describe_mumps(factorization));
  return solvers;
}

}  // namespace solverbench
