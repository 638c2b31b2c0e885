#include "files/petsc_file.hpp"

#include <fmt/format.h>

#include <numeric>

#include "files/binary_reader.hpp"

namespace solverbench {
namespace {

constexpr Index matrix_class = 1211216, vector_class = 1211214;

/// The bytes of each integer, which are 8 in a PETSc built with 64-bit indices.
std::optional<Index> integer_width(std::string_view start) {
  Index first = 0;
  for (Index width = 1; width <= std::min<Index>(8, std::ssize(start)); ++width) {
    if (first > matrix_class) break;
    first = first * 256 + static_cast<unsigned char>(start[width - 1]);
    if (width % 4 == 0 && (first == matrix_class || first == vector_class)) return width;
  }
  return std::nullopt;
}

class PetscReader {
 public:
  explicit PetscReader(const std::string& path) : file_(path) {
    width_ = integer_width(file_.bytes(std::min<Index>(8, file_.size()))).value_or(4);
  }

  PetscFile read() {
    for (const ValueType type : {ValueType::f64, ValueType::c128, ValueType::f32}) {
      const std::optional<std::vector<Object>> objects = objects_if_scalars_are(type);
      if (!objects) continue;
      PetscFile contents;
      for (const Object& object : *objects) {
        MatrixFile& added = (object.is_vector ? contents.vectors : contents.matrices)
                                .emplace_back(read_object(object, type));
        // Doubles are also the usual source of a system that is then run in single precision.
        if (is_single(type)) added.type = type;
      }
      return contents;
    }
    file_.fail(
        "this PETSc file is cut short or damaged, or holds something besides matrices and vectors");
  }

 private:
  struct Object {
    bool is_vector = false;
    Index rows = 0, cols = 1;
    Index entries = -1;  ///< As PETSc marks a dense matrix.
    Index start = 0;

    bool is_dense() const { return entries == -1; }
  };

  std::vector<Index> integers(Index count) {
    if (width_ == 8) return file_.numbers<Index>(count, std::endian::big);
    const auto narrow = file_.numbers<std::int32_t>(count, std::endian::big);
    return {narrow.begin(), narrow.end()};
  }

  std::optional<Object> read_sizes() {
    if (file_.left() < 2 * width_) return std::nullopt;
    const std::vector<Index> first = integers(2);
    Object object{first[0] == vector_class, first[1]};
    if (!object.is_vector) {
      if (first[0] != matrix_class || file_.left() < 2 * width_) return std::nullopt;
      const std::vector<Index> rest = integers(2);
      object.cols = rest[0];
      object.entries = rest[1];
    }
    object.start = file_.position();
    const bool is_possible = std::min(object.rows, object.cols) > 0 &&
                             std::max(object.rows, object.cols) <= largest_dimension &&
                             object.entries >= -1 && object.entries <= most_file_entries;
    return is_possible ? std::optional(object) : std::nullopt;
  }

  /// Nothing unless they fill the file exactly.
  std::optional<std::vector<Object>> objects_if_scalars_are(ValueType type) {
    std::vector<Object> objects;
    for (file_.seek(0); file_.left() > 0;) {
      const std::optional<Object> object = read_sizes();
      if (!object) return std::nullopt;
      const Index bytes = object->is_dense() ? object->rows * object->cols * size_of(type)
                                             : (object->rows + object->entries) * width_ +
                                                   object->entries * size_of(type);
      if (bytes > file_.left()) return std::nullopt;
      file_.seek(object->start + bytes);
      objects.push_back(*object);
    }
    return objects;
  }

  MatrixFile read_object(const Object& object, ValueType type) {
    file_.seek(object.start);
    if (object.is_dense()) {
      return dense_file(file_.values(type, object.rows * object.cols, std::endian::big),
                        object.cols);
    }
    const std::vector<Index> lengths = integers(object.rows);
    const std::vector<Index> columns = integers(object.entries);
    const auto is_outside = [](const std::vector<Index>& all, Index most) {
      return std::any_of(all.begin(), all.end(), [&](Index k) { return k < 0 || k > most; });
    };
    if (is_outside(lengths, object.entries) ||
        std::reduce(lengths.begin(), lengths.end()) != object.entries) {
      file_.fail(fmt::format("the lengths of the rows do not add up to the {} entries declared",
                             object.entries));
    }
    if (is_outside(columns, object.cols - 1)) {
      file_.fail(fmt::format("a column index is not between 0 and {}", object.cols - 1));
    }
    const auto as_matrix = [&]<class T>(const std::vector<T>& values) {
      std::vector<Triplet<Double<T>>> entries;
      for (CsrIndex row = 0; row < object.rows; ++row) {
        for (Index k = 0; k < lengths[row]; ++k) {
          entries.push_back(
              {row, static_cast<CsrIndex>(columns[entries.size()]), values[entries.size()]});
        }
      }
      return assemble(object.rows, object.cols, entries);
    };
    MatrixFile file =
        file_of(std::visit(as_matrix, file_.values(type, object.entries, std::endian::big)),
                Storage::coordinate);
    file.duplicates = object.entries - file.matrix.pattern.entries();
    return file;
  }

  BinaryReader file_;
  Index width_ = 4;
};

}  // namespace

bool has_petsc_magic(std::string_view start) { return integer_width(start).has_value(); }

bool may_be_symmetric_half(const SparseMatrix& matrix) {
  Index block = 1;  // The blocks on the diagonal are saved whole.
  matrix.for_each(
      [&](Index row, Index column, Complex) { block = std::max(block, row - column + 1); });
  bool has_upper = false, has_lower = false;
  matrix.for_each([&](Index row, Index column, Complex) {
    has_upper = has_upper || column / block > row / block;
    has_lower = has_lower || column / block < row / block;
  });
  return matrix.rows == matrix.cols && has_upper && !has_lower;
}

PetscFile read_petsc(const std::string& path) { return PetscReader(path).read(); }

}  // namespace solverbench
