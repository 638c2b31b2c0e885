#include <fmt/format.h>

#include "bench/commands/commands.hpp"
#include "bench/plan/problem_set.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "files/matrix_facts.hpp"
#include "files/plain_numbers.hpp"
#include "generators/make_problem.hpp"
#include "reference/outside_answer.hpp"
#include "reports/json.hpp"
#include "reports/sentences.hpp"

namespace solverbench {
namespace {

struct Submission {
  OutsideAnswer answer;
  Index duplicates = 0;  ///< In the matrix's file.
};

PrintedDigits digits_of(const SparseMatrix& matrix) {
  PrintedDigits digits;
  matrix.for_each([&](Index, Index, Complex value) { digits.add(value); });
  return digits;
}

ValueType type_for(const Selection& selection, bool complex) {
  if (selection.types.size() > 1)
    throw InputError("--type: give the one that the solver worked in");
  const ValueType type = selection.types.empty() ? ValueType::f64 : selection.types[0];
  if (!complex || has_imaginary_part(type)) return type;
  if (selection.types.empty()) return ValueType::c128;
  throw InputError("--type: the system is complex; use c64 or c128");
}

Submission read_system(const CheckOptions& options) {
  const Selection& selection = options.selection;
  const std::string& path = selection.matrices.front();
  if (selection.b_file.empty()) throw InputError("--matrix needs --b");
  MatrixFile file = read_matrix_market(path);
  const Index duplicates = file.duplicates;
  const SparseMatrix a = square_matrix(std::move(file), path);
  const SparseMatrix b = read_vectors(selection.b_file, a.rows, "b").matrix;
  const SparseMatrix x = read_vectors(options.x_file, a.rows, "x").matrix;
  if (x.cols != b.cols) {
    throw InputError(
        fmt::format("{}: x has {} columns, but b has {}", options.x_file, x.cols, b.cols));
  }
  ProblemKey key{.family = structure_of(a),
                 .type = type_for(selection, a.is_complex() || b.is_complex() || x.is_complex()),
                 .shape = {a.rows, 1, b.cols},
                 .matrix_file = path};
  OutsideAnswer answer{.x = columns_from({.type = ValueType::c128, .shape = key.shape}, x),
                       .digits = {digits_of(a), digits_of(b), digits_of(x)}};
  const ChosenOptions& chosen = selection.options;
  const bool is_triangle = is_triangular(a);
  if (chosen.diagonal == Diagonal::unit && !chosen.triangle && !is_triangle) {
    throw InputError(fmt::format(
        "--diag: {} has entries on both sides of its diagonal, so choose one with --fill", path));
  }
  // A band is only ever stored as it acts on x.
  if (chosen.operation.value_or(Operation::n) != Operation::n || chosen.triangle) {
    key.family = Family::general;
    key.options.operation = chosen.operation.value_or(Operation::n);
  }
  if (chosen.triangle && !is_triangle) answer.whole = problem_from(key, a, b);
  if ((is_triangle && !is_banded(key.family)) || chosen.triangle ||
      chosen.diagonal == Diagonal::unit) {
    key.family = Family::trsv;
    key.options = chosen.over({natural_triangle(a)});
  }
  answer.problem = problem_from(key, a, b);
  return {std::move(answer), duplicates};
}

Submission read_batch(const CheckOptions& options) {
  const Selection& selection = options.selection;
  if (!selection.b_file.empty())
    throw InputError("--diagonals: the file holds b, so leave --b out");
  if (selection.options != ChosenOptions{}) {
    throw InputError("--fill, --diag and --op go with --matrix, not with --diagonals");
  }
  const DiagonalsFile file = read_diagonals(selection.diagonals, diagonals_flags(selection));
  const bool complex = std::holds_alternative<std::vector<Complex>>(file.numbers);
  Problem problem{ProblemKey{.family = file.family,
                             .type = file.raw_type ? *file.raw_type : type_for(selection, complex),
                             .shape = file.shape,
                             .matrix_file = selection.diagonals,
                             .file_layout = file.layout}};
  fill_from_diagonals(problem, file, true);
  problem.traits = find_traits(problem);
  OutsideAnswer answer{.x = read_batch_answer(options.x_file, file, problem.key.type)};
  answer.problem = std::move(problem);
  for (Index k = 0; k < count_of(answer.x); ++k) {
    answer.digits.x.add(value_at(answer.x, k));
    for (Index array = 0; array < file.arrays(); ++array) {
      if (!file.is_used(array, k % file.shape.n)) continue;
      (array == file.arrays() - 1 ? answer.digits.b : answer.digits.a)
          .add(file.at(array, k / file.shape.n, k % file.shape.n));
    }
  }
  return {std::move(answer)};
}

void print_review(const Review& review, const ProblemKey& key, const CheckOptions& options) {
  const Verdict& verdict = review.verdict;
  const std::string reason = reason_text(verdict, key);
  const std::vector<std::string> notes = notes_text(review.notes, key);
  if (options.format == OutputFormat::json) {
    fmt::print("{}\n", json_text({{"status", encode(verdict.status)},
                                  {"residual_ratio", encode(verdict.residual_ratio)},
                                  {"reason", reason},
                                  {"cause", encode(verdict.cause())},
                                  {"type", encode(key.type)},
                                  {"forward_error", encode(verdict.forward_error)},
                                  {"condition", encode(verdict.condition)},
                                  {"notes", notes}},
                                 2));
    return;
  }
  if (verdict.status == Status::pass && options.tolerance) {
    fmt::print("pass: x meets the tolerance of {}\n", *options.tolerance);
  } else if (verdict.status == Status::pass) {
    fmt::print("pass: the residual ratio is {} in {}\n",
               three_digits(verdict.residual_ratio.value()), name_of(key.type));
  } else {
    fmt::print("{}: {}\n", name_of(verdict.status), reason);
  }
  for (const std::string& note : notes) fmt::print("note: {}\n", note);
}

}  // namespace

ExitStatus check_command(const CheckOptions& options) {
  const Selection& selection = options.selection;
  if (selection.matrices.size() + (selection.diagonals.empty() ? 0 : 1) != 1) {
    throw InputError("check needs one --matrix with --b, or --diagonals");
  }
  auto [answer, duplicates] =
      selection.diagonals.empty() ? read_system(options) : read_batch(options);
  answer.type_is_known = !selection.types.empty();
  answer.tolerance = options.tolerance;
  Review found = review(answer);
  if (duplicates > 0) {
    found.notes.push_back({Note::duplicates_summed, static_cast<double>(duplicates)});
  }
  print_review(found, answer.problem.key, options);
  if (found.verdict.status == Status::pass) return all_well;
  return found.verdict.status == Status::fail ? something_wrong : bad_usage;
}

}  // namespace solverbench
