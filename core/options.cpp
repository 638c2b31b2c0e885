#include "core/options.hpp"

#include <tuple>
#include <utility>

namespace solverbench {
namespace {

std::string option_text(Named auto value) { return std::string(name_of(value)); }
std::string option_text(std::integral auto value) { return std::to_string(value); }
std::string option_text(double value) { return shortest_text(value); }
std::string option_text(const Extents& cells) { return extents_text(cells); }
std::string option_text(const Halo& halo) { return halo_text(halo); }

}  // namespace

Options within(Family family, Options options) {
  const Options defaults;
  const auto keep_if_known = [&](const OptionRow& row, auto& value, const auto& usual) {
    if (!row.goes_with(family)) value = usual;
  };
  for_each_option(keep_if_known, options, defaults);
  return options;
}

Options with_chosen(const ChosenOptions& chosen, Options options) {
  const auto replace = [](const OptionRow&, const auto& given, auto& value) {
    if (given) value = *given;
  };
  for_each_option(replace, chosen, options);
  return options;
}

ChosenOptions shown_options(const Options& given, Family family) {
  const Options defaults;
  ChosenOptions shown;
  const auto show = [&](const OptionRow& row, auto& chosen, const auto& value, const auto& usual) {
    if (row.goes_with(family) && (row.is_always_shown || value != usual)) chosen = value;
  };
  for_each_option(show, shown, given, defaults);
  if (shown.applied) shown.operation = std::exchange(shown.applied, {});
  if (shown.grid) return shown;
  const auto hide = [](auto&... of_grid) { (of_grid.reset(), ...); };
  hide(shown.axis, shown.halo, shown.periodic_axes, shown.fields, shown.coefficients);
  return shown;
}

std::vector<std::pair<OptionRow, std::string>> option_texts(const ChosenOptions& chosen) {
  std::vector<std::pair<OptionRow, std::string>> texts;
  const auto add = [&](const OptionRow& row, const auto& value) {
    if (value) texts.emplace_back(row, option_text(*value));
  };
  for_each_option(add, chosen);
  return texts;
}

std::optional<Grid> sweep_of(const Options& options) {
  if (!options.grid) return std::nullopt;
  return Grid{*options.grid, options.halo, options.coefficients, options.axis, options.fields};
}

Options along(const Grid& sweep, Options options) {
  std::tie(options.grid, options.halo, options.coefficients, options.axis, options.fields) =
      std::tie(sweep.cells, sweep.halo, sweep.coefficients, sweep.axis, sweep.fields);
  if (options.periodic_axes)
    options.periodic = with(*options.periodic_axes, sweep.axis) == options.periodic_axes;
  return options;
}

}  // namespace solverbench
