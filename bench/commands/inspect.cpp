#include <fmt/format.h>

#include "bench/commands/commands.hpp"
#include "core/text.hpp"
#include "files/matrix_facts.hpp"
#include "files/system_files.hpp"
#include "generators/make_problem.hpp"
#include "reference/condition.hpp"
#include "reference/reference.hpp"
#include "reference/singularity.hpp"
#include "reports/json.hpp"

namespace solverbench {
namespace {

/// As the judge finds it, in the file's own precision. None if the matrix is too large to tell.
std::optional<bool> is_singular(const MatrixFile& file, Json& facts) {
  const SparseMatrix& matrix = file.matrix;
  const ValueType type = file.type.value_or(matrix.is_complex() ? ValueType::c128 : ValueType::f64);
  const Problem problem = problem_from(
      {.family = Family::general, .type = type, .shape = {matrix.rows}, .matrix_file = "A"},
      {.matrix = matrix, .b = std::vector<double>(matrix.rows)});
  const Reference reference(problem);
  const std::optional<Diagnosis> singularity = reference.solution(0)->singularity;
  facts["constant_null_space"] = has_constant_null_space(problem, 0);
  if (!singularity && !reference.can_factor()) return std::nullopt;
  return singularity.has_value();
}

/// Null stands for a fact that does not apply, or would take too long to find.
void add_facts_from_factors(Json& facts, const MatrixFile& file, bool hermitian) {
  const SparseMatrix& matrix = file.matrix;
  facts["positive_definite"] = facts["negative_definite"] = hermitian ? Json() : Json(false);
  facts["singular"] = facts["constant_null_space"] = facts["condition_1norm"] = nullptr;
  if (matrix.rows != matrix.cols || matrix.rows == 0 || file.non_finite_line) return;
  const std::optional<bool> singular = is_singular(file, facts);
  facts["singular"] = encode(singular);
  if (singular == true) facts["positive_definite"] = facts["negative_definite"] = false;
  if (!singular || facts["constant_null_space"] == true) return;
  const bool may_be_definite = hermitian && !*singular;
  std::visit(
      [&]<class T>(const std::vector<T>& values) {
        const CsrView<T> a = view_of(matrix.pattern, values);
        facts["positive_definite"] = may_be_definite && is_positive_definite(a);
        facts["negative_definite"] = false;
        if (may_be_definite && std::real(matrix.at(0, 0)) < 0) {
          std::vector<T> negated(values.size());
          std::transform(values.begin(), values.end(), negated.begin(), std::negate());
          facts["negative_definite"] = is_positive_definite(view_of(matrix.pattern, negated));
        }
        const auto factors = make_sparse_lu<T>();
        factors->analyze(a);
        if (!factors->factor(a))
          facts["condition_1norm"] = estimate_condition(a, *factors, Norm::one);
      },
      matrix.values);
}

Family family_of(const SparseMatrix& matrix) {
  const Family family = structure_of(matrix);
  return is_general_solve(family) && is_narrow_band(matrix) ? Family::gbsv : family;
}

Json facts_json(const MatrixFile& file) {
  const SparseMatrix& matrix = file.matrix;
  const MatrixFacts found = facts_of(matrix);
  Json facts{{"rows", matrix.rows},
             {"cols", matrix.cols},
             {"nnz", matrix.pattern.entries()},
             {"frobenius_norm", found.frobenius_norm},
             {"format", name_of(file.banner.storage)},
             {"field", name_of(file.banner.field)},
             {"family", matrix.rows == matrix.cols ? encode(family_of(matrix)) : Json()},
             {"finite", !file.non_finite_line},
             {"symmetric", found.symmetric},
             {"hermitian", found.hermitian},
             {"zero_diagonal_entries", found.zero_diagonal_entries},
             {"lower_bandwidth", found.lower_bandwidth},
             {"upper_bandwidth", found.upper_bandwidth},
             {"periodic_corners", found.periodic_corners},
             {"diagonally_dominant", found.dominant},
             {"duplicates", file.duplicates},
             {"unsorted_columns", matrix.was_unsorted}};
  add_facts_from_factors(facts, file, found.hermitian);
  return facts;
}

std::string value_text(const Json& value) {
  if (value.is_null()) return "-";
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
  return value.is_string() ? value.get<std::string>() : json_text(value);
}

}  // namespace

ExitStatus inspect_command(const InspectOptions& options) {
  MatrixFile file = read_matrix({options.file});
  if (file.doubt) file.notes.push_back(*file.doubt);
  for (const std::string& note : file.notes)
    fmt::print(stderr, "bench: note: {}\n", printable(note));
  const Json facts = facts_json(file);
  if (options.format == OutputFormat::json) {
    fmt::print("{}\n", json_text(facts, 2));
    return all_well;
  }
  for (const auto& [key, value] : facts.get_ref<const Json::object_t&>()) {
    fmt::print("{:<22} {}\n", key, value_text(value));
  }
  return all_well;
}

}  // namespace solverbench
