// The matrices of a folder, such as one of the SuiteSparse collection.
#pragma once

#include <string>
#include <vector>

namespace solverbench {

struct FolderEntry {
  std::string matrix;
  std::string b;  ///< NAME_b.mtx beside NAME.mtx, or empty.
};

/// The Matrix Market files in and below a folder, in order. A file NAME_ANYTHING.mtx that is not
/// square belongs to NAME.mtx, and is no entry of its own. Throws InputError if there are none.
std::vector<FolderEntry> entries_of(const std::string& folder);

}  // namespace solverbench
