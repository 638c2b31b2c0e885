// Right tridiagonal solvers with the faults that the variable FAULTS lists, as
// "DIMENSION LEAST MOST SYMPTOM ...". Solver k is named planted_k.
#include <array>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <string>
#include <utility>

#include "tridiagonal.hpp"

namespace {

struct Fault {
  std::string dimension, symptom, name;
  int64_t least = 0, most = 0;
};

constexpr std::size_t most_faults = 100;
std::array<Fault, most_faults> faults;

int solve_with(const Fault& fault, const Call& call) {
  const int64_t size = fault.dimension == "n"       ? call.n
                       : fault.dimension == "batch" ? call.batch
                                                    : call.rhs;
  const std::string symptom = size >= fault.least && size <= fault.most ? fault.symptom : "";
  if (symptom == "crash") return std::raise(SIGSEGV);
  if (symptom == "error") return 1;
  const int64_t columns = call.batch * call.rhs;
  const int64_t solved = symptom == "nothing" ? 0 : symptom == "skips_last" ? columns - 1 : columns;
  for (int64_t column = 0; column < solved; ++column) {
    Call one = call;
    one.batch = 1;
    for (void** diagonal : {&one.dl, &one.d, &one.du})
      *diagonal = doubles(*diagonal) + column / call.rhs * call.stride;
    for (void** vector : {&one.b, &one.x}) *vector = doubles(*vector) + column * call.stride;
    if (symptom == "swapped") std::swap(one.dl, one.du);
    solve_each(one, symptom == "single" ? thomas<float> : thomas<double>);
  }
  double* last = doubles(call.x) + (columns - 1) * call.stride;
  if (symptom == "nan") last[call.n / 2] = std::nan("");
  if (symptom == "nudge") last[call.n - 1] += 1e-6;
  if (symptom == "overrun") last[call.stride] = 0;
  return 0;
}

template <std::size_t... k>
std::array<solverbench_solver, most_faults> describe(std::index_sequence<k...> /*numbers*/) {
  return {tridiagonal(
      faults[k].name.c_str(), [](Call* call) { return solve_with(faults[k], *call); },
      SOLVERBENCH_MANY_RHS)...};
}

}  // namespace

SOLVERBENCH_EXPORT const solverbench_plugin* solverbench_describe() {
  const char* listed = std::getenv("FAULTS");
  std::istringstream words(listed != nullptr ? listed : "");
  int64_t count = 0;
  for (Fault& fault : faults) {
    if (words >> fault.dimension >> fault.least >> fault.most >> fault.symptom) {
      fault.name = "planted_" + std::to_string(count++);
    }
  }
  static const auto solvers = describe(std::make_index_sequence<most_faults>());
  static const solverbench_plugin plugin{SOLVERBENCH_PLUGIN_VERSION, count, solvers.data()};
  return &plugin;
}
