// A solver of PETSc's is nothing but its options.
#pragma once

#include "core/description.hpp"

namespace solverbench {

/// All that the solver is run with on a problem, so that pasting them gives the same solve.
std::string petsc_options_for(const Description& solver, const Options& problem);

/// For each --petsc, a solver on each processor, unless the options choose the matrix's type.
void add_petsc_solvers(const std::vector<std::string>& each_options, Catalog& catalog);

/// Tries them on a small system. Throws InputError where PETSc rejects them, and returns a note
/// where it leaves some unused.
std::optional<std::string> try_petsc_options(const std::string& options);

}  // namespace solverbench
