// The names by which enumerators appear in flags, case names and reports.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace solverbench {

/// An enumeration is named by an overload `names(Enum)` that lists the names in order.
template <class Enum>
concept Named = requires(Enum value) {
  names(value);
};

template <Named Enum>
constexpr std::string_view name_of(Enum value) {
  return names(value)[static_cast<std::size_t>(value)];
}

template <Named Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
  const auto known = names(Enum{});
  const auto found = std::find(known.begin(), known.end(), name);
  if (found == known.end()) return std::nullopt;
  return static_cast<Enum>(found - known.begin());
}

template <Named Enum>
constexpr auto every() {
  std::array<Enum, names(Enum{}).size()> all{};
  for (std::size_t k = 0; k < all.size(); ++k) all.at(k) = static_cast<Enum>(k);
  return all;
}

}  // namespace solverbench
