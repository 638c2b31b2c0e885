#include "bench/plan/problem_set.hpp"

#include <algorithm>
#include <filesystem>

#include "bench/plan/lists.hpp"
#include "files/matrix_facts.hpp"
#include "generators/make_problem.hpp"

namespace solverbench {
namespace {

namespace fs = std::filesystem;

fs::path without_gz(const fs::path& file) { return file.extension() == ".gz" ? file.stem() : file; }

std::vector<ValueType> types_for(const std::string& path, bool complex,
                                 const Selection& selection) {
  std::vector<ValueType> types =
      given_or(selection.types, complex ? std::vector{ValueType::c64, ValueType::c128}
                                        : std::vector{ValueType::f32, ValueType::f64});
  if (complex && !std::all_of(types.begin(), types.end(), has_imaginary_part)) {
    throw InputError(fmt::format("--type: the system of {} is complex; use c64 or c128", path));
  }
  return types;
}

std::vector<Family> families_that_hold(Family family) {
  if (!is_banded(family)) return {family};
  return families_where([&](Family other) {
    return is_general_solve(other) || (is_banded(other) && band_of(other).holds(band_of(family)));
  });
}

}  // namespace

void refuse_long_plan() {
  throw InputError(fmt::format(
      "--n, --batch, --rhs and --matrix give more than the limit of {} cases", most_cases));
}

std::vector<Shape> product(const std::vector<Index>& sizes, const std::vector<Index>& batches,
                           const std::vector<Index>& counts) {
  if (std::ssize(sizes) * std::ssize(batches) * std::ssize(counts) > most_cases) refuse_long_plan();
  std::vector<Shape> shapes;
  for (const Index n : sizes) {
    for (const Index batch : batches) {
      for (const Index rhs : counts) shapes.push_back({n, batch, rhs});
    }
  }
  return shapes;
}

/// Only one extension goes after .gz, since names such as T_1.5e-7.mtx hold dots.
std::string matrix_name_of(const std::string& path) {
  return printable(without_gz(path).stem().string());
}

std::vector<std::string> files_in(const std::string& folder) {
  std::vector<std::string> files;
  for (const fs::path& file : fs::recursive_directory_iterator(folder)) {
    if (fs::is_directory(file) || file.filename().string().starts_with('.')) continue;
    const std::string extension = lower_case(without_gz(file).extension().string());
    if (extension == ".mtx" || extension == ".mm") files.push_back(file);
  }
  if (files.empty()) throw InputError(fmt::format("--matrix: {} holds no .mtx file", folder));
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<ProblemSet> problems_of_file(const std::string& path, const Selection& selection) {
  const SparseMatrix matrix = read_system_matrix(path);
  if (!selection.n.empty() && selection.n != std::vector{matrix.rows}) {
    throw InputError(fmt::format("--n: {} has {} rows, so leave --n out", path, matrix.rows));
  }
  std::vector<Index> rhs = given_or(selection.rhs, {1});
  bool complex = matrix.is_complex();
  if (!selection.b_file.empty()) {
    const SparseMatrix b = read_right_hand_sides(selection.b_file, matrix.rows);
    rhs = {b.cols};
    if (given_or(selection.rhs, rhs) != rhs) {
      throw InputError(
          fmt::format("--rhs: {} has {} columns, so leave --rhs out", selection.b_file, b.cols));
    }
    complex = complex || b.is_complex();
  }
  const Options options = selection.options.over({natural_triangle(matrix)});
  const Family structure = structure_of(matrix);
  std::vector<ProblemSet> sets;
  for (const Family family :
       {is_banded(structure) ? structure : Family::general, Family::trsv, Family::spmv}) {
    // GCC 12 destroys a nested aggregate twice if a later field throws, unless its type is named.
    sets.push_back({.key = ProblemKey{.family = family,
                                      .matrix = matrix_name_of(path),
                                      .options = options.within(family),
                                      .matrix_file = path,
                                      .b_file = selection.b_file},
                    .shapes = product({matrix.rows}, given_or(selection.batch, {1}), rhs),
                    .types = types_for(path, complex, selection),
                    .families = families_that_hold(family),
                    .entries = std::max(matrix.pattern.entries(), matrix.rows)});
  }
  return sets;
}

ProblemSet problems_of_diagonals(const Selection& selection) {
  const std::string& path = selection.diagonals;
  if (!selection.rhs.empty() || !selection.b_file.empty()) {
    throw InputError("--diagonals: the file holds b, so leave --b and --rhs out");
  }
  const DiagonalsFile file = read_diagonals(path, diagonals_flags(selection));
  refuse_non_finite(file, path);
  const bool complex = std::holds_alternative<std::vector<Complex>>(file.numbers);
  return {
      .key = ProblemKey{.family = file.family,
                        .matrix = matrix_name_of(path),
                        .options = selection.options.over({}).within(file.family),
                        .matrix_file = path,
                        .file_layout = file.layout},
      .shapes = {file.shape},
      .types = file.raw_type ? std::vector{*file.raw_type} : types_for(path, complex, selection),
      .families = families_that_hold(file.family),
      .entries = file.arrays() * file.shape.n};
}

DiagonalsFlags diagonals_flags(const Selection& selection) {
  if (selection.n.size() != 1) {
    throw InputError("--diagonals needs --n with one number: the rows of each system");
  }
  if (!selection.layout) throw InputError("--diagonals needs --layout=strided or interleaved");
  if (selection.batch.size() > 1) throw InputError("--batch: a file of diagonals has one batch");
  DiagonalsFlags flags{selection.n[0], *selection.layout, std::nullopt, selection.types};
  if (!selection.batch.empty()) flags.batch = selection.batch[0];
  return flags;
}

}  // namespace solverbench
