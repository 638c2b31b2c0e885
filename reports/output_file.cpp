#include "reports/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "core/errors.hpp"

namespace solverbench {

namespace fs = std::filesystem;

void cannot_write(const std::string& path, int error) {
  throw InputError(fmt::format("{}: cannot write: {}", path, std::strerror(error)));
}

OutputFile::OutputFile(std::string path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "ae")) {
  if (!file_) cannot_write(path_, errno);
}

void OutputFile::append(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size() ||
      std::fflush(file_.get()) != 0) {
    cannot_write(path_, errno);
  }
}

void OutputFile::sync() {
  if (fsync(fileno(file_.get())) != 0) cannot_write(path_, errno);
}

bool is_special_file(const std::string& path) {
  std::error_code absent;
  return fs::is_other(path, absent);
}

void require_writable(const std::string& path) {
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) cannot_write(path, errno);
  if (is_special_file(path)) return;
  if (fs::is_directory(path) || !fs::path(path).has_filename()) cannot_write(path, EISDIR);
  const fs::path folder = fs::weakly_canonical(fs::absolute(path)).parent_path();
  if (access(folder.c_str(), W_OK) != 0) cannot_write(path, errno);
}

void replace_file(const std::string& path, std::string_view text) {
  if (is_special_file(path)) return OutputFile(path).append(text);
  require_writable(path);
  const fs::path target = fs::weakly_canonical(path);  // Through a link, not over it.
  const std::string draft = fmt::format("{}.{}", target.string(), getpid());
  std::remove(draft.c_str());
  try {
    OutputFile file(draft);
    file.append(text);
    file.sync();
    if (std::rename(draft.c_str(), target.c_str()) != 0) cannot_write(path, errno);
  } catch (const InputError&) {
    std::remove(draft.c_str());
    throw;
  }
}

}  // namespace solverbench
