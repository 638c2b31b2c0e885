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

std::filesystem::path& module_folder() {
  static std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../share/solverbench";
  return folder;
}

void* find_in_module(const std::string& module, const char* symbol) {
  const std::filesystem::path file = module_folder() / fmt::format("solverbench_{}.so", module);
  // MPI's own components need its symbols to be global.
  void* library = dlopen(file.c_str(), RTLD_NOW | (module == "petsc" ? RTLD_GLOBAL : 0));
  return library != nullptr ? dlsym(library, symbol) : nullptr;
}

Description::Factory factory_in(const std::string& module, const Description& solver,
                                std::function<std::string(const Operands&)> variant) {
  const auto copy = solver.device == Processor::gpu ? copy_with_gpu : copy_on_host;
  const ModuleRequest usual{solver.name, copy, solver.device, solver.family};
  return [=, library = solver.library, variant = std::move(variant)](const Operands& operands) {
    void* make = find_in_module(module, "solverbench_make");
    if (make == nullptr) {
      const char* remedy = is_vendor(library)
                               ? "NVIDIA's libraries cannot be loaded; put them on LD_LIBRARY_PATH "
                                 "or, with pip, install solverbench[cu13]"
                               : "the solver's module cannot be loaded";
      throw CaseStopped(stopped(Status::skipped, how_to_get(library).value_or(remedy), dlerror()));
    }
    ModuleRequest request = usual;
    if (variant) request.variant = variant(operands);
    return std::unique_ptr<Solver>(
        reinterpret_cast<decltype(&solverbench_make)>(make)(operands, request));
  };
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
