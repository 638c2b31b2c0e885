#include "files/table_line.hpp"

#include <algorithm>
#include <cctype>

#include "core/text.hpp"

namespace solverbench {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_figure(char c) { return c >= '0' && c <= '9'; }
bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_delimiter(char c) { return c == ',' || c == ';'; }
bool is_quote(char c) { return c == '"' || c == '\''; }
bool is_passed_over(char c) { return is_blank(c) || is_quote(c) || c == '[' || c == ']'; }
bool is_parenthesis(char c) { return c == '(' || c == ')'; }

std::string_view trimmed(std::string_view text, std::string_view edges = " \t") {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(edges)));
  return text.substr(0, text.find_last_not_of(edges) + 1);
}

/// As in "0,5;1,25" or "0,5 1,25", but not "1,2,3" or "1, 2".
bool has_only_decimal_commas(std::string_view line, bool expected) {
  if (line.find_first_of(".[(\"") != nowhere) return false;
  int commas_in_cell = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (is_blank(line[at]) || line[at] == ';') commas_in_cell = 0;
    if (line[at] != ',') continue;
    const bool precedes_digit = at + 1 < line.size() && is_figure(line[at + 1]);
    if (++commas_in_cell > 1 || at == 0 || !is_figure(line[at - 1]) || !precedes_digit)
      return false;
  }
  return expected || trimmed(line).find_first_of("; \t") != nowhere;
}

}  // namespace

std::size_t start_of_comment(std::string_view line) {
  const std::size_t start = std::min(line.size(), line.find_first_of("#%"));
  for (const char* error : {"#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"}) {
    if (line.substr(start).starts_with(error)) return line.size();
  }
  return start;
}

bool replace_decimal_commas(std::string& line, bool expected) {
  if (line.find(',') == nowhere || line.find('(') != nowhere) return false;
  const bool are_all_decimal = has_only_decimal_commas(line, expected);
  bool in_quotes = false;
  bool found = false;
  for (char& c : line) {
    if (c == '"') in_quotes = !in_quotes;
    if (c != ',' || !(are_all_decimal || in_quotes)) continue;
    c = '.';
    found = true;
  }
  return found;
}

std::string_view without_label(std::string_view line) {
  const std::string_view text = trimmed(line);
  if (text.empty() || std::isalpha(static_cast<unsigned char>(text[0])) == 0) return line;
  const std::size_t end = text.find_first_of("=:");
  if (end == nowhere) return line;
  const std::string_view name = trimmed(text.substr(0, std::min(end, text.find_first_of("(["))));
  return name.find_first_of(" \t,;") == nowhere ? text.substr(end + 1) : line;
}

void split_cells(std::string_view line, std::vector<std::string_view>& cells) {
  cells.clear();
  bool cell_is_due = true;
  for (std::size_t at = 0; at < line.size();) {
    const char c = line[at];
    std::size_t end = at + 1;
    if (is_delimiter(c)) {
      if (cell_is_due) cells.emplace_back();
      cell_is_due = true;
    } else if (!is_passed_over(c)) {
      const auto ends_cell = [](char next) {
        return is_delimiter(next) || is_passed_over(next) || is_parenthesis(next);
      };
      while (!is_parenthesis(c) && end < line.size() && !ends_cell(line[end])) ++end;
      cells.push_back(line.substr(at, end - at));
      cell_is_due = false;
    }
    at = end;
  }
  if (cell_is_due && !cells.empty()) cells.emplace_back();
}

std::vector<std::string> split_names(std::string_view line) {
  const bool has_delimiters = std::any_of(line.begin(), line.end(), is_delimiter);
  std::vector<std::string> names;
  bool in_quotes = false;
  for (std::size_t first = 0, at = 0; at <= line.size(); ++at) {
    if (at < line.size()) {
      if (line[at] == '"') in_quotes = !in_quotes;
      if (in_quotes || !(has_delimiters ? is_delimiter(line[at]) : is_blank(line[at]))) continue;
    }
    if (has_delimiters || at > first) {
      names.push_back(lower_case(trimmed(line.substr(first, at - first), " \t\"'")));
    }
    first = at + 1;
  }
  return names;
}

}  // namespace solverbench
