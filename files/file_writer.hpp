#pragma once

#include <memory>
#include <string>
#include <string_view>

struct gzFile_s;

namespace solverbench {

/// Gzips where the path ends in ".gz". Every failure is an InputError that names the file.
class FileWriter {
 public:
  explicit FileWriter(const std::string& path);

  void write(std::string_view bytes);
  /// A full disk may show only here.
  void close();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

}  // namespace solverbench
