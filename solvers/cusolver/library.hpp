// What every cuSOLVER adapter needs.
#pragma once

#include "solvers/cusparse/library.hpp"

#if SOLVERBENCH_HAS_CUDA
#include <cusolver_common.h>

namespace solverbench {

inline void check(cusolverStatus_t status, std::string_view call) {
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  const bool cannot_run_here =
      status == CUSOLVER_STATUS_ALLOC_FAILED || status == CUSOLVER_STATUS_NOT_SUPPORTED;
  throw CaseStopped(cannot_run_here ? Status::skipped : Status::error,
                    fmt::format("{} returned cusolverStatus_t {}", call, static_cast<int>(status)));
}

}  // namespace solverbench
#endif
