// Aligned columns for a terminal.
#pragma once

#include <string>
#include <vector>

#include "core/record.hpp"

namespace solverbench {

enum class Tone { plain, strong, faint, good, warning, bad };

struct Cell {
  std::string text;
  Tone tone = Tone::plain;
};

/// The cell's text made printable, and in its colour if `colour`.
std::string painted(const Cell& cell, bool colour);

Tone tone_of(Status status);

Cell status_cell(Status status);

using Row = std::vector<Cell>;

/// `alignment` has an 'l' or an 'r' for each column. An empty row is an empty line, and an empty
/// column takes no room.
std::string table_text(const std::vector<Row>& rows, std::string_view alignment, bool colour);

}  // namespace solverbench
