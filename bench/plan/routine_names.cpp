#include "bench/plan/routine_names.hpp"

#include <fmt/format.h>

#include <regex>
#include <sstream>

#include "core/text.hpp"
#include "solvers/petsc/options.hpp"

namespace solverbench {
namespace {

/// In lower case, without its library, its type's letter or the step of a call sequence.
std::string bare_name(const std::string& name) {
  static const std::regex prefix(
      "^(cusparse|cusolver(Sp|Dn)?|cublas|LAPACKE_)?(Create|Destroy)?"
      "(<t>|[SDCZX](?=[a-z]{2})(?!p[SM]|ense))?");
  static const std::regex step(
      "(_(buffersize(ext)?|analysis|solve|convert|preprocess|updatematrix|zeropivot|"
      "(create|destroy)descr))?(ex|info|descr)?(_t)?(_buffersize)?(\\(.*)?$");
  return std::regex_replace(lower_case(std::regex_replace(name, prefix, "")), step, "");
}

/// Whether the description's routines, which commas separate, include that one.
bool calls(const Description& solver, const std::string& bare) {
  std::istringstream routines(solver.routine);
  for (std::string routine; std::getline(routines >> std::ws, routine, ',');) {
    const std::string own = bare_name(routine);
    if (own == bare || own == bare + "host") return true;
    // LAPACK's dgtsv must not be taken for the gtsv that cuSPARSE had.
    if (routine.starts_with("<t>") && bare.size() > 1 && own == bare.substr(1)) return true;
  }
  return false;
}

}  // namespace

const std::vector<RemovedRoutine>& removed_routines() {
  static const std::vector<RemovedRoutine> routines{
      {"gtsv", "gtsv2", "cusparse_gtsv2/"},
      {"gtsv_nopivot", "gtsv2_nopivot", "cusparse_gtsv2_nopivot"},
      {"gtsvStridedBatch", "gtsv2StridedBatch", "cusparse_gtsv2_strided_batch"},
      {"csrsv", "SpSV", "cusparse_spsv"},
      {"SolveAnalysisInfo", "SpSV", "cusparse_spsv"},
      {"GetLevelInfo", "SpSV", "cusparse_spsv"},
      {"csrsv2", "SpSV", "cusparse_spsv"},
      {"hybsv", "SpSV", "cusparse_spsv"},
      {"csrsm", "SpSM", "cusparse_spsm"},
      {"csrsm2", "SpSM", "cusparse_spsm"},
      {"csrmv", "SpMV", "cusparse_spmv"},
      {"csrmv_mp", "SpMV", "cusparse_spmv"},
      {"csrmvEx", "SpMV", "cusparse_spmv_mixed"},
      {"hybmv", "SpMV", "cusparse_spmv"},
      {"HybMat_t", "sliced ELL", "sliced_ell"},
      {"csr2hyb", "sliced ELL", "sliced_ell"},
      {"csric0", "csric02", "cusparse_cg_csric02"},
      {"csrilu0", "csrilu02", "cusparse_bicgstab_csrilu02"},
      {"dense2csr", "DenseToSparse", "cusparse_dense_to_sparse"},
      {"dense2csc", "DenseToSparse", "cusparse_dense_to_sparse"}};
  return routines;
}

std::optional<Call> call_of(const Description& solver, const ProblemKey& key) {
  if (solver.library == Library::plugin) return std::nullopt;
  const std::string_view letters = solver.library == Library::lapack ? "sdcz" : "SDCZ";
  Call call{solver.routine, solver.takes.format};
  for (std::size_t at = 0; (at = call.routine.find("<t>")) != std::string::npos;) {
    call.routine.replace(at, 3, 1, letters.at(static_cast<std::size_t>(key.type)));
  }
  if (!solver.example.empty()) call.example = solver.example;
  if (solver.library == Library::petsc) call.options = petsc_options_for(solver, key.options);
  return call;
}

namespace {

std::string hint_for_bare_name(const std::string& bare, const std::string& text,
                               const Catalog& catalog) {
  const RemovedRoutine* removed = nullptr;
  for (const RemovedRoutine& routine : removed_routines()) {
    // In cusparseCsrmvEx the C is no type.
    if (const std::string own = bare_name(routine.name); own != bare && own != "c" + bare) continue;
    // Of those with one bare name, a later one wins if the text spells it in full.
    if (removed == nullptr || lower_case(text).find(lower_case(routine.name)) != std::string::npos)
      removed = &routine;
  }
  if (removed != nullptr) {
    return fmt::format("; {} was removed from cuSPARSE, and {} replaced it: use --filter={}",
                       removed->name, removed->replacement, removed->filter);
  }
  std::optional<std::string> shared;  // The start that all those solvers' names have.
  for (const Description& solver : catalog) {
    if (!calls(solver, bare)) continue;
    const std::string name = solver.name + "/";
    const std::string& start = shared.value_or(name);
    shared = {name.begin(),
              std::mismatch(name.begin(), name.end(), start.begin(), start.end()).first};
  }
  if (!shared) return "";
  if (shared->ends_with('_')) shared->pop_back();
  return *shared == text ? "" : "; for that routine, use --filter=" + *shared;
}

}  // namespace

std::string hint_for_routine(const std::string& text, const Catalog& catalog) {
  const std::string bare = bare_name(text);
  std::string hint = hint_for_bare_name(bare, text, catalog);
  // In lower case, as in dbsrsv2, the type's letter looks like a part of the name.
  if (!hint.empty() || bare.find_first_of("sdcz") != 0) return hint;
  return hint_for_bare_name(bare.substr(1), text, catalog);
}

}  // namespace solverbench
