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

Record check_answer(const CheckOptions& options, const Sources& sources) {
  if (options.selection.types.size() > 1)
    throw InputError("--type: give the one that the solver worked in");
  UserSystem system = load_system(options.selection, sources);
  system.key.type = system.types.back();  // Double precision, unless something says otherwise.
  system.key.matrix.clear();
  const bool is_triangle = !system.key.file_layout && is_triangular(system.numbers.matrix);
  const bool as_triangle =
      system.means_triangle || (is_triangle && is_general_solve(system.key.family));
  const ProblemKey key = system.key_in(as_triangle ? Family::trsv : system.key.family);
  OutsideAnswer answer{.x = converted(std::move(system.x), key.type),
                       .digits = system.digits,
                       .type_is_known = system.type_is_stated,
                       .tolerance = options.tolerance};
  if (as_triangle && !is_triangle)
    answer.whole = problem_from(system.key_in(Family::general), system.numbers);
  answer.problem = problem_from(key, std::move(system.numbers));
  auto [verdict, notes] = review(answer);
  // An x that passes shows that the solver read the matrix in the same way.
  if (system.doubt && verdict.status != Status::pass) throw InputError(*system.doubt);
  if (system.doubt) system.notes.push_back(*system.doubt);
  if (system.duplicates > 0)
    notes.push_back({Note::duplicates_summed, static_cast<double>(system.duplicates)});
  std::ranges::move(notes_text(notes, key), std::back_inserter(system.notes));
  return {.type = key.type,
          .shape = key.shape,
          .result = {verdict, answer.problem.traits},
          .reason = reason_text(verdict, key),
          .notes = system.notes};
}

std::string check_json(const Record& checked) {
  const Verdict& verdict = checked.result.verdict;
  return json_text({{"status", encode(verdict.status)},
                    {"residual_ratio", encode(verdict.residual_ratio)},
                    {"reason", checked.reason},
                    {"cause", encode(verdict.cause())},
                    {"type", encode(checked.type)},
                    {"forward_error", encode(verdict.forward_error)},
                    {"condition", encode(verdict.condition)},
                    {"notes", checked.notes}},
                   2);
}

namespace {

void print_checked(const Record& checked, const CheckOptions& options) {
  if (checked.status() != Status::pass) {
    fmt::print("{}: {}\n", name_of(checked.status()), checked.reason);
  } else if (options.tolerance) {
    fmt::print("pass: x meets the tolerance of {}\n", *options.tolerance);
  } else {
    fmt::print("pass: the residual ratio is {} in {}\n",
               three_digits(checked.result.verdict.residual_ratio.value()), name_of(checked.type));
  }
  for (const std::string& note : checked.notes) fmt::print("note: {}\n", printable(note));
}

}  // namespace

ExitStatus check_command(const CheckOptions& options) {
  const Selection& selection = options.selection;
  if (selection.matrices.size() + (selection.diagonals.empty() ? 0 : 1) != 1) {
    throw InputError("check needs one --matrix with --b, or --diagonals");
  }
  const std::string matrix =
      selection.matrices.empty() ? selection.diagonals : selection.matrices.front();
  if (options.x_file.empty() || matrix.empty())
    throw InputError("--matrix and --x each need the name of a file");
  const Record checked = check_answer(options, {{matrix}, {selection.b_file}, {options.x_file}});
  if (options.format == OutputFormat::json) {
    fmt::print("{}\n", check_json(checked));
  } else {
    print_checked(checked, options);
  }
  if (checked.status() == Status::pass) return all_well;
  return checked.status() == Status::fail ? something_wrong : bad_usage;
}

}  // namespace solverbench
