// A problem as files that this program, and others, can read back.
#pragma once

#include <string>

#include "core/problem.hpp"

namespace solverbench {

enum class FileForm { mtx, diagonals, raw };
constexpr auto names(FileForm) { return std::array{"mtx", "diagonals", "raw"}; }

struct SaveOptions {
  /// `mtx` holds the first system. The others hold a banded batch with one right-hand side.
  FileForm form = FileForm::mtx;
  Layout layout = Layout::strided;
  bool gzip = false;
};

/// All that the forms `mtx` and `diagonals` can write without gzip.
inline constexpr std::array saved_text_files{"A.mtx", "b.mtx", "x.mtx", "diagonals.txt", "x.txt"};

/// Makes the folder, and returns the names of the files. x is among them where it is known.
std::vector<std::string> save_problem(const Problem& problem, const std::string& folder,
                                      const SaveOptions& options);

}  // namespace solverbench
