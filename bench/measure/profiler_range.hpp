// Names a stretch of work in Nsight's timeline, through NVTX.
#pragma once

#include <string>

#include "solvers/available.hpp"

#if SOLVERBENCH_HAS_NVTX
#include <nvtx3/nvToolsExt.h>
#endif

namespace solverbench {

class ProfilerRange {
 public:
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
#if SOLVERBENCH_HAS_NVTX
  explicit ProfilerRange(std::string_view name) { nvtxRangePushA(std::string(name).c_str()); }
  ~ProfilerRange() { nvtxRangePop(); }
#else
  explicit ProfilerRange(std::string_view /*name*/) {}
#endif
};

}  // namespace solverbench
