#include "reports/migration.hpp"

#include <charconv>
#include <set>
#include <sstream>

#include "core/record.hpp"

namespace solverbench {
namespace {

/// Leaves out what is no option, since a stored report must open whatever its names are.
Parsed options_in(const std::string& problem) {
  Parsed options = Parsed::object();
  std::istringstream parts(problem.substr(std::min(problem.size(), problem.rfind("/rhs:"))));
  for (std::string part; std::getline(parts, part, '/');) {
    const std::string name = part.substr(0, part.find(':'));
    const std::string value = part.substr(std::min(part.size(), name.size() + 1));
    int number = 0;
    std::from_chars(value.data(), value.data() + value.size(), number);
    if (name == "base" || name == "gap") options[name] = number;
    if ((name == "fill" && from_name<Triangle>(value)) ||
        (name == "diag" && from_name<Diagonal>(value)) ||
        (name == "op" && from_name<Operation>(value))) {
      options[name] = value;
    }
  }
  return options;
}

/// Older reports say where a solver came from only by the start of its name.
void add_origin(Parsed& stored) {
  const auto solver = stored.find("solver");
  if (solver == stored.end() || !solver->is_string()) return;
  const auto name = solver->get<std::string>();
  const std::string prefix = name.substr(0, name.find('_'));
  static const std::set<std::string> first_libraries{"cusparse", "cusolver", "cublas", "cudss",
                                                     "native",   "lapack",   "eigen"};
  if (first_libraries.contains(prefix)) stored.emplace("library", prefix);
  if (name.starts_with("petsc_user_")) stored.emplace("users_options", true);
}

}  // namespace

void migrate_case(Parsed& stored) {
  add_origin(stored);
  const auto problem = stored.find("problem");
  if (stored.contains("problem_family") || problem == stored.end() || !problem->is_string()) return;
  const auto name = problem->get<std::string>();
  const std::string family = name.substr(0, name.find('/'));
  stored["problem_family"] =
      from_name<Family>(family) ? Parsed(family) : stored.value("family", Parsed());
  stored["options"] = options_in(name);
}

}  // namespace solverbench
