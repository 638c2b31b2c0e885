#include "reports/write_lock.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "reports/output_file.hpp"

namespace solverbench {
namespace {

/// The last holder may have removed the file between our opening and locking it.
bool still_has_name(std::FILE* file, const std::string& name) {
  struct stat held {};
  struct stat named {};
  return fstat(fileno(file), &held) == 0 && stat(name.c_str(), &named) == 0 &&
         held.st_ino == named.st_ino;
}

}  // namespace

void WriteLock::Release::operator()(std::FILE* file) const {
  if (!name.empty()) std::remove(name.c_str());
  std::fclose(file);
}

WriteLock::WriteLock(const std::string& path) {
  if (is_special_file(path)) return;
  require_writable(path);
  const std::string name = std::filesystem::weakly_canonical(path).string() + ".lock";
  file_.reset(std::fopen(name.c_str(), "ae"));
  if (!file_) cannot_write(name, errno);
  // Any other error means that the file system has no locks, as some parallel ones do not.
  const bool is_held =
      lockf(fileno(file_.get()), F_TLOCK, 0) != 0 && (errno == EACCES || errno == EAGAIN);
  if (is_held || !still_has_name(file_.get(), name)) {
    throw BeingWritten(
        fmt::format("--out: another run is writing {}; wait for it, or choose another name", path));
  }
  // A lock is empty. Any other file of that name is someone else's, and stays.
  if (std::filesystem::is_empty(name)) file_.get_deleter().name = name;
}

}  // namespace solverbench
