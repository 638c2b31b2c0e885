// Files that hold either what they held before or the whole of their new text.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace solverbench {

/// Adds to the end of a file. Every failure is an InputError that names the file.
class OutputFile {
 public:
  explicit OutputFile(std::string path);

  /// Returns once the system has the text, so that it outlives this process.
  void append(std::string_view text);
  /// Returns once the disk has it.
  void sync();

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::string path_;
  std::unique_ptr<std::FILE, Close> file_;
};

/// `error` is a value of errno.
[[noreturn]] void cannot_write(const std::string& path, int error);

/// Whether the path is something such as /dev/null or a pipe, which must never be replaced.
bool is_special_file(const std::string& path);

/// Throws InputError unless `replace_file` could write the path.
void require_writable(const std::string& path);

void replace_file(const std::string& path, std::string_view text);

}  // namespace solverbench
