#include "reports/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"

namespace solverbench {
namespace {

std::size_t width_of(const Cell& cell) {
  const auto starts_character = [](unsigned char byte) { return (byte & 0xC0) != 0x80; };
  return std::count_if(cell.text.begin(), cell.text.end(), starts_character);
}

}  // namespace

std::string painted(const Cell& cell, bool colour) {
  if (!colour || cell.tone == Tone::plain) return printable(cell.text);
  constexpr std::array codes{"0", "1", "2", "32", "33", "1;31"};
  return fmt::format("\033[{}m{}\033[0m", codes[static_cast<int>(cell.tone)], printable(cell.text));
}

Tone tone_of(Status status) {
  if (status == Status::pass) return Tone::good;
  if (fails_the_run(status)) return Tone::bad;
  return status == Status::skipped || status == Status::unsupported ? Tone::faint : Tone::warning;
}

Cell status_cell(Status status) { return {std::string(name_of(status)), tone_of(status)}; }

std::string table_text(const std::vector<Row>& rows, std::string_view alignment, bool colour) {
  std::vector<std::size_t> widths(alignment.size());
  for (const Row& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k) widths[k] = std::max(widths[k], width_of(row[k]));
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t k = 0; k < row.size(); ++k) {
      if (widths[k] == 0) continue;
      const std::string padding(widths[k] - width_of(row[k]), ' ');
      const std::string cell = painted(row[k], colour);
      line += alignment[k] == 'r' ? padding + cell : cell + padding;
      line += "  ";
    }
    text += line.erase(line.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace solverbench
