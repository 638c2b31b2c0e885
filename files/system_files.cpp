#include "files/system_files.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "files/binary_reader.hpp"
#include "files/file_format.hpp"
#include "files/matrix_market.hpp"
#include "files/npy_file.hpp"
#include "files/number_table.hpp"
#include "files/petsc_file.hpp"

namespace solverbench {
namespace {

const char* name_of_role(const VectorsWanted& wanted) {
  return wanted.role == VectorsWanted::b ? "b" : "x";
}

/// `vector_rows` lets a row vector of that length stand for a column.
MatrixFile matrix_from_npy(const Source& source, std::optional<Index> vector_rows = {}) {
  const NpyArray array = source.npy();
  if (array.shape.size() > 2) {
    throw InputError(
        fmt::format("{}: the array has the shape {}, but a matrix has two axes and a vector one; a "
                    "batch goes with --diagonals",
                    source.name, array.shape_text()));
  }
  const bool is_vector =
      array.shape.size() < 2 || (array.shape[0] == 1 && array.shape[1] == vector_rows);
  MatrixFile file = dense_file(array.numbers, is_vector ? 1 : array.shape[1]);
  file.type = array.type;
  return file;
}

/// PETSc's examples save a system as A, then b, and then perhaps x.
MatrixFile vectors_from_petsc(const std::string& path, const VectorsWanted& wanted) {
  PetscFile file = read_petsc(path);
  if (file.matrices.size() + file.vectors.size() == 1) {
    return std::move(file.vectors.empty() ? file.matrices[0] : file.vectors[0]);
  }
  const std::size_t place = wanted.role == VectorsWanted::b ? 0 : 1;
  if (file.matrices.size() > 1 || file.vectors.size() > 2 || place >= file.vectors.size()) {
    throw InputError(
        fmt::format("{}: the file holds {} matrices and {} vectors; save {} by itself, or save A, "
                    "b and x in that order",
                    path, file.matrices.size(), file.vectors.size(), name_of_role(wanted)));
  }
  MatrixFile& vector = file.vectors[place];
  vector.notes.push_back(fmt::format("{}: {} is the file's {} vector", path, name_of_role(wanted),
                                     place == 0 ? "first" : "second"));
  return std::move(vector);
}

MatrixFile vectors_from_raw(const std::string& path, const VectorsWanted& wanted) {
  if (!wanted.raw_type) {
    throw InputError(
        fmt::format("{}: raw binary does not state its type; give it with --type", path));
  }
  Values numbers = read_raw(path, *wanted.raw_type);
  const Index count = count_of(numbers);
  const Index columns = count / wanted.n;
  if (columns == 0 || count % wanted.n != 0) {
    throw InputError(
        fmt::format("{}: its {} values of {} do not make columns of {} rows; check --type", path,
                    count, name_of(*wanted.raw_type), wanted.n));
  }
  make_row_major(numbers, {wanted.n, columns});
  MatrixFile file = dense_file(numbers, columns);
  if (columns > 1) {
    file.notes.push_back(fmt::format("{}: it was read as {} columns of {}, one after another", path,
                                     columns, name_of(*wanted.raw_type)));
  }
  return file;
}

/// A first column of 1, 2, 3 can be an index or a right-hand side.
void settle_index_column(NumberTable& table, const VectorsWanted& wanted) {
  if (table.columns < 2 || table.rows() != wanted.n || !table.counts_rows(0, wanted.n)) return;
  const bool is_named_as_data = !table.names.empty() && (table.names[0].find_first_of("bx") == 0 ||
                                                         table.names[0].starts_with("rhs"));
  if (is_named_as_data || wanted.columns == table.columns) return;
  const bool stands_out = table.leading_integers > 0 && table.leading_integers < table.columns;
  if (!stands_out && !wanted.columns) {
    table.fail(
        "the first column counts the rows, so it could be an index or a right-hand side; delete an "
        "index column, or name the columns in a first line such as 'index b' or 'b1 b2'");
  }
  table.drop_index_column();
}

MatrixFile vectors_from_table(const std::string& path, const VectorsWanted& wanted) {
  NumberTable table = read_number_table(path);
  // A single vector may be wrapped over lines in any way, but then no column of it counts.
  if (count_of(table.numbers) == wanted.n &&
      !(table.columns == 2 && table.leading_integers == 1 && table.counts_rows(0, wanted.n))) {
    table.columns = 1;
    table.uneven_line.reset();
  }
  table.require_even_lines();
  settle_index_column(table, wanted);
  if (wanted.is_complex && table.has_pairs_of_real_columns() &&
      wanted.columns.value_or(table.columns / 2) * 2 == table.columns) {
    table.pair_columns();
    table.note("each pair of columns was read as a real and an imaginary part");
  }
  if (table.rows() != wanted.n) {
    table.fail(fmt::format(
        "{} is {} by {}, but needs the matrix's {} rows and a column for each right-hand side{}",
        name_of_role(wanted), table.rows(), table.columns, wanted.n,
        table.hint_for_count(table.rows() - wanted.n)));
  }
  MatrixFile file = dense_file(table.numbers, table.columns);
  file.non_finite_line = table.non_finite_line;
  file.notes = std::move(table.notes);
  file.may_be_rounded = true;
  return file;
}

MatrixFile vectors_from_any(const Source& source, const VectorsWanted& wanted) {
  const std::string& path = source.name;
  switch (source.format()) {
    case FileFormat::matrix_market:
      return read_matrix_market(path);
    case FileFormat::npy:
      return matrix_from_npy(source, wanted.n);
    case FileFormat::petsc:
      return vectors_from_petsc(path, wanted);
    case FileFormat::raw:
      return vectors_from_raw(path, wanted);
    case FileFormat::table:
      break;
  }
  return vectors_from_table(path, wanted);
}

}  // namespace

MatrixFile read_matrix(const Source& source) {
  if (source.sparse) return *source.sparse;
  const std::string& path = source.name;
  const FileFormat format = source.format();
  if (format == FileFormat::npy) return matrix_from_npy(source);
  if (format == FileFormat::petsc) {
    PetscFile file = read_petsc(path);
    if (file.matrices.empty()) return std::move(file.vectors[0]);
    MatrixFile& first = file.matrices[0];
    first.holds_b = file.matrices.size() == 1 && !file.vectors.empty();
    if (file.matrices.size() > 1) {
      first.notes.push_back(fmt::format("{}: only the first of its {} matrices was read", path,
                                        file.matrices.size()));
    }
    first.may_be_half = may_be_symmetric_half(first.matrix);
    if (first.may_be_half) {
      first.doubt = path +
                    ": the file holds an upper triangle, but PETSc saves half of a symmetric SBAIJ "
                    "matrix in the same way; convert such a matrix to AIJ before you save it, or "
                    "give --fill=upper if the system is triangular";
    }
    return std::move(first);
  }
  if (format != FileFormat::matrix_market) refuse_foreign_extension(path);
  return read_matrix_market(path);
}

MatrixFile read_vectors(const Source& source, const VectorsWanted& wanted) {
  MatrixFile file = vectors_from_any(source, wanted);
  if (file.matrix.rows != wanted.n || file.matrix.cols == 0) {
    throw InputError(fmt::format(
        "{}: {} is {} by {}, but needs the matrix's {} rows and a column for each right-hand side",
        source.name, name_of_role(wanted), file.matrix.rows, file.matrix.cols, wanted.n));
  }
  return file;
}

}  // namespace solverbench
