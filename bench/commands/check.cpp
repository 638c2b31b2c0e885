#include <fmt/format.h>

#include "bench/commands/commands.hpp"
#include "bench/plan/user_system.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "files/matrix_facts.hpp"
#include "generators/make_problem.hpp"
#include "reference/outside_answer.hpp"
#include "reports/json.hpp"
#include "reports/sentences.hpp"

namespace solverbench {
namespace {

struct Checked {
  Review review;
  ProblemKey key;
  std::vector<std::string> file_notes;
};

Checked check_system(UserSystem system, std::optional<double> tolerance) {
  system.key.type = system.types.back();  // Double precision, unless something says otherwise.
  system.key.matrix.clear();
  const bool is_triangle = !system.key.file_layout && is_triangular(system.numbers.matrix);
  const bool as_triangle =
      system.means_triangle || (is_triangle && is_general_solve(system.key.family));
  const ProblemKey key = system.key_in(as_triangle ? Family::trsv : system.key.family);
  OutsideAnswer answer{.x = converted(std::move(system.x), key.type),
                       .digits = system.digits,
                       .type_is_known = system.type_is_stated,
                       .tolerance = tolerance};
  if (as_triangle && !is_triangle)
    answer.whole = problem_from(system.key_in(Family::general), system.numbers);
  answer.problem = problem_from(key, std::move(system.numbers));
  Checked checked{review(answer), key, std::move(system.notes)};
  // An x that passes shows that the solver read the matrix in the same way.
  if (system.doubt && checked.review.verdict.status != Status::pass)
    throw InputError(*system.doubt);
  if (system.doubt) checked.file_notes.push_back(*system.doubt);
  if (system.duplicates > 0)
    checked.review.notes.push_back(
        {Note::duplicates_summed, static_cast<double>(system.duplicates)});
  return checked;
}

void print_checked(const Checked& checked, const CheckOptions& options) {
  const auto& [review, key, file_notes] = checked;
  const Verdict& verdict = review.verdict;
  const std::string reason = reason_text(verdict, key);
  std::vector<std::string> notes = notes_text(review.notes, key);
  notes.insert(notes.begin(), file_notes.begin(), file_notes.end());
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
  for (const std::string& note : notes) fmt::print("note: {}\n", printable(note));
}

}  // namespace

ExitStatus check_command(const CheckOptions& options) {
  const Selection& selection = options.selection;
  if (selection.matrices.size() + (selection.diagonals.empty() ? 0 : 1) != 1) {
    throw InputError("check needs one --matrix with --b, or --diagonals");
  }
  if (selection.types.size() > 1)
    throw InputError("--type: give the one that the solver worked in");
  const std::string matrix = selection.matrices.empty() ? "" : selection.matrices.front();
  if (options.x_file.empty() || (matrix.empty() && selection.diagonals.empty()))
    throw InputError("--matrix and --x each need the name of a file");
  const Checked checked =
      check_system(load_system(selection, matrix, options.x_file), options.tolerance);
  print_checked(checked, options);
  const Status status = checked.review.verdict.status;
  if (status == Status::pass) return all_well;
  return status == Status::fail ? something_wrong : bad_usage;
}

}  // namespace solverbench
