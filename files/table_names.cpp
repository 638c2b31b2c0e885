#include "files/table_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "files/text_reader.hpp"

namespace solverbench {
namespace {

using Sources = std::vector<NumberTable::Source>;

bool is_integral(const NumberTable& table, Index column) {
  for (Index row = 0; row < table.rows(); ++row) {
    if (table.at(row, column) != std::trunc(table.at(row, column).real())) return false;
  }
  return true;
}

/// An index may stand still, rise, or start again.
bool is_in_order(const NumberTable& table, Index column) {
  for (Index row = 1; row < table.rows(); ++row) {
    const Complex value = table.at(row, column);
    if (value.real() < table.at(row - 1, column).real() && value != table.at(0, column))
      return false;
  }
  return true;
}

struct NamedPart {
  std::string whole;
  bool is_real;
};

std::optional<NamedPart> part_named(const std::string& name) {
  static const std::regex first(R"((re|real|im|imag|imaginary)([_ .(](\w{1,40})\)?)?)");
  static const std::regex last(R"((\w{1,40})[_ .](re|real|im|imag))");
  std::smatch found;
  if (std::regex_match(name, found, first)) return NamedPart{found[3], name[0] == 'r'};
  if (std::regex_match(name, found, last)) return NamedPart{found[1], found.str(2)[0] == 'r'};
  return std::nullopt;
}

/// The place of a column among the diagonals from the lowest up and then b.
std::optional<Index> place_named(const std::string& name, const Band& band) {
  static const std::array<std::pair<std::regex, Index>, 5> diagonals{
      {{std::regex("ds|dl2"), -2},
       {std::regex("dl|l|lo|low|(lower|sub)[-_ ]?(diag|diagonal)?"), -1},
       {std::regex("d|main|(main[-_ ]?)?(diag|diagonal)"), 0},
       {std::regex("du|u|up|(upper|sup|super)[-_ ]?(diag|diagonal)?"), 1},
       {std::regex("dw|du2"), 2}}};
  for (const auto& [pattern, offset] : diagonals) {
    if (band.has_diagonal(offset) && std::regex_match(name, pattern)) return band.lower + offset;
  }
  static const std::regex right_hand_side("b|r|f|rhs|right[-_ ]hand[-_ ]side");
  return std::regex_match(name, right_hand_side) ? std::optional(band.diagonals()) : std::nullopt;
}

/// Textbooks letter the diagonals a, b, c from the lowest, so that b is no right-hand side.
std::vector<std::optional<Index>> places_of(const std::vector<std::string>& names,
                                            const Band& band) {
  const std::set<std::string> all(names.begin(), names.end());
  const bool is_lettered = all.contains("a") && all.contains("b") && all.contains("c");
  std::vector<std::optional<Index>> places;
  for (const std::string& name : names) {
    const bool is_letter = name.size() == 1 && name[0] >= 'a' && name[0] - 'a' < band.diagonals();
    places.push_back(!is_lettered ? place_named(name, band)
                     : is_letter  ? name[0] - 'a'
                                  : band.diagonals());
  }
  return places;
}

}  // namespace

void drop_named_indices(NumberTable& table) {
  static const std::set<std::string> index_names{
      "", "#", "i", "j", "k", "id", "idx", "index", "row", "system", "sys", "batch", "unnamed: 0"};
  Sources others;
  for (Index column = 0; column < table.columns; ++column) {
    const std::string& name = table.names[column];
    if (!index_names.contains(name)) {
      others.push_back({column});
    } else if (table.names_are_a_comment &&
               !(is_integral(table, column) && is_in_order(table, column))) {
      return;  // The comment is no heading.
    } else if (!is_in_order(table, column)) {
      table.fail(
          fmt::format("the rows are not in the order of the index column {}; sort them by it",
                      quoted_word(name)));
    }
  }
  if (!others.empty() && std::ssize(others) < table.columns) table.keep_columns(others);
}

void join_named_parts(NumberTable& table) {
  std::map<std::pair<std::string, bool>, Index> parts;
  for (Index column = 0; column < table.columns; ++column) {
    const auto part = part_named(table.names[column]);
    if (part && !parts.emplace(std::pair(part->whole, part->is_real), column).second) return;
  }
  Sources sources;
  for (Index column = 0; column < table.columns; ++column) {
    const auto part = part_named(table.names[column]);
    if (!part || !parts.contains({part->whole, !part->is_real})) {
      sources.push_back({column});
    } else if (part->is_real) {
      sources.push_back({column, parts.at({part->whole, false})});
      table.names[column] = part->whole;
    }
  }
  if (std::ssize(sources) < table.columns) table.keep_columns(sources);
}

void order_named_diagonals(NumberTable& table, const Band& band) {
  const std::vector<std::optional<Index>> places = places_of(table.names, band);
  Sources sources(places.size());
  std::set<Index> named;
  bool is_usual_order = true;
  for (Index column = 0; column < std::ssize(places); ++column) {
    const std::optional<Index> place = places[column];
    if (!place) continue;
    sources[*place] = {column};
    named.insert(*place);
    is_usual_order = is_usual_order && *place == column;
  }
  if (table.names_are_a_comment && named.size() < 2) return;
  const bool all_are_named = named.size() == places.size();
  if (!is_usual_order && !all_are_named) {
    table.fail(
        fmt::format("the heading {} does not say which column is which; name them dl, d, du and b, "
                    "with ds and dw for five diagonals",
                    quoted_word(fmt::to_string(fmt::join(table.names, " ")))));
  }
  if (!is_usual_order) table.keep_columns(sources);
  if (!all_are_named && table.has_heading_of_columns()) {
    table.note(
        "the heading has names that bench does not know, so the columns were taken as the "
        "diagonals from the lowest up, and then b");
  }
}

}  // namespace solverbench
