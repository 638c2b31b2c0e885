// The numbers of a binary file.
#pragma once

#include <algorithm>
#include <bit>
#include <fstream>
#include <string>
#include <vector>

#include "core/value.hpp"
#include "files/large_array.hpp"

namespace solverbench {

/// Every failure is an InputError that names the file. Nothing is allocated for numbers that the
/// file only claims to hold.
class BinaryReader {
 public:
  explicit BinaryReader(std::string path);

  Index size() const { return size_; }
  Index position() const { return position_; }
  Index left() const { return size_ - position_; }
  void seek(Index position) { position_ = position; }

  std::string bytes(Index count);

  template <class T>
  std::vector<T> numbers(Index count, std::endian order) {
    require(count, sizeof(T));
    std::vector<T> all = with_room_for<T>(count);
    all.resize(count);
    char* first = reinterpret_cast<char*>(all.data());
    const Index length = count * Index{sizeof(T)};
    read(first, length);
    if (order != std::endian::native) {
      // Each part of a complex number is reversed by itself. is_complex is not for integers.
      constexpr Index width = std::is_arithmetic_v<T> ? sizeof(T) : sizeof(T) / 2;
      for (Index at = 0; at < length; at += width) std::reverse(first + at, first + at + width);
    }
    return all;
  }

  Values values(ValueType type, Index count, std::endian order);

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  void require(Index count, Index width) const;
  void read(char* target, Index length);

  std::string path_;
  std::ifstream file_;
  Index size_ = 0, position_ = 0;
};

/// The size of a raw binary file. Throws InputError if it has the record markers of Fortran's
/// sequential access, which would be read as numbers.
Index raw_bytes(const std::string& path);

/// The whole file, as values of one type in this machine's byte order.
Values read_raw(const std::string& path, ValueType type);

/// Reorders an array that was stored as Fortran does, so that its last axis varies fastest.
void make_row_major(Values& numbers, const std::vector<Index>& shape);

}  // namespace solverbench
