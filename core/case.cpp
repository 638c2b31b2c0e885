#include "core/case.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace solverbench {
namespace {

std::string system_name(const ProblemKey& key, Family family) {
  std::string name = fmt::format("{}/{}/n:{}/batch:{}/rhs:{}", name_of(key.type), key.matrix,
                                 key.shape.n, key.shape.batch, key.shape.rhs);
  for (const auto& [option, value] : option_texts(shown_options(key.options, family)))
    name += fmt::format("/{}:{}", option.name, value);
  return name;
}

}  // namespace

std::string problem_name(const ProblemKey& key) {
  return fmt::format("{}/{}", name_of(key.family), system_name(key, key.family));
}

std::string case_name(const Case& id) {
  // A recipe's options make its matrix. A file's say only how one family takes it.
  const Family family = id.problem.matrix_file.empty() ? id.problem.family : id.family;
  return fmt::format("{}/{}/{}", name_of(id.family), id.solver, system_name(id.problem, family));
}

const Description& description_of(const Case& id, const Catalog& catalog) {
  for (const Description& solver : catalog) {
    if (solver.family == id.family && solver.name == id.solver) return solver;
  }
  throw std::logic_error("no solver is named " + id.solver);
}

}  // namespace solverbench
