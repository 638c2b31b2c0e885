#include "bench/plan/lists.hpp"

#include <algorithm>
#include <set>

namespace solverbench {
namespace {

constexpr Index largest_size = Index{1} << 40;

std::vector<std::string_view> split_at_commas(std::string_view text) {
  std::vector<std::string_view> items;
  for (std::size_t comma = 0; comma != std::string_view::npos; text.remove_prefix(comma + 1)) {
    comma = text.find(',');
    items.push_back(text.substr(0, comma));
  }
  return items;
}

struct Range {
  Index first, last;
  Index factor = 1;  ///< 1 counts up by one.
};

Range parse_range(std::string_view flag, std::string_view item) {
  const std::size_t dots = item.find("..");
  const Index first = parse_size(flag, item.substr(0, dots));
  if (dots == std::string_view::npos) return {first, first};
  const std::string_view rest = item.substr(dots + 2);
  const std::size_t times = rest.find('x');
  Range range{first, parse_size(flag, rest.substr(0, times))};
  if (times != std::string_view::npos) {
    range.factor = parse_between<Index>(flag, rest.substr(times + 1), 2, 1'000'000);
  }
  if (range.last < first) throw InputError(fmt::format("{}: '{}' runs backwards", flag, item));
  return range;
}

}  // namespace

Extents parse_grid(std::string_view flag, std::string_view text) {
  const std::optional<Extents> cells = extents_from(text);
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("{}: '{}' {}", flag, printable(text), cause));
  };
  if (!cells) throw refusal("is not NXxNYxNZ, such as 64x32x16, or 64x32x1 for a plane");
  const Grid grid{*cells};
  if (grid.cells_with_halo() > largest_size)
    throw refusal(fmt::format("has more than {} cells", largest_size));
  if (grid.sweeps().empty()) throw refusal("has no axis to solve along");
  return *cells;
}

Halo parse_halo(std::string_view flag, std::string_view text) {
  constexpr Index widest = 64;
  const std::optional<Halo> halo = halo_from(text);
  if (halo && std::ranges::max(halo->cells) <= widest) return *halo;
  throw InputError(
      fmt::format("{}: '{}' is not a whole number from 0 to {}, or three such as 1,1,0", flag,
                  printable(text), widest));
}

AxisSet parse_axes(std::string_view flag, std::string_view text) {
  AxisSet axes = AxisSet::none;
  for (const std::string_view axis : split_at_commas(text))
    axes = with(axes, parse_name<Axis>(flag, axis));
  return axes;
}

Band parse_bands(std::string_view flag, std::string_view text) {
  const std::vector<std::string_view> widths = split_at_commas(text);
  if (widths.size() != 2) {
    throw InputError(fmt::format("{}: '{}' is not KL,KU, such as 8,8", flag, printable(text)));
  }
  const Band widest = band_of(Family::gbsv);
  return {parse_between<Index>(flag, widths[0], 0, widest.lower),
          parse_between<Index>(flag, widths[1], 0, widest.upper)};
}

double parse_percent(std::string_view flag, std::string_view text) {
  return parse_between(flag, text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)), 0.0, 1e6);
}

Index parse_size(std::string_view flag, std::string_view text) {
  return parse_between<Index>(flag, text, 1, largest_size);
}

std::vector<Index> parse_sizes(std::string_view flag, std::string_view text) {
  std::vector<Index> sizes;
  std::set<Index> seen;
  for (const std::string_view item : split_at_commas(text)) {
    const auto [first, last, factor] = parse_range(flag, item);
    if (factor == 1 && std::ssize(sizes) + last - first >= most_cases) {
      throw InputError(fmt::format("{}: '{}' would plan more than the limit of {} cases", flag,
                                   item, most_cases));
    }
    for (Index size = first; size <= last; size = factor == 1 ? size + 1 : size * factor) {
      if (seen.insert(size).second) sizes.push_back(size);
    }
  }
  return sizes;
}

std::vector<ValueType> parse_types(std::string_view flag, std::string_view text) {
  std::set<ValueType> types;
  for (const std::string_view item : split_at_commas(text)) {
    types.insert(parse_name<ValueType>(flag, item));
  }
  return {types.begin(), types.end()};
}

}  // namespace solverbench
