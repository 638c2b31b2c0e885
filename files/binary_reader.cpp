#include "files/binary_reader.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <filesystem>

#include "core/errors.hpp"
#include "files/matrix_file.hpp"
#include "files/text_reader.hpp"

namespace solverbench {

BinaryReader::BinaryReader(std::string path) : path_(std::move(path)) {
  require_regular_file(path_);
  file_.open(path_, std::ios::binary);
  if (!file_) fail(std::strerror(errno));
  size_ = static_cast<Index>(std::filesystem::file_size(path_));
}

void BinaryReader::require(Index count, Index width) const {
  if (count < 0 || count > left() / width) fail("the file is cut short");
  if (count > most_file_entries) {
    fail(fmt::format("the file is past the limit of {} numbers", most_file_entries));
  }
}

void BinaryReader::read(char* target, Index length) {
  if (!file_.seekg(position_).read(target, length)) fail("the file is cut short");
  position_ += length;
}

std::string BinaryReader::bytes(Index count) {
  require(count, 1);
  std::string text(count, '\0');
  read(text.data(), count);
  return text;
}

Values BinaryReader::values(ValueType type, Index count, std::endian order) {
  return with_type(type, [&]<class T>(T) -> Values { return numbers<T>(count, order); });
}

void BinaryReader::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", path_, cause));
}

Index raw_bytes(const std::string& path) {
  BinaryReader file(path);
  constexpr Index marker_bytes = sizeof(std::int32_t);
  const auto marker = [&]() -> Index {
    return file.numbers<std::int32_t>(1, std::endian::native)[0];
  };
  // A record has its length before it and after it.
  while (file.left() > 2 * marker_bytes) {
    const Index length = marker();
    if (length <= 0 || length > file.left() - marker_bytes) break;
    file.seek(file.position() + length);
    if (marker() != length) break;
    if (file.left() == 0) {
      file.fail(
          "the file has the record markers of Fortran's sequential access; write it with "
          "access='stream'");
    }
  }
  return file.size();
}

Values read_raw(const std::string& path, ValueType type) {
  const Index bytes = raw_bytes(path);
  BinaryReader file(path);
  if (bytes % size_of(type) != 0) {
    file.fail(
        fmt::format("its {} bytes are not a whole number of {} values", bytes, name_of(type)));
  }
  return file.values(type, bytes / size_of(type), std::endian::native);
}

void make_row_major(Values& numbers, const std::vector<Index>& shape) {
  const auto reorder = [&](auto& all) {
    const auto stored = all;
    for (Index k = 0; k < std::ssize(stored); ++k) {
      Index rest = k;
      Index place = 0;
      for (const Index size : shape) {
        place = place * size + rest % size;
        rest /= size;
      }
      all[place] = stored[k];
    }
  };
  std::visit(reorder, numbers);
}

}  // namespace solverbench
