#include "files/plain_numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <utility>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "files/text_reader.hpp"

namespace solverbench {
namespace {

bool is_heading(std::string_view word) {
  const std::string start = lower_case(word.substr(0, 3));
  const bool is_name = (start[0] >= 'a' && start[0] <= 'z') || start[0] == '"';
  return is_name && start != "nan" && start != "inf";
}

class TableReader {
 public:
  explicit TableReader(const std::string& path) : text_(path) {}

  NumberTable read() {
    bool may_be_heading = true;
    for (std::string_view word = text_.word(); !word.empty(); word = text_.word()) {
      if (word.starts_with('#') || (std::exchange(may_be_heading, false) && is_heading(word))) {
        text_.rest_of_line();
      } else {
        split(word);
      }
    }
    if (pair_) text_.fail("the file ends inside a complex number");
    end_line();
    if (imaginary_.empty()) {
      table_.numbers = std::move(real_);
    } else {
      imaginary_.resize(real_.size());
      auto& numbers = table_.numbers.emplace<std::vector<Complex>>(real_.size());
      for (std::size_t k = 0; k < real_.size(); ++k) numbers[k] = {real_[k], imaginary_[k]};
    }
    return std::move(table_);
  }

 private:
  void split(std::string_view word) {
    while (!word.empty()) {
      const std::size_t end = std::min(word.size(), word.find_first_of(",;[]()"));
      if (end > 0) take(word.substr(0, end));
      if (end == word.size()) return;
      if (word[end] == '(') pair_.emplace();
      if (word[end] == ')') end_pair();
      word.remove_prefix(end + 1);
    }
  }

  void take(std::string_view token) {
    if (token.ends_with('j')) return take_numpy_complex(token.substr(0, token.size() - 1));
    if (!pair_) return add(text_.to_number(token), std::nullopt);
    if (pair_->size() == 2) text_.fail("a complex number has two parts");
    pair_->push_back(text_.to_number(token));
  }

  void take_numpy_complex(std::string_view token) {
    std::size_t sign = token.find_last_of("+-");
    if (sign != std::string_view::npos && sign > 0 && token[sign - 1] == 'e') {
      sign = token.find_last_of("+-", sign - 1);
    }
    if (sign == std::string_view::npos) sign = 0;
    add(sign == 0 ? 0 : text_.to_number(token.substr(0, sign)),
        text_.to_number(token.substr(sign)));
  }

  void end_pair() {
    if (!pair_ || pair_->size() == 1) text_.fail("a complex number has two parts");
    if (!pair_->empty()) add(pair_->front(), pair_->back());
    pair_.reset();
  }

  void add(double real, std::optional<double> imaginary) {
    if (text_.line() != line_) end_line();
    if (std::ssize(real_) == most_file_entries) {
      text_.fail(fmt::format("the file is past the limit of {} numbers", most_file_entries));
    }
    if (imaginary) {
      imaginary_.resize(real_.size());
      imaginary_.push_back(*imaginary);
    }
    real_.push_back(real);
    ++on_line_;
    if (!table_.non_finite_line && !is_finite(Complex(real, imaginary.value_or(0)))) {
      table_.non_finite_line = line_;
    }
  }

  void end_line() {
    if (table_.columns == 0) table_.columns = on_line_;
    if (on_line_ != table_.columns && !table_.uneven_line) table_.uneven_line = line_;
    on_line_ = 0;
    line_ = text_.line();
  }

  TextReader text_;
  NumberTable table_;
  std::vector<double> real_, imaginary_;
  std::optional<std::vector<double>> pair_;  // Inside parentheses.
  Index line_ = 0, on_line_ = 0;
};

MatrixFile vectors_from_table(const std::string& path, Index n) {
  const NumberTable table = read_number_table(path);
  const Index count = count_of(table.numbers);
  // A single vector may be wrapped over lines in any way.
  const Index columns = count == n ? 1 : std::max<Index>(1, table.columns);
  if (count != n && table.uneven_line) {
    throw InputError(fmt::format("{}:{}: the line does not hold {} numbers, as the first does",
                                 path, *table.uneven_line, table.columns));
  }
  const auto as_matrix = [&]<class T>(const std::vector<T>& numbers) {
    std::vector<Triplet<Double<T>>> entries;
    for (Index k = 0; k < count; ++k) {
      entries.push_back(
          {static_cast<CsrIndex>(k / columns), static_cast<CsrIndex>(k % columns), numbers[k]});
    }
    return assemble(count / columns, columns, entries);
  };
  return {{Storage::array}, std::visit(as_matrix, table.numbers), table.non_finite_line};
}

}  // namespace

NumberTable read_number_table(const std::string& path) { return TableReader(path).read(); }

bool is_raw(const std::string& path) {
  const TextReader text(path);
  const std::string_view start = text.first_bytes();
  return std::any_of(start.begin(), start.end(),
                     [](unsigned char byte) { return byte < '\t' || (byte > '\r' && byte < ' '); });
}

Values read_raw(const std::string& path, ValueType type) {
  const auto bytes = static_cast<Index>(std::filesystem::file_size(path));
  if (bytes % size_of(type) != 0) {
    throw InputError(fmt::format("{}: its {} bytes are not a whole number of {} values", path,
                                 bytes, name_of(type)));
  }
  if (bytes / size_of(type) > most_file_entries) {
    throw InputError(
        fmt::format("{}: the file is past the limit of {} numbers", path, most_file_entries));
  }
  return with_type(type, [&]<class T>(T) -> Values {
    std::vector<T> values(bytes / sizeof(T));
    std::ifstream file(path, std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(values.data()), bytes)) refuse_changed_file(path);
    return values;
  });
}

MatrixFile read_vectors(const std::string& path, Index n, std::string_view what) {
  MatrixFile file = is_matrix_market(path) ? read_matrix_market(path) : vectors_from_table(path, n);
  if (file.matrix.rows != n || file.matrix.cols == 0) {
    throw InputError(
        fmt::format("{}: {} is {} by {}, but needs the matrix's {} rows and a column "
                    "for each right-hand side",
                    path, what, file.matrix.rows, file.matrix.cols, n));
  }
  return file;
}

}  // namespace solverbench
