#pragma once

#include <cudss.h>
#include <dlfcn.h>

#include <filesystem>

#include "solvers/cuda/gpu_solver.hpp"

namespace solverbench {

#if CUDSS_VERSION >= 800
using CudssType = decltype(CUDSS_R_32I);  // In 0.8 a type of its own, with CUDA's values.
#else
using CudssType = cudaDataType;
#endif

/// Without it, the reordering uses one core. It lies beside cuDSS, and ends in the same version.
inline std::filesystem::path threading_layer() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&cudssCreate), &library);
  return std::filesystem::path(library.dli_fname)
      .replace_filename(fmt::format("libcudss_mtlayer_gomp.so.{}", CUDSS_VERSION_MAJOR));
}

inline void check(cudssStatus_t status, std::string_view call) {
  if (status == CUDSS_STATUS_SUCCESS) return;
  const bool cannot_run_here =
      status == CUDSS_STATUS_ALLOC_FAILED || status == CUDSS_STATUS_NOT_SUPPORTED;
  throw CaseStopped(cannot_run_here ? Status::skipped : Status::error,
                    fmt::format("{} returned cudssStatus_t {}", call, static_cast<int>(status)));
}

}  // namespace solverbench
