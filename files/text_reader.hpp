// The words and numbers of a text file, plain or gzipped, read in bounded memory.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/value.hpp"

struct gzFile_s;

namespace solverbench {

/// Every failure is an InputError that names the file and the line.
class TextReader {
 public:
  static constexpr Index longest_line = Index{1} << 20;

  explicit TextReader(std::string path);

  /// Enough to tell what kind of file it is. Only before anything has been read.
  std::string_view first_bytes() const { return std::string_view(next_, end_).substr(0, 512); }

  /// The rest of the current line. Like `word`, it is valid until the next call.
  std::string_view rest_of_line();

  /// The next whole line, of any length and without its end. False at the end of the file.
  bool read_line(std::string& text);

  /// The next word, across line ends and past `%` comments; empty at the end of the file.
  std::string_view word();

  /// As `parse_number`.
  double to_number(std::string_view word) const;

  /// `word` as a whole number from `least` to `most`. `what` names it in an error.
  Index to_integer(std::string_view word, std::string_view what, Index least, Index most) const;

  /// Lets a gzip file expand by that much more, for text that is known to repeat itself.
  void allow_expansion(Index bytes) { unpacked_ -= bytes; }

  const std::string& path() const { return path_; }
  /// The line that was read last, or that of the last word, counted from 1.
  Index line() const { return word_line_; }

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  /// Moves the unread text to the front and reads more. False at the end of the file.
  bool refill();
  /// Takes text up to a character that `ends` accepts.
  std::string_view take_until(bool (*ends)(char));

  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::unique_ptr<char[]> buffer_;
  const char* next_;
  const char* end_;
  Index line_ = 1, word_line_ = 1, unpacked_ = 0;
};

/// A number in any spelling of C or Fortran, NaN and infinity included.
std::optional<double> parse_number(std::string_view word);

/// A pipe would give its text once, but its format is found before it is parsed.
void require_regular_file(const std::string& path);

/// A word from a file as an error shows it: quoted, printable and short.
std::string quoted_word(std::string_view word);

}  // namespace solverbench
