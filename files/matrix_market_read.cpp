#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>
#include <sstream>

#include "core/text.hpp"
#include "files/matrix_market.hpp"
#include "files/text_reader.hpp"

namespace solverbench {
namespace {

template <Named Enum>
Enum banner_word(const TextReader& text, std::istream& words, std::string_view what) {
  std::string word;
  if (!(words >> word)) text.fail(fmt::format("the banner ends before its {}", what));
  if (const auto value = from_name<Enum>(word)) return *value;
  text.fail(fmt::format("the {} {} is not one of {}", what, quoted_word(word),
                        fmt::join(names(Enum{}), ", ")));
}

Banner read_banner(TextReader& text) {
  std::istringstream words(lower_case(text.rest_of_line()));
  std::string word;
  words >> word;
  if (word == "%matrixmarket") text.fail("one % is missing: the banner begins with %%MatrixMarket");
  if (word != "%%matrixmarket") {
    text.fail(fmt::format(
        "not a Matrix Market file in UTF-8 or ASCII: it must begin with %%MatrixMarket. {}",
        how_to_write_matrix_market));
  }
  if (!(words >> word) || word != "matrix") text.fail("the banner's object must be 'matrix'");
  const Banner banner{banner_word<Storage>(text, words, "format"),
                      banner_word<Field>(text, words, "field"),
                      banner_word<Symmetry>(text, words, "symmetry")};
  if (banner.field == Field::pattern && banner.storage == Storage::array) {
    text.fail("an array cannot have the field 'pattern'");
  }
  if (banner.field == Field::pattern && banner.symmetry == Symmetry::skew_symmetric) {
    text.fail("a pattern cannot be skew-symmetric");
  }
  return banner;
}

bool has_every_digit(std::string_view number) {
  constexpr std::size_t digits_and_point = 18;
  const std::string_view mantissa = number.substr(0, number.find_first_of("eEdD"));
  return mantissa.size() >= digits_and_point &&
         mantissa.size() - std::min(mantissa.size(), mantissa.find_first_of("123456789")) >=
             digits_and_point;
}

/// Reads all that follows the banner. T is double or Complex.
template <class T>
class BodyReader {
 public:
  BodyReader(TextReader& text, const Banner& banner, bool is_for_amgx)
      : text_(text), banner_(banner), is_for_amgx_(is_for_amgx) {}

  MatrixFile read() {
    read_sizes();
    if (banner_.storage == Storage::array) {
      read_array();
    } else {
      read_coordinates();
    }
    if (!text_.word().empty()) {
      text_.fail(fmt::format(
          "there is more than the {} entries declared{}", declared_,
          is_for_amgx_
              ? "; in AMGX's files b follows A, so move b to a file of its own and give it with --b"
              : ""));
    }
    MatrixFile file{banner_, assemble(rows_, cols_, entries_), non_finite_line_};
    file.may_be_rounded = !shows_every_digit_;
    if (shares_lines_ && std::min(rows_, cols_) > 1 && banner_.symmetry == Symmetry::general) {
      file.doubt = text_.path() +
                   ": a line holds several values, but a Matrix Market array is column-major, so "
                   "if each line is a row, the matrix is read transposed; write one value on each "
                   "line, column after column";
    }
    if (file.matrix.pattern.entries() == std::ssize(entries_)) return file;
    file.duplicates = declared_;
    file.matrix.for_each([&](Index row, Index column, Complex) {
      if (banner_.symmetry == Symmetry::general || column <= row) --file.duplicates;
    });
    return file;
  }

 private:
  Index size(std::string_view what, Index most) {
    const std::string_view word = text_.word();
    if (word.empty()) text_.fail(fmt::format("the file ends before the size line's {}", what));
    return text_.to_integer(word, what, 0, most);
  }

  void read_sizes() {
    rows_ = size("row count", largest_dimension);
    cols_ = size("column count", largest_dimension);
    if (banner_.symmetry != Symmetry::general && rows_ != cols_) {
      text_.fail(fmt::format("a {} matrix must be square, not {} by {}", name_of(banner_.symmetry),
                             rows_, cols_));
    }
    if (banner_.storage == Storage::coordinate) {
      declared_ = size("entry count", most_file_entries);
    } else if (rows_ * cols_ > most_file_entries) {
      text_.fail(fmt::format("an array of {} by {} is past the limit of {} entries", rows_, cols_,
                             most_file_entries));
    } else if (banner_.symmetry == Symmetry::general) {
      declared_ = rows_ * cols_;
    } else {
      declared_ = rows_ * (rows_ + (banner_.symmetry == Symmetry::skew_symmetric ? -1 : 1)) / 2;
    }
    // The count is only a claim, so it is trusted with little memory.
    entries_.reserve(std::min(declared_, Index{1} << 22));
  }

  Index index(std::string_view what, Index most) {
    const std::string_view text = word();
    if (text == "0") {
      text_.fail(
          fmt::format("the {} '0' is not between 1 and {}; the file's indices seem to start at 0, "
                      "but Matrix Market's start at 1",
                      what, most));
    }
    return text_.to_integer(text, what, 1, most);
  }

  void read_coordinates() {
    while (done_ < declared_) {
      const Index row = index("row", rows_);
      const Index column = index("column", cols_);
      add(row - 1, column - 1, value());
    }
  }

  void read_array() {
    for (Index column = 0; column < cols_; ++column) {
      Index row = banner_.symmetry == Symmetry::general ? 0 : column;
      if (banner_.symmetry == Symmetry::skew_symmetric) store(row++, column, 0);
      // A sparse matrix saved as an array is mostly the same line.
      constexpr Index longest_value = 64;
      for (; row < rows_; ++row) {
        text_.allow_expansion(longest_value);
        const Index previous_line = text_.line();
        add(row, column, value());
        shares_lines_ = shares_lines_ || (done_ > 1 && text_.line() == previous_line);
      }
    }
  }

  std::string_view word() {
    const std::string_view next = text_.word();
    if (next.empty()) {
      text_.fail(fmt::format("the file ends after {} of its {} entries", done_, declared_));
    }
    return next;
  }

  T value() {
    if (banner_.field == Field::pattern) return 1;
    const std::string_view spelling = word();
    shows_every_digit_ = shows_every_digit_ || has_every_digit(spelling);
    T number = text_.to_number(spelling);
    if constexpr (is_complex<T>) {
      number.imag(text_.to_number(word()));
    } else if (is_integer(banner_.field) &&
               (number != std::trunc(number) ||
                (banner_.field == Field::unsigned_integer && number < 0))) {
      text_.fail(
          fmt::format("the field is '{}', but {} is not one", name_of(banner_.field), number));
    }
    if (!is_finite(number) && !non_finite_line_) non_finite_line_ = text_.line();
    return number;
  }

  void add(Index row, Index column, T number) {
    ++done_;
    store(row, column, number);
    if (banner_.symmetry == Symmetry::general) return;
    T mirror = number;
    if (banner_.symmetry == Symmetry::skew_symmetric) mirror = -number;
    if (banner_.symmetry == Symmetry::hermitian) mirror = conjugate(number);
    if (row != column) {
      refuse_both_triangles(row, column);
      store(column, row, mirror);
    } else if (mirror != number && is_finite(number)) {
      text_.fail(fmt::format("the diagonal of a {} matrix must be {}", name_of(banner_.symmetry),
                             banner_.symmetry == Symmetry::hermitian ? "real" : "zero"));
    }
  }

  void store(Index row, Index column, T number) {
    entries_.push_back({static_cast<CsrIndex>(row), static_cast<CsrIndex>(column), number});
  }

  /// A file that lists (i, j) and (j, i) under a symmetric banner would be read with both doubled.
  void refuse_both_triangles(Index row, Index column) {
    if (!is_lower_) is_lower_ = row > column;
    if (listed_.empty()) {
      if (*is_lower_ == (row > column)) return;
      for (const Triplet<T>& entry : entries_) {
        if (*is_lower_ == (entry.row > entry.column)) listed_.emplace(entry.row, entry.column);
      }
    }
    if (listed_.contains({column, row})) {
      text_.fail(
          fmt::format("({0}, {1}) and ({1}, {0}) are both listed, but a {2} file holds one "
                      "triangle; a whole matrix is 'general'",
                      row + 1, column + 1, name_of(banner_.symmetry)));
    }
    listed_.emplace(row, column);
  }

  TextReader& text_;
  Banner banner_;
  bool is_for_amgx_;
  bool shares_lines_ = false, shows_every_digit_ = false;
  Index rows_ = 0, cols_ = 0, declared_ = 0, done_ = 0;
  std::vector<Triplet<T>> entries_;
  std::optional<Index> non_finite_line_;
  std::optional<bool> is_lower_;
  std::set<std::pair<Index, Index>> listed_;  // Filled only once both triangles have been seen.
};

}  // namespace

MatrixFile read_matrix_market(const std::string& path) {
  TextReader text(path);
  const bool is_for_amgx = text.first_bytes().find("%AMGX") != std::string_view::npos;
  const Banner banner = read_banner(text);
  if (banner.field == Field::complex) return BodyReader<Complex>(text, banner, is_for_amgx).read();
  return BodyReader<double>(text, banner, is_for_amgx).read();
}

}  // namespace solverbench
