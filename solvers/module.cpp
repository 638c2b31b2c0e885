#include "solvers/module.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstring>

#include "core/errors.hpp"
#include "solvers/available.hpp"

#if SOLVERBENCH_HAS_CUDA
#include "solvers/cuda/runtime.hpp"
#endif

namespace solverbench {
namespace {

void copy_on_host(void* to, const void* from, Index bytes) { std::memcpy(to, from, bytes); }

#if SOLVERBENCH_HAS_CUDA
void copy_with_gpu(void* to, const void* from, Index bytes) {
  int device = 0;
  check(cudaGetDevice(&device), "cudaGetDevice");
  if (device != 0) {
    throw CaseStopped(Status::skipped,
                      "PETSc uses the first GPU; choose another with CUDA_VISIBLE_DEVICES");
  }
  check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "cudaMemcpy");
  check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
}
#else
constexpr auto copy_with_gpu = copy_on_host;
#endif

}  // namespace

std::unique_ptr<Solver> make_in_module(Library library, const Operands& operands,
                                       std::string variant, Processor device) {
  // The program's run path leads to it. MPI's own components need its symbols to be global.
  const std::string file = fmt::format("solverbench_{}.so", name_of(library));
  void* module = dlopen(file.c_str(), RTLD_NOW | (library == Library::petsc ? RTLD_GLOBAL : 0));
  void* make = module != nullptr ? dlsym(module, "solverbench_make") : nullptr;
  if (make == nullptr)
    throw CaseStopped(stopped(Status::skipped, how_to_get(library).value(), dlerror()));
  return std::unique_ptr<Solver>(reinterpret_cast<decltype(&solverbench_make)>(make)(
      operands,
      {std::move(variant), device == Processor::gpu ? copy_with_gpu : copy_on_host, device}));
}

std::optional<std::string> how_to_get(Library library) {
  const auto text = [](const char* name, const char* first, const char* second) {
    return fmt::format(
        "this build lacks {}; install it with {} or `conda install {}`, and then run `cmake -B "
        "build` in a checkout",
        name, first, second);
  };
  if (library == Library::cudss)
    return text("cuDSS", "`pip install nvidia-cudss-cu13` (or -cu12)", "libcudss-dev");
  if (library == Library::petsc) return text("PETSc", "`apt install libpetsc-real-dev`", "petsc");
  if (library == Library::suitesparse)
    return text("SuiteSparse", "`apt install libsuitesparse-dev`", "suitesparse");
  return std::nullopt;
}

}  // namespace solverbench
