#include "core/options.hpp"

namespace solverbench {

Options ChosenOptions::over(const Options& options) const {
  return {triangle.value_or(options.triangle),
          diagonal.value_or(options.diagonal),
          operation.value_or(options.operation),
          base.value_or(options.base),
          gap.value_or(options.gap),
          periodic ? *periodic != 0 : options.periodic,
          kl.value_or(options.kl),
          ku.value_or(options.ku),
          grid ? Grid{*grid, halo.value_or(0), coefficients.value_or(Coefficients::shared),
                      axis.value_or(Axis::x)}
               : options.grid,
          {tolerance ? tolerance : options.stopping.tolerance,
           max_iterations.value_or(options.stopping.max_iterations)}};
}

ChosenOptions shown_options(const Options& given, Family family) {
  const Options options = given.within(family);
  const Options defaults;
  const auto unless_default = [&](auto member) {
    return options.*member == defaults.*member ? std::nullopt : std::optional(options.*member);
  };
  ChosenOptions shown{
      is_triangular(family) ? std::optional(options.triangle) : std::nullopt,
      unless_default(&Options::diagonal),
      unless_default(facts_of(family).has_operation ? &Options::operation : &Options::applied),
      unless_default(&Options::base),
      unless_default(&Options::gap),
      options.periodic ? std::optional<Index>(1) : std::nullopt,
      has_any_width(family) ? std::optional(options.kl) : std::nullopt,
      has_any_width(family) ? std::optional(options.ku) : std::nullopt};
  if (const std::optional<Grid>& grid = options.grid) {
    shown.grid = grid->cells;
    shown.axis = grid->axis;
    if (grid->halo > 0) shown.halo = grid->halo;
    if (grid->varies()) shown.coefficients = grid->coefficients;
  }
  shown.tolerance = options.stopping.tolerance;
  if (options.stopping.max_iterations != defaults.stopping.max_iterations)
    shown.max_iterations = options.stopping.max_iterations;
  return shown;
}

}  // namespace solverbench
