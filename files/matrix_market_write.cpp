#include <fmt/format.h>

#include "files/file_writer.hpp"
#include "files/matrix_market.hpp"

namespace solverbench {
namespace {

bool is_listed(Symmetry symmetry, Index row, Index column) {
  if (symmetry == Symmetry::general) return true;
  return symmetry == Symmetry::skew_symmetric ? row > column : row >= column;
}

std::string value_text(Field field, Complex value) {
  if (field == Field::complex) return fmt::format("{} {}", value.real(), value.imag());
  if (is_integer(field)) return fmt::format("{:.0f}", value.real());
  return fmt::format("{}", value.real());
}

void write_coordinates(FileWriter& out, const SparseMatrix& matrix, const Banner& banner) {
  Index count = 0;
  matrix.for_each([&](Index row, Index column, Complex) {
    if (is_listed(banner.symmetry, row, column)) ++count;
  });
  out.write(fmt::format("{} {} {}\n", matrix.rows, matrix.cols, count));
  matrix.for_each([&](Index row, Index column, Complex value) {
    if (!is_listed(banner.symmetry, row, column)) return;
    out.write(fmt::format("{} {}", row + 1, column + 1));
    out.write(banner.field == Field::pattern ? "\n" : " " + value_text(banner.field, value) + "\n");
  });
}

void write_array(FileWriter& out, const SparseMatrix& matrix, const Banner& banner) {
  out.write(fmt::format("{} {}\n", matrix.rows, matrix.cols));
  for (Index column = 0; column < matrix.cols; ++column) {
    for (Index row = 0; row < matrix.rows; ++row) {
      if (!is_listed(banner.symmetry, row, column)) continue;
      out.write(value_text(banner.field, matrix.at(row, column)) + "\n");
    }
  }
}

}  // namespace

void write_matrix_market(const std::string& path, const SparseMatrix& matrix,
                         const Banner& banner) {
  FileWriter out(path);
  out.write(fmt::format("%%MatrixMarket matrix {} {} {}\n", name_of(banner.storage),
                        name_of(banner.field), name_of(banner.symmetry)));
  if (banner.storage == Storage::array) {
    write_array(out, matrix, banner);
  } else {
    write_coordinates(out, matrix, banner);
  }
  out.close();
}

}  // namespace solverbench
