// SuiteSparse's direct solvers. module.cpp calls the libraries.
#include "solvers/available.hpp"
#include "solvers/module.hpp"

namespace solverbench {
namespace {

/// Each `fill_in` allows about ten seconds of work: KLU alone does without the BLAS.
Description describe_suitesparse(const std::string& name, const char* routine,
                                 FillInLimit fill_in) {
  const bool is_cholesky = fill_in.factorization == Factorization::cholesky;
  Description solver{.name = name,
                     .routine = routine,
                     .example = "solvers/suitesparse/module.cpp",
                     .library = Library::suitesparse,
                     .family = Family::general,
                     .device = Processor::cpu,
                     .takes = {.format = Format::csr, .many_rhs = true},
                     .pivots = true,
                     .needs = {.positive_definite = is_cholesky},
                     .reports_zero_column = !is_cholesky,
                     .algorithm = {fill_in.factorization},
                     .limits = {.types = {ValueType::f64, ValueType::c128}, .fill_in = fill_in},
                     .phases = three_phases};
  if constexpr (SOLVERBENCH_HAS_SUITESPARSE) solver.make = factory_in("suitesparse", solver);
  return solver;
}

KnownFault threshold_pivoting() {
  return {"by default it keeps a diagonal pivot down to a thousandth of the largest; see its tol",
          {},
          [](const ProblemKey&, const Traits& traits) { return !traits.dominant; },
          [](const ProblemKey&, const Verdict& verdict) {
            constexpr double two_such_pivots = 1e6;
            return verdict.symptom == Symptom::large_residual &&
                   verdict.residual_ratio < two_such_pivots;
          }};
}

}  // namespace

Catalog suitesparse_direct() {
  constexpr Index one = 1;
  Description klu = describe_suitesparse("klu_lu", "klu_l_factor, klu_l_tsolve",
                                         {Factorization::lu, Ordering::by_columns, one << 32});
  klu.is_serial = true;
  klu.overwrites = {Input::b};
  klu.faults = {threshold_pivoting()};
  return {describe_suitesparse("cholmod_cholesky", "cholmod_l_factorize, cholmod_l_solve2",
                               {Factorization::cholesky, Ordering::minimum_degree, one << 40}),
          describe_suitesparse("umfpack_lu", "umfpack_dl_numeric, umfpack_dl_solve",
                               {Factorization::lu, Ordering::by_columns, one << 37}),
          klu};
}

}  // namespace solverbench
