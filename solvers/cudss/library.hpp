#pragma once

#include <cudss.h>

#include "solvers/cuda/gpu_solver.hpp"

namespace solverbench {

inline void check(cudssStatus_t status, std::string_view call) {
  if (status == CUDSS_STATUS_SUCCESS) return;
  throw CaseStopped(status == CUDSS_STATUS_ALLOC_FAILED ? Status::skipped : Status::error,
                    fmt::format("{} returned cudssStatus_t {}", call, static_cast<int>(status)));
}

}  // namespace solverbench
