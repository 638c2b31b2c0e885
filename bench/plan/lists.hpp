// The values of flags. Each parser throws an InputError that names the flag.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <string_view>
#include <vector>

#include "core/errors.hpp"
#include "core/family.hpp"
#include "core/grid.hpp"
#include "core/text.hpp"

namespace solverbench {

inline constexpr Index most_cases = 1'000'000;

/// Number is an integer type or double.
template <class Number>
Number parse_between(std::string_view flag, std::string_view text, Number least, Number most) {
  Number value{};
  const char* last = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), last, value);
  if (error == std::errc() && stop == last && value >= least && value <= most) return value;
  throw InputError(fmt::format("{}: '{}' is not a {} from {} to {}", flag, printable(text),
                               std::is_integral_v<Number> ? "whole number" : "number", least,
                               most));
}

/// A parser of numbers in that range.
template <class Number>
auto number_from(Number least, Number most = std::numeric_limits<Number>::max()) {
  return [=](std::string_view flag, std::string_view text) {
    return parse_between(flag, text, least, most);
  };
}

Extents parse_grid(std::string_view flag, std::string_view text);

Halo parse_halo(std::string_view flag, std::string_view text);

/// Such as `x,y`, in any order.
AxisSet parse_axes(std::string_view flag, std::string_view text);

/// `KL,KU`
Band parse_bands(std::string_view flag, std::string_view text);

double parse_percent(std::string_view flag, std::string_view text);

Index parse_size(std::string_view flag, std::string_view text);

/// `1024,1025`, `1020..1030` or `64..65536x2`, in the order given and without repeats.
std::vector<Index> parse_sizes(std::string_view flag, std::string_view text);

std::vector<ValueType> parse_types(std::string_view flag, std::string_view text);

template <Named Enum>
Enum parse_name(std::string_view flag, std::string_view text) {
  if (const auto value = from_name<Enum>(text)) return *value;
  throw InputError(fmt::format("{}: '{}' is not one of {}", flag, printable(text),
                               fmt::join(names(Enum{}), ", ")));
}

}  // namespace solverbench
