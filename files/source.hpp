// Where A, b or x comes from.
#pragma once

#include "files/file_format.hpp"
#include "files/matrix_file.hpp"
#include "files/npy_file.hpp"

namespace solverbench {

/// A file, or numbers that the caller holds. Those are read as a file with the same numbers is.
struct Source {
  std::string name;  ///< The file's path, or what messages call the numbers.
  std::optional<NpyArray> array;
  std::optional<MatrixFile> sparse;  ///< Only for A.

  FileFormat format() const { return array ? FileFormat::npy : format_of(name); }
  NpyArray npy() const { return array ? *array : read_npy(name); }
};

}  // namespace solverbench
