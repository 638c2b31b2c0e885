// Columns of numbers, as programs and spreadsheets write them. docs/files.md lists the forms.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/value.hpp"

namespace solverbench {

struct NumberTable {
  /// A column to keep, or two that hold the parts of a complex one.
  struct Source {
    Index real = 0;
    std::optional<Index> imaginary;
  };

  std::string path;
  Values numbers;     ///< Line by line: double, or Complex if any was written as a complex number.
  Index columns = 0;  ///< Of the first line.
  std::vector<std::string> names;  ///< In lower case: one for each column, or none.
  bool names_are_a_comment = false;
  Index leading_integers = 0;         ///< The first columns, in which no number has a point.
  bool starts_with_integers = false;  ///< Only the first line is without points.
  std::optional<Index> heading_line;  ///< The last that was passed over.
  std::optional<Index> uneven_line;   ///< The first with another count.
  std::optional<Index> non_finite_line;
  std::vector<std::string> notes;

  Index rows() const { return count_of(numbers) / columns; }
  Complex at(Index row, Index column) const { return value_at(numbers, row * columns + column); }
  bool has_heading_of_columns() const { return !names.empty() && !names_are_a_comment; }
  bool has_pairs_of_real_columns() const;
  /// Whether a column counts from 0 or 1, to the end or again after each `period` rows.
  bool counts_rows(Index column, Index period) const;

  void keep_columns(const std::vector<Source>& sources);
  void pair_columns();
  void drop_index_column();

  /// The end of a message about a table with `excess` rows too many: a likely cause, if any.
  std::string hint_for_count(Index excess) const;
  void note(std::string_view text);
  void require_even_lines() const;
  [[noreturn]] void fail(std::string_view cause) const;
};

/// Columns that a heading names as an index are dropped, and those that it names as real and
/// imaginary parts are joined. An empty cell is NaN. There is at least one number.
NumberTable read_number_table(const std::string& path);

}  // namespace solverbench
