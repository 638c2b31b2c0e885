// Which reader a file is for.
#pragma once

#include <string>

namespace solverbench {

enum class FileFormat { matrix_market, npy, petsc, raw, table };

/// By the magic number, and then by the extension: .bin and .raw are raw binary, and .txt, .csv and
/// .tsv are tables. With any other name, a file is a table unless it has bytes that text never has.
/// Throws InputError, with the command that converts it, for a format that has no reader.
FileFormat format_of(const std::string& path);

/// Throws that error for a file that is known by its extension alone.
void refuse_foreign_extension(const std::string& path);

/// In lower case, and without any .gz after it.
std::string extension_of(const std::string& path);

}  // namespace solverbench
