// A problem as files that this program, and others, can read back.
#pragma once

#include <string>

#include "core/errors.hpp"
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

class WouldOverwrite : public InputError {
 public:
  using InputError::InputError;
};

/// Makes the folder, and saves the problem in each form. Returns the names of the files; x is among
/// them where it is known. If the folder has one of them with other contents, it changes nothing
/// there and throws WouldOverwrite.
std::vector<std::string> save_problem(const Problem& problem, const std::string& folder,
                                      const std::vector<SaveOptions>& forms);

}  // namespace solverbench
