#include "files/npy_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <regex>
#include <sstream>

#include "files/binary_reader.hpp"
#include "files/file_writer.hpp"
#include "files/matrix_file.hpp"
#include "files/text_reader.hpp"

namespace solverbench {
namespace {

constexpr std::string_view plain_array_remedy =
    "save a plain array of float32, float64, complex64 or complex128";

struct NpyHeader {
  std::endian order;
  std::string code;  ///< Such as "f8".
  bool is_column_major;
  std::vector<Index> shape;
};

NpyHeader read_npy_header(BinaryReader& file) {
  constexpr Index magic_bytes = 8;
  const char version = file.bytes(magic_bytes)[magic_bytes - 2];
  const Index length = version == 1 ? Index{file.numbers<std::uint16_t>(1, std::endian::little)[0]}
                                    : Index{file.numbers<std::uint32_t>(1, std::endian::little)[0]};
  const std::string text = file.bytes(length);
  static const std::regex type(R"('descr': ?'([<>|=])(\w{1,8})')");
  static const std::regex order(R"('fortran_order': ?(True|False))");
  static const std::regex shape(R"('shape': ?\(((\d{1,12},? ?){0,8})\))");
  std::smatch found_type;
  std::smatch found_order;
  std::smatch found_shape;
  if (!std::regex_search(text, found_type, type) || !std::regex_search(text, found_order, order) ||
      !std::regex_search(text, found_shape, shape)) {
    file.fail(fmt::format("the .npy header is damaged, or is that of a structured array; {}",
                          plain_array_remedy));
  }
  NpyHeader header{found_type[1] == ">" ? std::endian::big : std::endian::little, found_type[2],
                   found_order[1] == "True"};
  std::istringstream sizes(found_shape[1]);
  for (Index size = 0; sizes >> size; sizes.ignore()) header.shape.push_back(size);
  return header;
}

template <class Integer>
Values integers_as_doubles(BinaryReader& file, Index count, std::endian order) {
  const std::vector<Integer> integers = file.numbers<Integer>(count, order);
  return std::vector<double>(integers.begin(), integers.end());
}

}  // namespace

std::string NpyArray::shape_text() const {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

NpyArray read_npy(const std::string& path) {
  BinaryReader file(path);
  const NpyHeader header = read_npy_header(file);
  NpyArray array{header.shape};
  Index count = 1;
  for (const Index size : header.shape) {
    if (size == 0) file.fail("the array is empty");
    if (size > most_file_entries / count) {
      file.fail(fmt::format("the array is past the limit of {} numbers", most_file_entries));
    }
    count *= size;
  }
  static const std::map<std::string, ValueType> types{{"f4", ValueType::f32},
                                                      {"f8", ValueType::f64},
                                                      {"c8", ValueType::c64},
                                                      {"c16", ValueType::c128}};
  if (types.contains(header.code)) {
    array.type = types.at(header.code);
    array.numbers = file.values(*array.type, count, header.order);
  } else if (header.code == "i4") {
    array.numbers = integers_as_doubles<std::int32_t>(file, count, header.order);
  } else if (header.code == "i8") {
    array.numbers = integers_as_doubles<std::int64_t>(file, count, header.order);
  } else {
    file.fail(
        fmt::format("the array's type is {}; {}", quoted_word(header.code), plain_array_remedy));
  }
  if (file.left() > 0) {
    file.fail(fmt::format(
        "{} bytes follow the array; save one array in a file, with numpy.stack if need be",
        file.left()));
  }
  if (header.is_column_major) make_row_major(array.numbers, header.shape);
  return array;
}

void write_npy(const std::string& path, const NpyArray& array) {
  const ValueType type = array.type.value();
  constexpr int header_bytes = 118;  // The numbers then begin at 128.
  const std::string header =
      fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': {}}}",
                  has_imaginary_part(type) ? 'c' : 'f', size_of(type), array.shape_text());
  FileWriter out(path);
  out.write(fmt::format("\x93NUMPY\1{0:c}{1:c}{0:c}{2:<{3}}\n", 0, header_bytes, header,
                        header_bytes - 1));
  std::visit(
      [&](const auto& all) {
        out.write({reinterpret_cast<const char*>(all.data()), all.size() * sizeof all[0]});
      },
      array.numbers);
  out.close();
}

}  // namespace solverbench
