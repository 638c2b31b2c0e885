#include "files/number_table.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"

namespace solverbench {

bool NumberTable::has_pairs_of_real_columns() const {
  return columns % 2 == 0 && std::holds_alternative<std::vector<double>>(numbers);
}

bool NumberTable::counts_rows(Index column, Index period) const {
  const auto counts_up_to = [&](Index length) {
    for (Index row = 0; row < rows(); ++row) {
      if (at(row, column) != at(0, column) + static_cast<double>(row % length)) return false;
    }
    return length > 1;
  };
  return !uneven_line && rows() > 2 && (at(0, column) == 0.0 || at(0, column) == 1.0) &&
         (counts_up_to(rows()) || counts_up_to(period));
}

void NumberTable::keep_columns(const std::vector<Source>& sources) {
  const auto gather = [&]<class T>(T) {
    std::vector<T> kept;
    kept.reserve(rows() * sources.size());
    for (Index row = 0; row < rows(); ++row) {
      for (const auto& [real, imaginary] : sources) {
        kept.push_back(round_to<T>(
            imaginary ? Complex(at(row, real).real(), at(row, *imaginary).real()) : at(row, real)));
      }
    }
    numbers = std::move(kept);
  };
  bool complex = std::holds_alternative<std::vector<Complex>>(numbers);
  std::vector<std::string> kept_names;
  for (const Source& source : sources) {
    complex = complex || source.imaginary;
    if (!names.empty()) kept_names.push_back(names[source.real]);
  }
  if (complex) {
    gather(Complex{});
  } else {
    gather(double{});
  }
  names = std::move(kept_names);
  columns = std::ssize(sources);
  leading_integers = 0;
}

void NumberTable::pair_columns() {
  std::vector<Source> pairs;
  for (Index column = 0; column < columns; column += 2) pairs.push_back({column, column + 1});
  keep_columns(pairs);
}

void NumberTable::drop_index_column() {
  std::vector<Source> others;
  for (Index column = 1; column < columns; ++column) others.push_back({column});
  keep_columns(others);
  note("the first column counts the rows, so it was left out as an index");
}

std::string NumberTable::hint_for_count(Index excess) const {
  if (excess == 1 && starts_with_integers) {
    return "; if the first line is a size or the numbers of the columns, delete it, or in pandas "
           "write with header=False";
  }
  return excess < 0 && heading_line
             ? fmt::format("; line {} was taken for a heading", *heading_line)
             : "";
}

void NumberTable::note(std::string_view text) {
  notes.push_back(fmt::format("{}: {}", path, text));
}

void NumberTable::require_even_lines() const {
  if (!uneven_line) return;
  throw InputError(fmt::format("{}:{}: the line does not hold {} numbers, as the first does", path,
                               *uneven_line, columns));
}

void NumberTable::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", path, cause));
}

}  // namespace solverbench
