#include "files/text_reader.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <utility>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace solverbench {
namespace {

bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Fortran prints 1e5 as 1D+05, and drops the letter from a three-digit exponent: 1.0-100.
std::string in_c_spelling(std::string_view word) {
  std::string text;
  for (const char c : word) {
    const bool follows_digits = !text.empty() && (is_digit(text.back()) || text.back() == '.');
    const bool has_point = text.find('.') != std::string::npos;
    if (follows_digits && has_point && (c == '+' || c == '-')) text += 'e';
    text += follows_digits && (c == 'D' || c == 'd') ? 'e' : c;
  }
  return text;
}

gzFile open_regular_file(const std::string& path) {
  require_regular_file(path);
  gzFile file = gzopen(path.c_str(), "rbe");
  if (file == nullptr) throw InputError(fmt::format("{}: {}", path, std::strerror(errno)));
  return file;
}

}  // namespace

std::optional<double> parse_number(std::string_view word) {
  if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
  double value = 0;
  const auto parse = [&](std::string_view text) {
    const char* last = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), last, value);
    // strtod rounds what is out of range to zero or infinity, where from_chars gives up.
    if (error == std::errc::result_out_of_range) {
      value = std::strtod(std::string(text).c_str(), nullptr);
    }
    return stop == last && error != std::errc::invalid_argument;
  };
  if (!parse(word) && !parse(in_c_spelling(word))) return std::nullopt;
  return value;
}

void require_regular_file(const std::string& path) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (error) throw InputError(fmt::format("{}: {}", path, error.message()));
  if (!is_regular_file(status)) throw InputError(fmt::format("{}: not a regular file", path));
}

std::string quoted_word(std::string_view word) {
  constexpr std::size_t longest = 40;
  return fmt::format("'{}'", printable(shortened(word, longest)));
}

TextReader::TextReader(std::string path)
    : path_(std::move(path)),
      file_(open_regular_file(path_), gzclose),
      buffer_(std::make_unique_for_overwrite<char[]>(longest_line + 1)),
      next_(buffer_.get()),
      end_(next_) {
  refill();
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (std::string_view(next_, end_).starts_with(byte_order_mark)) next_ += byte_order_mark.size();
}

bool TextReader::refill() {
  const Index kept = end_ - next_;
  if (kept > longest_line) {
    word_line_ = line_;
    fail("the line is longer than the limit of " + bytes_text(longest_line));
  }
  std::memmove(buffer_.get(), next_, kept);
  const int count = gzread(file_.get(), &buffer_[kept], longest_line + 1 - kept);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  // Even if some text came: zlib 1.3.2 forgets the error at the next read.
  if (status != Z_OK) {
    fail(status == Z_ERRNO ? std::strerror(errno) : "the gzip data is damaged or cut short");
  }
  constexpr Index free_bytes = Index{16} << 20, largest_ratio = 100;
  unpacked_ += count;
  if (unpacked_ > free_bytes + largest_ratio * gzoffset(file_.get())) {
    fail(
        fmt::format("the gzip data expands past the limit of {} times; if that is right, unpack "
                    "the file first",
                    largest_ratio));
  }
  next_ = buffer_.get();
  end_ = next_ + kept + count;
  return count > 0;
}

inline std::string_view TextReader::take_until(bool (*ends)(char)) {
  Index length = 0;
  do {
    while (next_ + length != end_ && !ends(next_[length])) ++length;
  } while (next_ + length == end_ && refill());
  next_ += length;
  return {next_ - length, next_};
}

std::string_view TextReader::rest_of_line() { return take_until(is_line_end); }

std::string_view TextReader::word() {
  char previous = ' ';
  while (next_ != end_ || refill()) {
    const char c = *next_;
    if (c == '%') {
      rest_of_line();
    } else if (is_space(c)) {
      if (c == '\r' || (c == '\n' && previous != '\r')) ++line_;
      ++next_;
    } else {
      word_line_ = line_;
      return take_until(is_space);
    }
    previous = c;
  }
  return {};
}

bool TextReader::read_line(std::string& text) {
  text.clear();
  if (next_ == end_ && !refill()) return false;
  word_line_ = line_++;
  do {
    const char* stop = std::find_if(next_, end_, is_line_end);
    text.append(std::exchange(next_, stop), stop);
  } while (next_ == end_ && refill());
  if (next_ == end_) return true;
  if (*next_++ == '\r' && (next_ != end_ || refill()) && *next_ == '\n') ++next_;
  return true;
}

double TextReader::to_number(std::string_view word) const {
  const std::optional<double> value = parse_number(word);
  if (!value) fail(quoted_word(word) + " is not a number");
  return *value;
}

Index TextReader::to_integer(std::string_view word, std::string_view what, Index least,
                             Index most) const {
  const char* last = word.data() + word.size();
  Index value = 0;
  const auto [stop, error] =
      std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), last, value);
  if (stop != last || error == std::errc::invalid_argument) {
    fail(fmt::format("the {} {} is not a whole number", what, quoted_word(word)));
  }
  if (error != std::errc() || value < least || value > most) {
    fail(fmt::format("the {} {} is not between {} and {}", what, quoted_word(word), least, most));
  }
  return value;
}

void TextReader::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}:{}: {}", path_, word_line_, cause));
}

}  // namespace solverbench
