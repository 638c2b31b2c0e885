#include "core/grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>

namespace solverbench {
namespace {

std::optional<Extents> three_numbers(std::string_view text, char separator, Index least) {
  Extents numbers{};
  const char* next = text.data();
  const char* const last = next + text.size();
  for (Index& number : numbers) {
    if (&number != numbers.data() && (next == last || *next++ != separator)) return std::nullopt;
    const auto [stop, error] = std::from_chars(next, last, number);
    if (error != std::errc() || number < least) return std::nullopt;
    next = stop;
  }
  return next == last ? std::optional(numbers) : std::nullopt;
}

}  // namespace

std::string extents_text(const Extents& cells) { return fmt::to_string(fmt::join(cells, "x")); }

std::optional<Extents> extents_from(std::string_view text) { return three_numbers(text, 'x', 1); }

std::string halo_text(const Halo& halo) {
  return halo.is_even() ? std::to_string(halo.cells[0])
                        : fmt::to_string(fmt::join(halo.cells, ","));
}

std::optional<Halo> halo_from(std::string_view text) {
  const bool is_list = text.find(',') != std::string_view::npos;
  const auto cells =
      three_numbers(is_list ? std::string(text) : fmt::format("{0},{0},{0}", text), ',', 0);
  if (!cells) return std::nullopt;
  const auto [x, y, z] = *cells;
  return Halo(x, y, z);
}

double Grid::cells_with_halo() const {
  double count = 1;
  for (std::size_t k = 0; k < cells.size(); ++k)
    count *= static_cast<double>(cells.at(k)) + 2 * static_cast<double>(halo.cells.at(k));
  return count;
}

std::vector<Grid> Grid::sweeps() const {
  std::vector<Grid> all;
  for (const Axis along : every<Axis>()) {
    if (const Grid sweep{cells, halo, coefficients, along, fields}; sweep.length() > 1)
      all.push_back(sweep);
  }
  return all;
}

}  // namespace solverbench
