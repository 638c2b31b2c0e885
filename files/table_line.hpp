// One line of a table, as text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace solverbench {

/// Where `#` or `%` begins one, or the line's end. A spreadsheet's #DIV/0! is a cell.
std::size_t start_of_comment(std::string_view line);

/// Turns each decimal comma into a point, and says whether there was one. A comma is decimal inside
/// quotes, and between digits where semicolons or spaces part the cells. With `expected`, earlier
/// lines had them, so one by itself is decimal too.
bool replace_decimal_commas(std::string& line, bool expected);

/// Without a label such as "b =" or "x(3):" at its start.
std::string_view without_label(std::string_view line);

/// The cells, empty ones too, and each parenthesis by itself. Quotes and brackets are passed over.
void split_cells(std::string_view line, std::vector<std::string_view>& cells);

/// The cells of a heading, in lower case and without quotes.
std::vector<std::string> split_names(std::string_view line);

}  // namespace solverbench
