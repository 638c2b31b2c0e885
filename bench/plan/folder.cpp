#include "bench/plan/folder.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <set>

#include "bench/plan/user_system.hpp"
#include "core/errors.hpp"
#include "files/file_format.hpp"
#include "files/matrix_market.hpp"
#include "files/system_files.hpp"

namespace solverbench {
namespace {

namespace fs = std::filesystem;

std::set<std::string> matrix_market_files_in(const std::string& folder) {
  std::set<std::string> files;
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    if (fs::is_directory(file) || file.filename().string().starts_with('.')) continue;
    const std::string extension = extension_of(file);
    if (extension == ".mtx" || extension == ".mm") files.insert(file);
  }
  if (files.empty())
    throw InputError(
        fmt::format("--matrix: {} holds no .mtx file. {}", folder, how_to_write_matrix_market));
  return files;
}

std::string without_extensions(const std::string& file) {
  return fs::path(file).replace_filename(matrix_name_of(file));
}

bool is_rectangular(const std::string& file) {
  try {
    const SparseMatrix matrix = read_matrix({file}).matrix;
    return matrix.rows != matrix.cols;
  } catch (const InputError&) {
    return false;  // It stays an entry, so that its fault is reported.
  }
}

}  // namespace

std::vector<FolderEntry> entries_of(const std::string& folder) {
  const std::set<std::string> files = matrix_market_files_in(folder);
  std::set<std::string> stems;
  for (const std::string& file : files) stems.insert(without_extensions(file));
  std::vector<FolderEntry> entries;
  std::map<std::string, std::string> b_of_stem;
  for (const std::string& file : files) {
    const std::string stem = without_extensions(file);
    std::size_t end = stem.rfind('_');
    while (end != std::string::npos && end > 0 && !stems.contains(stem.substr(0, end)))
      end = stem.rfind('_', end - 1);
    if (end == std::string::npos || end == 0 || !is_rectangular(file)) {
      entries.push_back({file});
    } else if (stem.substr(end) == "_b") {
      b_of_stem[stem.substr(0, end)] = file;
    }
  }
  for (FolderEntry& entry : entries) entry.b = b_of_stem[without_extensions(entry.matrix)];
  return entries;
}

}  // namespace solverbench
