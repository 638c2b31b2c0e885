// A cuBLAS handle on the harness's stream.
#pragma once

#include "core/description.hpp"
#include "solvers/available.hpp"
#include "solvers/typed.hpp"

#if SOLVERBENCH_HAS_CUDA
#include <cublas_v2.h>

#include "solvers/cuda/gpu_solver.hpp"

namespace solverbench {

inline void check(cublasStatus_t status, std::string_view call) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  const bool cannot_run_here =
      status == CUBLAS_STATUS_ALLOC_FAILED || status == CUBLAS_STATUS_NOT_SUPPORTED;
  throw CaseStopped(cannot_run_here ? Status::skipped : Status::error,
                    fmt::format("{} returned {}", call, cublasGetStatusName(status)));
}

struct CublasHandle : Owned<cublasHandle_t, cublasDestroy> {
  explicit CublasHandle(cudaStream_t stream) {
    check(cublasCreate(out()), "cublasCreate");
    check(cublasSetStream(*this, stream), "cublasSetStream");
  }
};

}  // namespace solverbench
#endif
