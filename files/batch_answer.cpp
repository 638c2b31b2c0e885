#include "files/batch_answer.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "files/binary_reader.hpp"
#include "files/file_format.hpp"
#include "files/npy_file.hpp"
#include "files/number_table.hpp"
#include "files/system_files.hpp"

namespace solverbench {
namespace {

/// A shape of (batch, n) or (n, batch) tells its own layout, unless the two are equal.
Layout layout_of_answer(const std::string& path, const NpyArray& array, const DiagonalsFile& file) {
  const Shape& shape = file.shape;
  if (std::count_if(array.shape.begin(), array.shape.end(), [](Index size) { return size > 1; }) <
      2)
    return file.layout;
  const bool is_strided = array.shape == std::vector{shape.batch, shape.n};
  const bool is_interleaved = array.shape == std::vector{shape.n, shape.batch};
  if (!is_strided && !is_interleaved) {
    throw InputError(fmt::format("{}: x has the shape {}, but the batch has {} systems of {} rows",
                                 path, array.shape_text(), shape.batch, shape.n));
  }
  return is_strided == is_interleaved ? file.layout
         : is_strided                 ? Layout::strided
                                      : Layout::interleaved;
}

Values answer_from_table(const std::string& path, const Shape& shape, ValueType type,
                         std::vector<std::string>& notes) {
  NumberTable table = read_number_table(path);
  const Index size = shape.n * shape.batch;
  const Index count = count_of(table.numbers);
  const bool fits_in_parts =
      has_imaginary_part(type) && count == 2 * size && table.leading_integers != 1;
  if (count > size && !fits_in_parts && table.columns > 1 && table.counts_rows(0, shape.n))
    table.drop_index_column();
  if (has_imaginary_part(type) && count_of(table.numbers) == 2 * size) {
    table.columns = 2;
    table.names.clear();
    if (table.has_pairs_of_real_columns()) table.pair_columns();
  }
  if (const Index given = count_of(table.numbers); given != size) {
    table.fail(fmt::format("x has {} values, but the batch has {} unknowns{}", given, size,
                           table.hint_for_count(given - size)));
  }
  notes = std::move(table.notes);
  return std::move(table.numbers);
}

}  // namespace

BatchAnswer read_batch_answer(const Source& source, const DiagonalsFile& file, ValueType type) {
  const std::string& path = source.name;
  const Shape& shape = file.shape;
  const Index size = shape.n * shape.batch;
  BatchAnswer answer;
  Values given;
  Layout layout = file.layout;
  if (const FileFormat format = source.format(); format == FileFormat::table) {
    given = answer_from_table(path, shape, type, answer.notes);
    answer.may_be_rounded = true;
  } else if (format == FileFormat::raw) {
    given = read_raw(path, type);
  } else if (format == FileFormat::npy) {
    NpyArray array = source.npy();
    layout = layout_of_answer(path, array, file);
    answer.type = array.type;
    given = std::move(array.numbers);
  } else {
    const MatrixFile column = read_vectors(source, {VectorsWanted::x, size});
    if (column.matrix.cols > 1) throw InputError(path + ": x for a batch is one column");
    given = dense_columns(column.matrix);
    answer.may_be_rounded = column.may_be_rounded;
  }
  if (count_of(given) != size) {
    throw InputError(fmt::format("{}: x has {} values, but the batch has {} unknowns", path,
                                 count_of(given), size));
  }
  const auto interleaved = [&](Index, Index system, Index row) {
    return row * shape.batch + system;
  };
  answer.x =
      layout == Layout::strided ? std::move(given) : by_systems(given, 1, shape, interleaved);
  return answer;
}

}  // namespace solverbench
