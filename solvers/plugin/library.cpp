#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>
#include <span>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "solvers/plugin/plugin.hpp"

namespace solverbench {
namespace {

[[noreturn]] void refuse_description(const std::string& path, std::string_view name,
                                     const char* cause) {
  refuse_plugin(path,
                fmt::format("the solver '{}' is badly described: {}", shortened(name, 64), cause));
}

const char* what_is_wrong(const PluginFacts& solver) {
  constexpr std::size_t longest_name = 64;
  const std::string_view name = solver.name;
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
  return nullptr;
}

Description description_from(const PluginFacts& facts) {
  const auto has = [&](Index flag) { return (facts.flags & flag) != 0; };
  const auto family = static_cast<Family>(facts.family - SOLVERBENCH_GTSV);
  const bool pivots = has(SOLVERBENCH_PIVOTS) || !eliminates(family);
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
      .pivots = pivots,
      .iterative = has(SOLVERBENCH_ITERATIVE),
      .needs = {.dominant = !pivots && !promises_more,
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

const solverbench_plugin* open_library(const std::string& path, std::optional<FloatMode>& mode) {
  const ScopedFloatMode its_own(mode);
  // Without a slash, dlopen would search the system's folders and not this one.
  const std::string file = path.find('/') == std::string::npos ? "./" + path : path;
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) refuse_plugin(path, dlerror());
  const auto describe =
      reinterpret_cast<decltype(&solverbench_describe)>(dlsym(library, "solverbench_describe"));
  if (describe == nullptr) {
    refuse_plugin(path, "it has no symbol solverbench_describe, which SOLVERBENCH_PLUGIN defines");
  }
  return describe();
}

}  // namespace

bool is_python_plugin(const std::string& path) {
  std::error_code absent;
  return path.ends_with(".py") ||
         (!path.empty() && path.find('/') == std::string::npos && !path.ends_with(".so") &&
          !std::filesystem::is_regular_file(path, absent));
}

void refuse_plugin(const std::string& path, std::string_view cause) {
  throw InputError(fmt::format("--plugin: {}: {}", path, printable(cause)));
}

std::vector<LoadedSolver> load_library(const std::string& path) {
  std::optional<FloatMode> mode = current_float_mode();
  const solverbench_plugin* plugin = open_library(path, mode);
  if (plugin == nullptr) refuse_plugin(path, "solverbench_describe returned null");
  if (plugin->version != SOLVERBENCH_PLUGIN_VERSION) {
    refuse_plugin(path,
                  fmt::format("it was built on version {} of plugin.h, and this is version {}; "
                              "rebuild it with this release's header",
                              plugin->version, SOLVERBENCH_PLUGIN_VERSION));
  }
  if (plugin->count < 1 || plugin->solvers == nullptr) refuse_plugin(path, "it lists no solver");
  std::vector<LoadedSolver> loaded;
  for (const solverbench_solver& solver : std::span(plugin->solvers, plugin->count)) {
    const std::string name = solver.name != nullptr ? solver.name : "";
    if (solver.solve == nullptr) refuse_description(path, name, "it has no solve function");
    loaded.push_back(
        {PluginFacts{path, name, path, solver.family, solver.types, solver.layout, solver.flags,
                     solver.analyze != nullptr, solver.factor != nullptr},
         plugin_factory(*plugin, solver), mode});
  }
  return loaded;
}

void add_to_catalog(const LoadedSolver& solver, Catalog& catalog) {
  const PluginFacts& facts = solver.facts;
  if (const char* cause = what_is_wrong(facts)) refuse_description(facts.path, facts.name, cause);
  Description description = description_from(facts);
  description.make = solver.make;
  description.float_mode = solver.float_mode;
  for (const Description& known : catalog) {
    if (known.family == description.family && known.name == facts.name)
      refuse_plugin(facts.path, "there is already a solver named " + facts.name);
  }
  catalog.push_back(std::move(description));
}

}  // namespace solverbench
