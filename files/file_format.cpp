#include "files/file_format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <regex>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "files/binary_reader.hpp"
#include "files/petsc_file.hpp"
#include "files/text_reader.hpp"

namespace solverbench {
namespace {

using namespace std::string_view_literals;

/// In a remedy, {0} stands for the file.
struct Foreign {
  const char* name;
  const char* remedy;
};

constexpr Foreign npz{
    "a NumPy or SciPy .npz archive",
    "`unzip` takes out its arrays as .npy files, and this converts a sparse matrix: python3 -c "
    "'import sys, scipy.io, scipy.sparse; scipy.io.mmwrite(sys.argv[1] + \".mtx\", "
    "scipy.sparse.load_npz(sys.argv[1]))' {0}"};
constexpr Foreign matlab{
    "a MATLAB .mat file",
    "if it was saved with -v7 or older, this converts its variable A: python3 -c 'import sys, "
    "scipy.io as io; io.mmwrite(sys.argv[1] + \".mtx\", io.loadmat(sys.argv[1])[\"A\"])' {0}"};
constexpr Foreign rutherford_boeing{
    "a Rutherford-Boeing or Harwell-Boeing file",
    "this converts a real unsymmetric one: python3 -c 'import sys, scipy.io as io; "
    "io.mmwrite(sys.argv[1] + \".mtx\", io.hb_read(sys.argv[1]))' {0}"};
constexpr Foreign symmetric_rutherford_boeing{
    "a symmetric Rutherford-Boeing or Harwell-Boeing file",
    "this converts it: Rscript -e 'f <- commandArgs(TRUE); Matrix::writeMM(Matrix::readHB(f), "
    "paste0(f, \".mtx\"))' {0}"};
constexpr Foreign tar{"a tar archive",
                      "unpack it, and give the folder or a file in it: tar -xf {0}"};
constexpr Foreign spreadsheet{"a spreadsheet",
                              "save it as CSV: soffice --headless --convert-to csv {0}"};
constexpr Foreign zip{"a zip archive", "unpack it: unzip {0}"};
constexpr Foreign utf_16{"text in UTF-16", "convert it: iconv -f UTF-16 -t UTF-8 {0} >{0}.txt"};
constexpr Foreign gzipped_binary{"gzipped binary data", "unpack it: gzip -dc <{0} >unpacked.bin"};

constexpr std::array<std::pair<std::string_view, Foreign>, 7> magic_numbers{
    {{"MATLAB 5.0 MAT", matlab},
     {"MATLAB 7.3 MAT", matlab},
     {"\x89HDF\r\n", {"an HDF5 file", "save each array with numpy.save, or as Matrix Market"}},
     {"\xD0\xCF\x11\xE0\xA1\xB1", spreadsheet},
     {"\xFD\x37zXZ\0"sv, {"compressed with xz", "unpack it: xz -dk {0}"}},
     {"BZh91AY&SY", {"compressed with bzip2", "unpack it: bzip2 -dk {0}"}},
     {"\x28\xB5\x2F\xFD", {"compressed with Zstandard", "unpack it: zstd -d {0}"}}}};

[[noreturn]] void refuse_foreign(const std::string& path, const Foreign& format) {
  throw InputError(fmt::format("{}: this is {}, which bench does not read; {}", path, format.name,
                               fmt::format(fmt::runtime(format.remedy), shell_word(path))));
}

void refuse_foreign_magic(const std::string& path, std::string_view start) {
  for (const auto& [magic, format] : magic_numbers) {
    if (start.starts_with(magic)) refuse_foreign(path, format);
  }
  if (start.starts_with("PK\3\4")) {
    refuse_foreign_extension(path);
    refuse_foreign(path, zip);
  }
  constexpr std::size_t tar_magic_at = 257;
  if (start.find("ustar", tar_magic_at) == tar_magic_at) refuse_foreign(path, tar);
}

bool is_utf_16(std::string_view start) {
  return start.size() >= 6 && ((start.starts_with("\xFF\xFE") && start[3] == 0 && start[5] == 0) ||
                               (start.starts_with("\xFE\xFF") && start[2] == 0 && start[4] == 0));
}

/// Also with one % too few, so that its reader can say so.
bool has_matrix_market_banner(std::string_view start) {
  static const std::regex banner("(\xEF\xBB\xBF)?\\s*%%?matrixmarket");
  return std::regex_search(lower_case(start), banner, std::regex_constants::match_continuous);
}

bool is_control(unsigned char byte) { return byte < '\t' || (byte > '\r' && byte < ' '); }
bool is_plain_ascii(unsigned char byte) { return byte <= '~' && !is_control(byte); }

/// Where the name and the bytes disagree, neither is believed.
FileFormat format_without_magic(const std::string& path, std::string_view start) {
  const std::string extension = extension_of(path);
  if (extension == ".bin" || extension == ".raw") {
    if (std::all_of(start.begin(), start.end(), is_plain_ascii) &&
        start.find('\n') < start.size()) {
      throw InputError(fmt::format("{}: {} means raw binary, but the file holds text; name it .txt",
                                   path, extension));
    }
    return FileFormat::raw;
  }
  if (is_utf_16(start)) refuse_foreign(path, utf_16);
  if (std::none_of(start.begin(), start.end(), is_control)) return FileFormat::table;
  refuse_foreign_extension(path);
  if (extension == ".txt" || extension == ".csv" || extension == ".tsv" || extension == ".mtx") {
    throw InputError(
        fmt::format("{}: {} means text in UTF-8 or ASCII, but the file holds control characters; "
                    "name it .bin if it is raw binary",
                    path, extension));
  }
  return FileFormat::raw;
}

}  // namespace

std::string extension_of(const std::string& path) {
  const std::filesystem::path name = lower_case(path);
  return (name.extension() == ".gz" ? name.stem() : name).extension();
}

void refuse_foreign_extension(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".npz") refuse_foreign(path, npz);
  if (extension == ".mat") refuse_foreign(path, matlab);
  if (extension == ".xlsx" || extension == ".ods") refuse_foreign(path, spreadsheet);
  if (extension == ".rsa") refuse_foreign(path, symmetric_rutherford_boeing);
  if (static const std::regex codes(R"(\.([rcip][suhzr]a|rb|hb))");
      std::regex_match(extension, codes)) {
    refuse_foreign(path, rutherford_boeing);
  }
}

FileFormat format_of(const std::string& path) {
  constexpr Index enough = 512;
  BinaryReader file(path);
  std::string start = file.bytes(std::min(enough, file.size()));
  const bool is_gzipped = start.starts_with("\x1F\x8B\x08");
  if (is_gzipped) start = TextReader(path).first_bytes();
  refuse_foreign_magic(path, start);
  const FileFormat format = has_matrix_market_banner(start)  ? FileFormat::matrix_market
                            : start.starts_with("\x93NUMPY") ? FileFormat::npy
                            : has_petsc_magic(start)         ? FileFormat::petsc
                                                             : format_without_magic(path, start);
  if (is_gzipped && format != FileFormat::matrix_market && format != FileFormat::table) {
    refuse_foreign(path, gzipped_binary);
  }
  return format;
}

}  // namespace solverbench
