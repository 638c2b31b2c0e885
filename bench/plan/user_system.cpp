#include "bench/plan/user_system.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "core/errors.hpp"
#include "files/batch_answer.hpp"
#include "files/diagonals_read.hpp"
#include "files/matrix_facts.hpp"
#include "files/system_files.hpp"

namespace solverbench {
namespace {

void require_within_bands(const SparseMatrix& matrix, const std::string& path,
                          const ChosenOptions& flags) {
  if (!flags.kl) return;
  const Band band = nonzero_band(matrix);
  if (band_of(Family::gbsv, with_chosen(flags)).holds(band)) return;
  throw InputError(fmt::format("--bands: {} has a wider band, with kl = {} and ku = {}", path,
                               band.lower, band.upper));
}

/// The family of a file's system, with the options of its band.
Family find_band(const SparseMatrix& matrix, const std::string& path, const ChosenOptions& flags,
                 Options& options) {
  require_within_bands(matrix, path, flags);
  if (flags.kl) return Family::gbsv;
  const Family structure = structure_of(matrix);
  if (options.periodic || (is_general_solve(structure) && has_periodic_corners(matrix))) {
    const std::optional<Family> family = periodic_family_of(matrix);
    if (options.periodic && !family) {
      throw InputError(fmt::format(
          "--periodic: {} is not a tridiagonal or pentadiagonal matrix, with or without corners",
          path));
    }
    options.periodic = family.has_value();
    if (family) return *family;
  }
  if (is_banded(structure)) return structure;
  if (!is_narrow_band(matrix)) return Family::general;
  const Band band = nonzero_band(matrix);
  options.kl = band.lower;
  options.ku = band.upper;
  return Family::gbsv;
}

/// `stored` is the type of `path`, where that fixes the precision.
std::vector<ValueType> types_for(const std::string& path, bool complex,
                                 std::optional<ValueType> stored, const Selection& selection) {
  std::vector<ValueType> types = complex ? std::vector{ValueType::c64, ValueType::c128}
                                         : std::vector{ValueType::f32, ValueType::f64};
  const auto has_other_precision = [&](ValueType type) {
    return stored && is_single(type) != is_single(*stored);
  };
  std::erase_if(types, has_other_precision);
  if (!selection.types.empty()) types = selection.types;
  if (complex && !std::all_of(types.begin(), types.end(), has_imaginary_part)) {
    throw InputError(fmt::format("--type: the system of {} is complex; use c64 or c128", path));
  }
  if (std::any_of(types.begin(), types.end(), has_other_precision)) {
    throw InputError(
        fmt::format("--type: {} holds {}; leave --type out, or save the array in the other type",
                    path, name_of(stored.value())));
  }
  return types;
}

/// The type of raw binary vectors, which only a --type with one value tells.
std::optional<ValueType> only_type(const Selection& selection) {
  return selection.types.size() == 1 ? std::optional(selection.types[0]) : std::nullopt;
}

DiagonalsFlags diagonals_flags(const Selection& selection) {
  if (selection.n.size() > 1) throw InputError("--n: a file of diagonals has one number of rows");
  if (selection.batch.size() > 1) throw InputError("--batch: a file of diagonals has one batch");
  DiagonalsFlags flags{
      .layout = selection.layout, .types = selection.types, .options = selection.options};
  if (!selection.n.empty()) flags.n = selection.n[0];
  if (!selection.batch.empty()) flags.batch = selection.batch[0];
  return flags;
}

void refuse_non_finite(const MatrixFile& file, const std::string& path) {
  if (!file.non_finite_line) return;
  const Index line = *file.non_finite_line;
  throw InputError(fmt::format("{}: a value is missing or not finite, so the system has no answer",
                               line == 0 ? path : fmt::format("{}:{}", path, line)));
}

/// The zeros of a dense array are left out.
MatrixFile read_square_matrix(const Source& source) {
  MatrixFile file = read_matrix(source);
  SparseMatrix& matrix = file.matrix;
  if (matrix.rows != matrix.cols || matrix.rows == 0) {
    const bool may_be_band = file.banner.storage == Storage::array && matrix.rows > 1 &&
                             matrix.rows < matrix.cols &&
                             matrix.rows <= band_of(Family::gbsv).diagonals();
    throw InputError(fmt::format(
        "{}: the matrix is {} by {}, but a system needs a square one with at least one row{}",
        source.name, matrix.rows, matrix.cols,
        may_be_band ? ". If this is SciPy's band storage, with u superdiagonals, this converts it: "
                      "scipy.io.mmwrite(\"A.mtx\", scipy.sparse.dia_matrix((ab, range(u, u - "
                      "len(ab), -1)), shape=(n, n)))"
                    : ""));
  }
  if (file.banner.storage == Storage::array) drop_zeros(matrix);
  if (file.doubt && !file.may_be_half && facts_of(matrix).symmetric) file.doubt.reset();
  return file;
}

class MatrixLoader {
 public:
  MatrixLoader(const Selection& selection, const Sources& sources)
      : selection_(selection), sources_(sources) {}

  UserSystem load() {
    MatrixFile a = read_square_matrix(sources_.a);
    const Index n = a.matrix.rows;
    if (!has_x()) refuse_non_finite(a, path_);
    if (!selection_.n.empty() && selection_.n != std::vector{n})
      throw InputError(fmt::format("--n: {} has {} rows, so leave --n out", path_, n));
    system_.key = {.matrix = matrix_name_of(path_), .shape = {n}, .matrix_file = path_};
    const bool uses_own_b = a.holds_b && sources_.b.name.empty() && selection_.rhs.empty();
    system_.key.b_file = uses_own_b ? path_ : sources_.b.name;
    system_.types = types_for(path_, a.matrix.is_complex(), std::nullopt, selection_);
    system_.duplicates = a.duplicates;
    if (a.may_be_half && selection_.options.triangle == Triangle::upper) a.doubt.reset();
    add_remarks(a);
    if (has_x() && a.may_be_rounded)
      system_.digits.a =
          digits_of(std::visit([](auto& all) -> Values { return all; }, a.matrix.values));
    system_.numbers.matrix = std::move(a.matrix);
    if (has_x() && system_.key.b_file.empty()) throw InputError("--matrix needs --b");
    if (!system_.key.b_file.empty()) read_b_and_x();
    classify();
    return std::move(system_);
  }

 private:
  bool has_x() const { return !x_path_.empty(); }
  const Source& source_of_b() const { return sources_.b.name.empty() ? sources_.a : sources_.b; }

  void add_remarks(const MatrixFile& file) {
    system_.notes.insert(system_.notes.end(), file.notes.begin(), file.notes.end());
    if (!system_.doubt) system_.doubt = file.doubt;
  }

  void read_b_and_x() {
    const std::string& b_path = system_.key.b_file;
    const std::vector<Index>& rhs = selection_.rhs;
    VectorsWanted wanted{VectorsWanted::b, system_.key.shape.n,
                         rhs.size() == 1 ? std::optional(rhs[0]) : std::nullopt,
                         system_.numbers.matrix.is_complex(), only_type(selection_)};
    MatrixFile b = read_vectors(source_of_b(), wanted);
    const std::optional<MatrixFile> x = has_x() ? std::optional(read_x(b, wanted)) : std::nullopt;
    if (!x) refuse_non_finite(b, b_path);
    system_.key.shape.rhs = b.matrix.cols;
    if (!rhs.empty() && rhs != std::vector{b.matrix.cols}) {
      throw InputError(
          fmt::format("--rhs: {} has {} columns, so leave --rhs out", b_path, b.matrix.cols));
    }
    const bool complex =
        wanted.is_complex || b.matrix.is_complex() || (x && x->matrix.is_complex());
    const bool x_has_type = x && x->type;
    system_.types = x_has_type ? types_for(x_path_, complex, x->type, selection_)
                               : types_for(b_path, complex, b.type, selection_);
    system_.type_is_stated = x_has_type || !selection_.types.empty();
    system_.numbers.b = dense_columns(b.matrix);
    add_remarks(b);
    if (!x) return;
    system_.x = dense_columns(x->matrix);
    add_remarks(*x);
    if (b.may_be_rounded) system_.digits.b = digits_of(system_.numbers.b);
    if (x->may_be_rounded) system_.digits.x = digits_of(system_.x);
  }

  /// Where real columns could be the parts of complex ones, b and x each tell how to read the
  /// other.
  MatrixFile read_x(MatrixFile& b, VectorsWanted for_b) const {
    VectorsWanted wanted = for_b;
    wanted.role = VectorsWanted::x;
    wanted.is_complex = for_b.is_complex || b.matrix.is_complex();
    wanted.columns = b.matrix.cols;
    MatrixFile x = read_vectors(sources_.x, wanted);
    for_b.columns = x.matrix.cols;
    if (x.matrix.cols != b.matrix.cols) b = read_vectors(source_of_b(), for_b);
    if (x.matrix.cols == b.matrix.cols) return x;
    throw InputError(
        fmt::format("{}: x has {} columns, but b has {}", x_path_, x.matrix.cols, b.matrix.cols));
  }

  void classify() {
    const ChosenOptions& flags = selection_.options;
    const SparseMatrix& stored = system_.numbers.matrix;
    Options& options = system_.key.options = with_chosen(flags, {natural_triangle(stored)});
    options.applied = options.operation;
    system_.key.family = options.applied == Operation::n
                             ? find_band(stored, path_, flags, options)
                             : find_band(after(options.applied, stored), path_, flags, options);
    const bool is_unit = flags.diagonal == Diagonal::unit;
    system_.means_triangle = flags.triangle || is_unit;
    if (has_x() && is_unit && !flags.triangle && !is_triangular(stored)) {
      throw InputError(fmt::format(
          "--diag: {} has entries on both sides of its diagonal, so choose one with --fill",
          path_));
    }
  }

  const Selection& selection_;
  const Sources& sources_;
  const std::string& path_ = sources_.a.name;
  const std::string& x_path_ = sources_.x.name;
  UserSystem system_;
};

void add_batch_answer(UserSystem& system, const DiagonalsFile& file, const Selection& selection,
                      const Source& x) {
  BatchAnswer answer = read_batch_answer(x, file, system.types.back());
  const bool complex = is_complex_array(system.numbers.b) || is_complex_array(answer.x);
  system.types = file.type ? types_for(selection.diagonals, complex, file.type, selection)
                           : types_for(x.name, complex, answer.type, selection);
  system.type_is_stated = !selection.types.empty() || answer.type == system.types.back();
  system.notes.insert(system.notes.end(), answer.notes.begin(), answer.notes.end());
  if (file.is_text)
    system.digits = {digits_of(system.numbers.diagonals), digits_of(system.numbers.b)};
  if (answer.may_be_rounded) system.digits.x = digits_of(answer.x);
  system.x = std::move(answer.x);
}

UserSystem load_diagonals(const Selection& selection, const Sources& sources) {
  const std::string& path = selection.diagonals;
  const ChosenOptions& flags = selection.options;
  if (!selection.b_file.empty())
    throw InputError("--diagonals: the file holds b, so leave --b out");
  if (flags.triangle || flags.diagonal || flags.operation)
    throw InputError("--fill, --diag and --op go with --matrix, not with --diagonals");
  DiagonalsFile file = read_diagonals(sources.a, diagonals_flags(selection));
  UserSystem system{.key = ProblemKey{.family = file.family,
                                      .matrix = matrix_name_of(path),
                                      .shape = file.shape,
                                      .options = file.options,
                                      .matrix_file = path,
                                      .file_layout = file.layout},
                    .nonzero_ends = count_nonzero_ends(file),
                    .notes = file.notes};
  system.types = file.type
                     ? std::vector{*file.type}
                     : types_for(path, is_complex_array(file.numbers), std::nullopt, selection);
  if (const auto padding = find_misplaced_padding(file)) system.doubt = path + ": " + *padding;
  system.numbers = take_numbers(file);
  if (!sources.x.name.empty()) {
    add_batch_answer(system, file, selection, sources.x);
  } else if (const auto place = find_non_finite(system.numbers, file.shape)) {
    throw InputError(fmt::format("{}: row {} of system {} is not finite, so it has no answer", path,
                                 place->row, place->column));
  }
  return system;
}

}  // namespace

ProblemKey UserSystem::key_in(Family family) const {
  ProblemKey other = key;
  other.family = family;
  other.options = within(family, key.options);
  return other;
}

UserSystem load_system(const Selection& selection, const Sources& sources) {
  return selection.diagonals.empty() ? MatrixLoader(selection, sources).load()
                                     : load_diagonals(selection, sources);
}

/// Only one extension goes after .gz, since names such as T_1.5e-7.mtx hold dots.
std::string matrix_name_of(const std::string& path) {
  const std::filesystem::path file = path;
  return printable((file.extension() == ".gz" ? file.stem() : file).stem().string());
}

}  // namespace solverbench
