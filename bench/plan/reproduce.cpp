#include "bench/plan/reproduce.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace solverbench {

std::string reproduce_command(const Case& id, const Settings& settings,
                              const std::string& program) {
  std::string command = program;
  const auto add = [&](std::string_view flag, const auto& value) {
    command += fmt::format(" --{}={}", flag, shell_word(fmt::to_string(value)));
  };
  const ProblemKey& key = id.problem;
  const std::optional<Grid> grid = sweep_of(key.options);
  add("filter", fmt::format("{}/{}/{}", name_of(id.family), id.solver,
                            grid ? fmt::format(".*/axis:{}", name_of(grid->axis)) : ""));
  for (const std::string& plugin : settings.plugins) add("plugin", plugin);
  for (const std::string& options : settings.petsc) add("petsc", options);
  if (!settings.timed) add("suite", name_of(Suite::validate));
  if (key.file_layout) {
    add("diagonals", key.matrix_file);
    add("layout", name_of(*key.file_layout));
  } else {
    add("matrix", key.matrix_file.empty() ? key.matrix : key.matrix_file);
  }
  if (!key.b_file.empty()) add("b", key.b_file);
  add("type", name_of(key.type));
  if (!grid) {
    if (key.matrix_file.empty() || key.file_layout) add("n", key.shape.n);
    if (key.shape.batch > 1 || key.file_layout) add("batch", key.shape.batch);
    if (key.shape.rhs > 1) add("rhs", key.shape.rhs);
  }
  ChosenOptions options = shown_options(key.options, key.family);
  if (options.fields) add("rhs", *options.fields);
  if (options.periodic_axes) {
    add("periodic", name_of(*options.periodic_axes));
    options.periodic.reset();
  }
  if (options.kl) add("bands", fmt::format("{},{}", key.options.kl, key.options.ku));
  for (const auto& [option, value] : option_texts(options)) {
    if (option.flag != nullptr) command += fmt::format(" {}={}", option.flag, value);
  }
  if (key.seed != ProblemKey{}.seed) add("seed", key.seed);
  const Settings defaults;
  if (settings.device != defaults.device && !settings.device_wraps) add("device", settings.device);
  if (settings.cache != defaults.cache) add("cache", name_of(settings.cache));
  if (settings.timeout_s != defaults.timeout_s) add("timeout", settings.timeout_s);
  return command;
}

}  // namespace solverbench
