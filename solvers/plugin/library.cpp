#include <dlfcn.h>
#include <fmt/format.h>

#include <cstddef>
#include <cstring>
#include <filesystem>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "solvers/plugin/plugin.hpp"

namespace solverbench {
namespace {

[[noreturn]] void refuse(const std::string& path, std::string_view cause) {
  throw InputError(fmt::format("--plugin: {}: {}", path, printable(cause)));
}

const char* what_is_wrong(const solverbench_solver& solver) {
  constexpr std::size_t longest_name = 64;
  const std::string_view name = solver.name != nullptr ? solver.name : "";
  if (name.empty() || name.size() > longest_name ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string_view::npos) {
    return "its name must be 1 to 64 lower-case letters, digits and _";
  }
  if (solver.family < SOLVERBENCH_GTSV ||
      solver.family >= SOLVERBENCH_GTSV + std::ssize(family_table)) {
    return "its family is not one of SOLVERBENCH_GTSV to SOLVERBENCH_GBSV";
  }
  if (solver.types <= 0 || solver.types >= 2 * SOLVERBENCH_C128) {
    return "its types must be some of SOLVERBENCH_F32, F64, C64 and C128";
  }
  if (solver.layout < 0 || solver.layout > SOLVERBENCH_MIDDLE) return "its layout is unknown";
  if (solver.flags < 0 || solver.flags >= 2 * SOLVERBENCH_B_STRIDES)
    return "it has an unknown flag";
  const auto family = static_cast<Family>(solver.family - SOLVERBENCH_GTSV);
  if ((solver.flags & SOLVERBENCH_ANY_STRIDES) == 0) {
    if (solver.layout == SOLVERBENCH_MIDDLE)
      return "SOLVERBENCH_MIDDLE needs SOLVERBENCH_ANY_STRIDES";
  } else if (!is_banded(family) || solver.layout == SOLVERBENCH_ONE_MATRIX ||
             (solver.flags & SOLVERBENCH_PACKED) != 0) {
    return "SOLVERBENCH_ANY_STRIDES is for a banded batch that is not packed";
  }
  if (is_product(family) && (solver.flags & (SOLVERBENCH_IN_PLACE | SOLVERBENCH_ITERATIVE)) != 0) {
    return "a product can be neither in place nor iterative";
  }
  return solver.solve == nullptr ? "it has no solve function" : nullptr;
}

Description description_from(const PluginFacts& facts) {
  const auto has = [&](Index flag) { return (facts.flags & flag) != 0; };
  const auto family = static_cast<Family>(facts.family - SOLVERBENCH_GTSV);
  const bool stable = has(SOLVERBENCH_PIVOTS) || !eliminates(family);
  const bool promises_more = has(SOLVERBENCH_NEEDS_DEFINITE | SOLVERBENCH_ITERATIVE);
  Description solver{
      .name = facts.name,
      .plugin = facts.path,
      .plugin_file = facts.file,
      .family = family,
      .device = has(SOLVERBENCH_ON_GPU) ? Processor::gpu : Processor::cpu,
      .takes = {.format = is_banded(family) ? Format::band : Format::csr,
                .many_rhs = has(SOLVERBENCH_MANY_RHS),
                .packed = has(SOLVERBENCH_PACKED),
                .one_stride = !has(SOLVERBENCH_ANY_STRIDES),
                .corners = has(SOLVERBENCH_PERIODIC) ? Corners::too : Corners::never,
                .any_strides = has(SOLVERBENCH_ANY_STRIDES),
                .b_strides = has(SOLVERBENCH_B_STRIDES)},
      .pivots = stable,
      .iterative = has(SOLVERBENCH_ITERATIVE),
      .needs = {.dominant = !stable && !promises_more,
                .full_diagonal = is_triangular(family) && !has(SOLVERBENCH_REPORTS_SINGULAR),
                .positive_definite = has(SOLVERBENCH_NEEDS_DEFINITE)},
      .reports_zero_column = has(SOLVERBENCH_REPORTS_SINGULAR)};
  if (facts.layout != SOLVERBENCH_ONE_MATRIX)
    solver.takes.layout = static_cast<Layout>(facts.layout - SOLVERBENCH_STRIDED);
  std::erase_if(solver.limits.types,
                [&](ValueType type) { return (facts.types >> static_cast<int>(type)) % 2 == 0; });
  if (facts.analyzes) solver.phases.insert(Phase::analyze);
  if (facts.factors) solver.phases.insert(Phase::factor);
  if (has(SOLVERBENCH_BLOCKS)) solver.blocking = solver.phases;
  if (has(SOLVERBENCH_OVERWRITES_MATRIX)) {
    solver.overwrites = {Input::values};
    for (Index k = -band_of(family).lower; k <= band_of(family).upper; ++k)
      solver.overwrites.insert(Input::diagonal(k));
  }
  if (has(SOLVERBENCH_IN_PLACE)) solver.overwrites.insert(Input::b);
  return solver;
}

/// In this version's form, with zeros for the fields that the plug-in's own lacks.
std::vector<solverbench_solver> solvers_of(const solverbench_plugin& plugin,
                                           const std::string& path) {
  constexpr Index first_size = offsetof(solverbench_solver, user_data);
  constexpr Index second_size = first_size + sizeof(void*);
  const Index size = plugin.version == 1       ? first_size
                     : plugin.solver_size == 0 ? second_size
                                               : plugin.solver_size;
  if (size < first_size) refuse(path, "its solver_size is not the size of a solverbench_solver");
  std::vector<solverbench_solver> solvers(plugin.count);
  for (Index k = 0; k < plugin.count; ++k) {
    std::memcpy(&solvers[k], reinterpret_cast<const char*>(plugin.solvers) + k * size,
                std::min<std::size_t>(size, sizeof(solverbench_solver)));
  }
  return solvers;
}

const solverbench_plugin* open_library(const std::string& path, std::optional<FloatMode>& mode) {
  const ScopedFloatMode its_own(mode);
  // Without a slash, dlopen would search the system's folders and not this one.
  const std::string file = path.find('/') == std::string::npos ? "./" + path : path;
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) refuse(path, dlerror());
  const auto describe =
      reinterpret_cast<decltype(&solverbench_describe)>(dlsym(library, "solverbench_describe"));
  if (describe == nullptr) {
    refuse(path, "it has no symbol solverbench_describe, which SOLVERBENCH_PLUGIN defines");
  }
  return describe();
}

const solverbench_plugin* import_module(const std::string& path, const Interpreter& interpreter,
                                        std::string& file) {
  const char* text = "";
  const solverbench_plugin* plugin = interpreter.describe(path.c_str(), &text);
  if (plugin == nullptr) refuse(path, text);
  file = text;
  return plugin;
}

}  // namespace

bool is_python_plugin(const std::string& path) {
  std::error_code absent;
  return path.ends_with(".py") ||
         (!path.empty() && path.find('/') == std::string::npos && !path.ends_with(".so") &&
          !std::filesystem::is_regular_file(path, absent));
}

std::vector<LoadedSolver> load_plugin(const std::string& path, const Interpreter* interpreter) {
  if (!is_python_plugin(path)) interpreter = nullptr;
  std::optional<FloatMode> mode = current_float_mode();
  std::string file = path;
  const solverbench_plugin* plugin =
      interpreter != nullptr ? import_module(path, *interpreter, file) : open_library(path, mode);
  if (plugin == nullptr) refuse(path, "solverbench_describe returned null");
  if (plugin->version < 1 || plugin->version > SOLVERBENCH_PLUGIN_VERSION) {
    refuse(path, fmt::format("it was built for version {} of the interface, and this is version {}",
                             plugin->version, SOLVERBENCH_PLUGIN_VERSION));
  }
  if (plugin->count < 1 || plugin->solvers == nullptr) refuse(path, "it lists no solver");
  std::vector<LoadedSolver> loaded;
  for (const solverbench_solver& solver : solvers_of(*plugin, path)) {
    if (const char* cause = what_is_wrong(solver)) {
      refuse(path, fmt::format("solver {} is badly described: {}", loaded.size(), cause));
    }
    loaded.push_back(
        {PluginFacts{path, solver.name, file, solver.family, solver.types, solver.layout,
                     solver.flags, solver.analyze != nullptr, solver.factor != nullptr},
         plugin_factory(*plugin, solver, interpreter), mode});
  }
  return loaded;
}

void add_to_catalog(const LoadedSolver& solver, Catalog& catalog) {
  Description description = description_from(solver.facts);
  description.make = solver.make;
  description.float_mode = solver.float_mode;
  const auto other = std::find_if(catalog.begin(), catalog.end(), [&](const Description& known) {
    return known.family == description.family && known.name == description.name;
  });
  if (other != catalog.end()) {
    if (other->is_users() || is_in_first_release(other->library))
      refuse(description.plugin, "there is already a solver named " + other->name);
    catalog.erase(other);
  }
  catalog.push_back(std::move(description));
}

}  // namespace solverbench
