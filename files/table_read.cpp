#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <regex>
#include <utility>

#include "files/matrix_file.hpp"
#include "files/number_table.hpp"
#include "files/table_line.hpp"
#include "files/table_names.hpp"
#include "files/text_reader.hpp"

namespace solverbench {
namespace {

bool is_written_whole(std::string_view cell) {
  return cell.find_first_not_of("+-0123456789") == std::string_view::npos;
}

/// "2" of "2i", "2j" or Julia's "2im".
std::optional<std::string_view> without_imaginary_unit(std::string_view cell) {
  if (cell.ends_with("im")) return cell.substr(0, cell.size() - 2);
  if (cell.ends_with('i') || cell.ends_with('j')) return cell.substr(0, cell.size() - 1);
  return std::nullopt;
}

/// From "1+2", "1e-3-2", "2", or "1+-2" as older NumPy writes it.
std::optional<Complex> parse_parts(std::string_view text) {
  for (std::size_t sign = 1; sign < text.size(); ++sign) {
    const bool is_in_exponent =
        std::string_view("eEdD").find(text[sign - 1]) != std::string_view::npos;
    if ((text[sign] != '+' && text[sign] != '-') || is_in_exponent) continue;
    const auto real = parse_number(text.substr(0, sign));
    const auto imaginary = parse_number(text.substr(sign + (text[sign] == '+' ? 1 : 0)));
    return real && imaginary ? std::optional(Complex(*real, *imaginary)) : std::nullopt;
  }
  const auto imaginary = parse_number(text);
  return imaginary ? std::optional(Complex(0, *imaginary)) : std::nullopt;
}

/// How pandas and R write NaN.
bool is_missing(std::string_view cell) { return cell.empty() || cell == "NA"; }

bool is_a_word(std::string_view cell) {
  const auto first = static_cast<unsigned char>(cell[0]);
  const auto parts = without_imaginary_unit(cell);
  return (std::isalpha(first) != 0 || first == '_' || first > '~' || cell.starts_with("---") ||
          first == '=') &&
         !is_missing(cell) && !parse_number(cell) && !(parts && parse_parts(*parts));
}

class TableReader {
 public:
  explicit TableReader(const std::string& path) : text_(path), table_{path} {}

  NumberTable read() {
    for (std::string line; text_.read_line(line);) read_line(line);
    if (pair_) text_.fail("the file ends inside a complex number");
    if (real_.empty()) table_.fail("the file holds no numbers" + table_.hint_for_count(-1));
    settle_lone_commas();
    if (imaginary_.empty()) {
      table_.numbers = std::move(real_);
    } else {
      imaginary_.resize(real_.size());
      auto& numbers = table_.numbers.emplace<std::vector<Complex>>(real_.size());
      for (std::size_t k = 0; k < real_.size(); ++k) numbers[k] = {real_[k], imaginary_[k]};
    }
    table_.starts_with_integers = first_line_is_whole_ && has_points_;
    if (has_empty_first_column_ && !table_.uneven_line) {
      table_.fail("the first cell of every line is empty; delete that column");
    }
    apply_names();
    return std::move(table_);
  }

 private:
  void read_line(std::string& line) {
    const std::size_t comment = start_of_comment(line);
    if (real_.empty() && comment < line.size() && line.find_first_not_of(" \t") == comment &&
        !table_.heading_line) {
      table_.names = split_names(std::string_view(line).substr(comment + 1));
      table_.names_are_a_comment = true;
    }
    line.resize(comment);
    if (real_.empty() && !pair_ && is_heading(line)) {
      table_.names = split_names(line);
      table_.names_are_a_comment = false;
      table_.heading_line = text_.line();
      return;
    }
    line.erase(0, without_label(line).data() - line.data());
    read_commas(line);
    split_cells(line, cells_);
    drop_empty_ends();
    if (!cells_.empty() && !cells_[0].empty()) has_empty_first_column_ = false;
    for (std::size_t k = 0; k < cells_.size(); ++k) read_cell(k);
    if (!pair_ && on_line_ > 0) end_line();
  }

  /// Spreadsheets end lines with spare delimiters, but an empty cell under a name is a missing
  /// value. A title with a comma looks like names, so an earlier line or an index must bear the
  /// column out.
  void drop_empty_ends() {
    const bool is_blank =
        std::all_of(cells_.begin(), cells_.end(), [](auto cell) { return cell.empty(); });
    const auto is_named = [&](std::size_t k) {
      return !is_blank && table_.has_heading_of_columns() && k < table_.names.size() &&
             !table_.names[k].empty() &&
             (std::cmp_less(k, table_.columns) || table_.names[0].empty());
    };
    while (!cells_.empty() && cells_.back().empty() && !is_named(cells_.size() - 1))
      cells_.pop_back();
  }

  bool is_heading(std::string_view line) {
    const std::string_view rest = without_label(line);
    split_cells(rest, cells_);
    drop_empty_ends();
    const auto first =
        std::find_if(cells_.begin(), cells_.end(), [](auto cell) { return !cell.empty(); });
    if (first == cells_.end()) return false;
    // Under a heading, a word among numbers is a bad cell.
    const bool is_data = table_.heading_line && cells_.size() > 1 &&
                         cells_.size() == table_.names.size() && parse_number(cells_.back());
    if (is_a_word(*first)) return !is_data;
    // A size, such as "n = 8".
    if (rest.data() != line.data()) {
      return cells_.size() == 1 && is_written_whole(*first) &&
             line.find_first_of("([") == std::string_view::npos;
    }
    // pandas numbers unnamed columns, and leaves the index without a name: ",0,1".
    for (std::size_t k = 1; k < cells_.size(); ++k) {
      if (cells_[k] != std::to_string(k - 1)) return false;
    }
    return cells_[0].empty();
  }

  void read_commas(std::string& line) {
    has_points_ = has_points_ || line.find('.') != std::string::npos;
    has_decimal_commas_ = replace_decimal_commas(line, has_decimal_commas_) || has_decimal_commas_;
    if (has_decimal_commas_ && has_points_) {
      text_.fail(
          "the file has both decimal commas and points; write numbers without separators of "
          "thousands");
    }
    if (has_points_ || has_decimal_commas_ || line.size() > longest_number || has_long_fraction_)
      return;
    // "3,25" is one number or two.
    static const std::regex lone_comma(R"(\s*([-+]?\d+),(\d+([eE][-+]?\d+)?)\s*)");
    std::smatch parts;
    if (!std::regex_match(line, parts, lone_comma)) return;
    has_lone_commas_ = true;
    const bool has_leading_zero = parts.length(2) > 1 && parts.str(2)[0] == '0';
    has_long_fraction_ = parts.length(2) > 3 || has_leading_zero || parts[1] == "-0";
  }

  void settle_lone_commas() {
    if (!has_lone_commas_ || has_points_ || (table_.heading_line && table_.names.size() == 2))
      return;
    if (has_long_fraction_ || table_.uneven_line || has_decimal_commas_) {
      table_.fail(
          "it seems to be one column with decimal commas, but could be two columns; write decimal "
          "points, or name two columns in a first line");
    }
    table_.note("each comma was read as parting two columns, and not as a decimal comma");
  }

  /// Moves `k` past any later cells that belong to the same number.
  void read_cell(std::size_t& k) {
    std::string_view cell = cells_[k];
    if (cell == "(") {
      if (pair_) text_.fail("a complex number has two parts");
      pair_.emplace();
    } else if (cell == ")") {
      end_pair();
    } else if (is_missing(cell)) {
      if (!pair_) add(std::numeric_limits<double>::quiet_NaN(), std::nullopt, false);
    } else if (cell = without_repeat_count(cell); !cell.empty()) {
      read_number(join_imaginary_part(cell, k));
    }
  }

  /// Fortran's list-directed output may write "8*1.0" for eight ones.
  std::string_view without_repeat_count(std::string_view cell) {
    const std::size_t star = cell.find('*');
    if (star == std::string_view::npos) return cell;
    if (star == 0)
      text_.fail(
          "asterisks stand for a number that did not fit its Fortran format, or for MATLAB's scale "
          "factor; print with more room");
    constexpr Index most_repeats = Index{1} << 24;
    repeat_ = text_.to_integer(cell.substr(0, star), "repeat count", 1, most_repeats - repeated_);
    repeated_ += repeat_;
    return cell.substr(star + 1);
  }

  /// MATLAB prints "1 + 2i", and NumPy "1 +2j".
  std::string_view join_imaginary_part(std::string_view cell, std::size_t& k) {
    if (k + 1 == cells_.size() || without_imaginary_unit(cell)) return cell;
    const std::string_view next = cells_[k + 1];
    if (!next.starts_with('+') && !next.starts_with('-')) return cell;
    const std::size_t last = k + (next.size() == 1 ? 2 : 1);
    if (last == cells_.size()) return cell;
    const auto imaginary = without_imaginary_unit(cells_[last]);
    const bool has_delimiter =
        std::string_view(cell.end(), next.begin()).find_first_of(",;") != std::string_view::npos;
    if (!imaginary || has_delimiter || parse_parts(*imaginary).value_or(1).real() != 0) return cell;
    joined_ = fmt::format("{}{}{}", cell, next.size() == 1 ? next : "", cells_[last]);
    k = last;
    return joined_;
  }

  void read_number(std::string_view cell) {
    if (const auto text = without_imaginary_unit(cell)) {
      if (const auto value = parse_parts(*text)) return add(value->real(), value->imag(), false);
    }
    if (cell == "...")
      text_.fail(
          "'...' stands for numbers that were not printed; save the array with numpy.save or "
          "numpy.savetxt");
    if (!pair_) return add(text_.to_number(cell), std::nullopt, is_written_whole(cell));
    if (pair_->size() == 2) text_.fail("a complex number has two parts");
    pair_->push_back(text_.to_number(cell));
  }

  void end_pair() {
    if (!pair_ || pair_->size() == 1) text_.fail("a complex number has two parts");
    if (!pair_->empty()) add(pair_->front(), pair_->back(), false);
    pair_.reset();
  }

  void add(double real, std::optional<double> imaginary, bool is_whole) {
    const Index count = std::exchange(repeat_, 1);
    if (std::ssize(real_) + count > most_file_entries) {
      text_.fail(fmt::format("the file is past the limit of {} numbers", most_file_entries));
    }
    if (imaginary) {
      imaginary_.resize(real_.size());
      imaginary_.insert(imaginary_.end(), count, *imaginary);
    }
    real_.insert(real_.end(), count, real);
    if (is_whole && integers_on_line_ == on_line_) integers_on_line_ += count;
    on_line_ += count;
    if (!table_.non_finite_line && !is_finite(Complex(real, imaginary.value_or(0)))) {
      table_.non_finite_line = text_.line();
    }
  }

  void end_line() {
    if (table_.columns == 0) {
      table_.columns = table_.leading_integers = on_line_;
      first_line_is_whole_ = integers_on_line_ == on_line_;
    }
    if (on_line_ != table_.columns && !table_.uneven_line) table_.uneven_line = text_.line();
    table_.leading_integers = std::min(table_.leading_integers, integers_on_line_);
    on_line_ = integers_on_line_ = 0;
  }

  void apply_names() {
    while (std::ssize(table_.names) > table_.columns && table_.names.back().empty())
      table_.names.pop_back();
    // R, and pandas with tabs or spaces, give the index no cell in the heading.
    if (std::ssize(table_.names) == table_.columns - 1 && table_.heading_line &&
        table_.leading_integers > 0 && table_.counts_rows(0, table_.rows())) {
      table_.names.emplace(table_.names.begin());
    }
    if (table_.uneven_line || std::ssize(table_.names) != table_.columns)
      return table_.names.clear();
    drop_named_indices(table_);
    join_named_parts(table_);
  }

  static constexpr std::size_t longest_number = 64;

  TextReader text_;
  NumberTable table_;
  std::vector<std::string_view> cells_;
  std::string joined_;
  std::vector<double> real_, imaginary_;
  std::optional<std::vector<double>> pair_;  // Inside parentheses.
  Index on_line_ = 0, integers_on_line_ = 0, repeat_ = 1, repeated_ = 0;
  bool has_points_ = false, has_decimal_commas_ = false, has_lone_commas_ = false;
  bool first_line_is_whole_ = false, has_empty_first_column_ = true;
  bool has_long_fraction_ = false;
};

}  // namespace

NumberTable read_number_table(const std::string& path) { return TableReader(path).read(); }

}  // namespace solverbench
