// One listing of a type's fields serves both writing and reading it.
#pragma once

#include <fmt/format.h>

#include <concepts>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "core/grid.hpp"

namespace solverbench {

using Json = nlohmann::ordered_json;
/// An ordered object copies all that it holds each time that it grows, so reading does without.
using Parsed = nlohmann::json;

/// A listing is an overload `fields(Is<T> auto& value, auto& field)` that calls
/// `field(key, value.member)` for each member.
template <class Given, class T>
concept Is = std::same_as<std::remove_const_t<Given>, T>;

/// A third argument of `field`, for a key that reports of an earlier release lack.
struct Added {};
/// The same, for one that is also left out wherever it has its default value.
struct UnlessDefault {};

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept JsonScalar =
    std::is_arithmetic_v<T> || std::same_as<T, std::string> || std::same_as<T, Extents>;

template <class T>
Json encode(const T& value) {
  if constexpr (JsonScalar<T>) {
    return value;
  } else if constexpr (std::same_as<T, Halo>) {
    return value.is_even() ? Json(value.cells[0]) : Json(halo_text(value));
  } else if constexpr (Named<T>) {
    return name_of(value);
  } else if constexpr (is_a<T, std::optional>) {
    return value ? encode(*value) : Json();
  } else if constexpr (is_a<T, std::vector>) {
    Json array = Json::array();
    for (const auto& item : value) array.push_back(encode(item));
    return array;
  } else if constexpr (is_a<T, std::map>) {
    Json object = Json::object();
    for (const auto& [key, item] : value) {
      object[encode(key).template get<std::string>()] = encode(item);
    }
    return object;
  } else if constexpr (is_a<T, std::variant>) {
    return {value.index(), std::visit([](const auto& held) { return encode(held); }, value)};
  } else if constexpr (std::is_empty_v<T>) {
    return {};
  } else {
    Json object = Json::object();
    const auto field = [&]<class Member, class... Rule>(const char* key, const Member& member,
                                                        Rule...) {
      if constexpr ((std::same_as<Rule, UnlessDefault> || ...)) {
        if constexpr (is_a<Member, std::optional>) {
          if (!member) return;
        } else if (member == Member{}) {
          return;
        }
      }
      object[key] = encode(member);
    };
    fields(value, field);
    return object;
  }
}

template <class T>
T decode(const Parsed& json);

/// A missing key reads as an empty optional, or leaves a member that has a rule as it is.
/// A const member is derived from the others, and is only written.
template <class T>
void decode_field(const Parsed& object, const char* key, T& member, auto... rule) {
  if constexpr (!std::is_const_v<T>) {
    const auto found = object.find(key);
    try {
      if (found != object.end()) {
        member = decode<T>(*found);
      } else if (!is_a<T, std::optional> && sizeof...(rule) == 0) {
        throw std::runtime_error("missing");
      }
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format("{}: {}", key, error.what()));
    }
  }
}

/// The bound leaves room to add a few times together.
template <class T>
void require_in_range(const Parsed& json) {
  if (std::is_unsigned_v<T> && json.is_number_unsigned()) return;
  const double bound = std::min(0x1p60, static_cast<double>(std::numeric_limits<T>::max()));
  if (const auto number = json.get<double>();
      number >= bound || number < (std::is_signed_v<T> ? -bound : 0))
    throw std::runtime_error(json.dump() + " is out of range");
}

/// Throws an exception that names the path to what is missing or of the wrong type.
template <class T>
T decode(const Parsed& json) {
  T value{};
  if constexpr (JsonScalar<T>) {
    if constexpr (std::is_integral_v<T> && !std::same_as<T, bool>) require_in_range<T>(json);
    json.get_to(value);
  } else if constexpr (std::same_as<T, Halo>) {
    const auto halo = halo_from(json.is_string() ? json.get<std::string>() : json.dump());
    if (!halo) throw std::runtime_error(json.dump() + " is not a halo");
    value = *halo;
  } else if constexpr (Named<T>) {
    const auto known = from_name<T>(json.get_ref<const std::string&>());
    if (!known) throw std::runtime_error("unknown name " + json.dump());
    value = *known;
  } else if constexpr (is_a<T, std::optional>) {
    if (!json.is_null()) value = decode<typename T::value_type>(json);
  } else if constexpr (is_a<T, std::vector>) {
    for (const Parsed& item : json.get_ref<const Parsed::array_t&>()) {
      value.push_back(decode<typename T::value_type>(item));
    }
  } else if constexpr (is_a<T, std::map>) {
    for (const auto& [key, item] : json.get_ref<const Parsed::object_t&>()) {
      value[decode<typename T::key_type>(Parsed(key))] = decode<typename T::mapped_type>(item);
    }
  } else if constexpr (is_a<T, std::variant>) {
    [&]<std::size_t... k>(std::index_sequence<k...>) {
      ((json[0] == k ? void(value = decode<std::variant_alternative_t<k, T>>(json[1])) : void()),
       ...);
    }
    (std::make_index_sequence<std::variant_size_v<T>>());
  } else if constexpr (!std::is_empty_v<T>) {
    const auto field = [&](const char* key, auto& member, auto... rule) {
      decode_field(json, key, member, rule...);
    };
    fields(value, field);
  }
  return value;
}

/// Strict JSON: NaN and infinity become null, and bytes that are not UTF-8 become U+FFFD.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace solverbench
