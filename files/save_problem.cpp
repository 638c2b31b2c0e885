#include "files/save_problem.hpp"

#include <fmt/format.h>

#include <cstring>
#include <filesystem>
#include <fstream>

#include "core/errors.hpp"
#include "files/file_writer.hpp"
#include "files/matrix_market.hpp"

namespace solverbench {
namespace {

namespace fs = std::filesystem;

template <class T>
class Saver {
 public:
  Saver(const Problem& problem, const std::string& folder, const SaveOptions& options)
      : problem_(problem), folder_(folder), options_(options) {}

  std::vector<std::string> save() {
    const bool x_is_known = count_of(problem_.known_x) > 0;
    if (options_.form == FileForm::mtx) {
      save_matrix();
      save_columns("b.mtx", problem_.b);
      if (x_is_known) save_columns("x.mtx", problem_.known_x);
      return names_;
    }
    std::vector<std::span<const T>> arrays;
    const Index size = shape_.n * problem_.matrices;
    for (Index k = 0; k < count_of(problem_.a) / size; ++k) {
      arrays.push_back(column_of<T>(problem_.a, size, k));
    }
    arrays.emplace_back(std::get<std::vector<T>>(problem_.b));
    save_arrays("diagonals", arrays);
    if (x_is_known) save_arrays("x", {std::get<std::vector<T>>(problem_.known_x)});
    return names_;
  }

 private:
  std::string path_for(const std::string& name) {
    return folder_ + "/" + names_.emplace_back(options_.gzip ? name + ".gz" : name);
  }

  void write(const std::string& name, const SparseMatrix& matrix, Storage storage) {
    write_matrix_market(path_for(name), matrix,
                        {storage, is_complex<T> ? Field::complex : Field::real});
  }

  void save_matrix() {
    std::vector<Triplet<Double<T>>> entries;
    const Csr pattern = sparse_pattern(problem_);
    for (CsrIndex row = 0; row < shape_.n; ++row) {
      for (Index k = pattern.row_start[row]; k < pattern.row_start[row + 1]; ++k)
        entries.push_back(
            {row, pattern.column[k], entry_at<T>(problem_, 0, row, pattern.column[k])});
    }
    write("A.mtx", assemble(shape_.n, shape_.n, entries), Storage::coordinate);
  }

  void save_columns(const std::string& name, const Values& values) {
    std::vector<Triplet<Double<T>>> entries;
    for (CsrIndex k = 0; k < shape_.rhs; ++k) {
      const auto column = column_of<T>(values, shape_.n, k);
      for (CsrIndex row = 0; row < shape_.n; ++row) entries.push_back({row, k, column[row]});
    }
    write(name, assemble(shape_.n, shape_.rhs, entries), Storage::array);
  }

  /// Element k in the file's layout. A matrix that the batch shares is repeated.
  const T& element(std::span<const T> array, Index k) const {
    const auto [system, row] = ArrayLayout(options_.layout, shape_.n, shape_.batch).place_at(k);
    return array[(system * shape_.n + row) % array.size()];
  }

  void save_arrays(const std::string& stem, const std::vector<std::span<const T>>& arrays) {
    const bool raw = options_.form == FileForm::raw;
    const Index size = shape_.n * shape_.batch;
    const Index count = std::ssize(arrays);
    FileWriter out(path_for(stem + (raw ? ".bin" : ".txt")));
    for (Index k = 0; k < size * count; ++k) {
      if (raw) {
        out.write({reinterpret_cast<const char*>(&element(arrays[k / size], k % size)), sizeof(T)});
        continue;
      }
      const Complex value = element(arrays[k % count], k / count);
      out.write(is_complex<T> ? fmt::format("{} {}", value.real(), value.imag())
                              : fmt::to_string(value.real()));
      out.write(k % count == count - 1 ? "\n" : " ");
    }
    out.close();
  }

  const Problem& problem_;
  const std::string& folder_;
  const SaveOptions& options_;
  const Shape& shape_ = problem_.key.shape;
  std::vector<std::string> names_;
};

/// A folder within the user's, in which files are written before they are moved to their places.
class Drafts {
 public:
  explicit Drafts(const std::string& folder) : path_(folder + "/.drafts-XXXXXX") {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) throw InputError(fmt::format("{}: cannot create: {}", folder, error.message()));
    if (mkdtemp(path_.data()) == nullptr)
      throw InputError(fmt::format("{}: cannot write: {}", folder, std::strerror(errno)));
  }
  Drafts(const Drafts&) = delete;
  Drafts& operator=(const Drafts&) = delete;
  ~Drafts() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

bool have_same_contents(const fs::path& first, const fs::path& second) {
  if (!fs::is_regular_file(second)) return false;
  std::ifstream one(first, std::ios::binary);
  std::ifstream other(second, std::ios::binary);
  using Bytes = std::istreambuf_iterator<char>;
  return std::equal(Bytes(one), Bytes(), Bytes(other), Bytes());
}

}  // namespace

std::vector<std::string> save_problem(const Problem& problem, const std::string& folder,
                                      const std::vector<SaveOptions>& forms) {
  const Drafts drafts(folder);
  std::vector<std::string> names;
  for (const SaveOptions& form : forms) {
    const std::vector<std::string> added = with_type(problem.key.type, [&]<class T>(T) {
      return Saver<T>(problem, drafts.path(), form).save();
    });
    names.insert(names.end(), added.begin(), added.end());
  }
  for (const std::string& name : names) {
    const fs::path place = fs::path(folder) / name;
    if (!fs::exists(fs::symlink_status(place)) ||
        have_same_contents(fs::path(drafts.path()) / name, place))
      continue;
    throw WouldOverwrite(fmt::format(
        "--out: {} exists and would be overwritten; delete it, or choose another folder",
        place.string()));
  }
  for (const std::string& name : names) {
    const fs::path place = fs::path(folder) / name;
    if (!fs::exists(place)) fs::rename(fs::path(drafts.path()) / name, place);
  }
  return names;
}

}  // namespace solverbench
