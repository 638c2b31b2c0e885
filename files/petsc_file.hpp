// PETSc's binary files, as MatView and VecView write them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "files/matrix_file.hpp"

namespace solverbench {

bool has_petsc_magic(std::string_view start);

/// What one viewer wrote, each kind in its order.
struct PetscFile {
  std::vector<MatrixFile> matrices, vectors;
};

/// The file does not state its scalar type, so that follows from its size. A complex single has the
/// size of a real double, and is taken for one. Throws InputError.
PetscFile read_petsc(const std::string& path);

/// PETSc saves the upper blocks of a symmetric SBAIJ matrix, with nothing to say that it did.
bool may_be_symmetric_half(const SparseMatrix& matrix);

}  // namespace solverbench
