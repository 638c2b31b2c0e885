// Starting PETSc, and its errors and objects in C++'s terms.
#pragma once

#include <fmt/format.h>
#include <petscksp.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "core/errors.hpp"
#include "solvers/owned.hpp"

namespace solverbench::petsc {

inline std::string first_message;

/// PETSc calls it at the error, and again in each function that passes the error on.
inline PetscErrorCode keep_message(MPI_Comm /*communicator*/, int /*line*/, const char* function,
                                   const char* /*file*/, PetscErrorCode code, PetscErrorType type,
                                   const char* message, void* /*context*/) {
  if (type != PETSC_ERROR_INITIAL) return code;
  // Some versions give this error another code, and no sensible message.
  const bool lacks_memory =
      code == PETSC_ERR_MEM || std::string_view(function) == "PetscMallocAlign";
  first_message = lacks_memory
                      ? "PETSc ran out of memory"
                      : fmt::format("PETSc's {}: {}", function, message != nullptr ? message : "");
  return lacks_memory ? PETSC_ERR_MEM : code;
}

inline void check(PetscErrorCode code) {
  if (code == 0) return;
  if (code == PETSC_ERR_ARG_UNKNOWN_TYPE) throw InputError("--petsc: " + first_message);
  throw CaseStopped(code == PETSC_ERR_MEM ? Status::skipped : Status::error, first_message);
}

/// As a job of one process. Under mpirun or srun, MPI would otherwise join the shards' job.
inline void start() {
  if (PetscInitializeCalled == PETSC_TRUE) return;
  std::vector<std::string> inherited;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    for (const char* prefix : {"OMPI_", "PMIX_", "PMI_", "SLURM_"}) {
      if (text.starts_with(prefix)) inherited.emplace_back(text.substr(0, text.find('=')));
    }
  }
  for (const std::string& name : inherited) unsetenv(name.c_str());
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 1);
  // One process needs no network, and looking for one takes longer than most cases.
  setenv("OMPI_MCA_pml", "ob1", 1);
  setenv("OMPI_MCA_btl", "self", 1);
  check(PetscPushErrorHandler(keep_message, nullptr));
  check(PetscOptionsInsertString(nullptr, "-no_signal_handler -skip_petscrc -use_gpu_aware_mpi 0"));
  check(PetscInitializeNoArguments());
}

/// A static destructor of PETSc's destroys a CUDA stream while CUDA is shutting down, even after
/// PetscFinalize, and the process can then abort over a damaged heap.
inline void end_before_destructors() {
  static const int refused = on_exit(
      [](int status, void* /*argument*/) {
        (void)std::fflush(nullptr);
        std::_Exit(status);
      },
      nullptr);
  if (refused != 0) throw std::bad_alloc();
}

template <class Handle, auto destroy>
void destroy_at(Handle handle) {
  (void)destroy(&handle);
}

template <class Handle, auto destroy>
using Object = Owned<Handle, destroy_at<Handle, destroy>>;

/// Makes them the options of every object, which a solver's inner solvers need.
class UsingOptions {
 public:
  explicit UsingOptions(PetscOptions options) { check(PetscOptionsPush(options)); }
  UsingOptions(const UsingOptions&) = delete;
  UsingOptions& operator=(const UsingOptions&) = delete;
  ~UsingOptions() { (void)PetscOptionsPop(); }
};

}  // namespace solverbench::petsc
