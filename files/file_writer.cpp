#include "files/file_writer.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>

#include "core/errors.hpp"

namespace solverbench {

FileWriter::FileWriter(const std::string& path)
    : path_(path), file_(gzopen(path.c_str(), path.ends_with(".gz") ? "wb" : "wbT"), gzclose) {
  if (!file_) fail();
}

void FileWriter::write(std::string_view bytes) {
  if (gzfwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
}

void FileWriter::close() {
  if (gzclose(file_.release()) != Z_OK) fail();
}

void FileWriter::fail() const {
  throw InputError(fmt::format("{}: cannot write: {}", path_, std::strerror(errno)));
}

}  // namespace solverbench
