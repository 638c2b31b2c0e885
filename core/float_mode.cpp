#include "core/float_mode.hpp"

#include <omp.h>

namespace solverbench {
namespace {

/// A plug-in that uses OpenMP shares the harness's threads.
void set_on_every_thread(const FloatMode& mode) {
#pragma omp parallel
  std::fesetenv(&mode);
}

}  // namespace

FloatMode current_float_mode() {
  FloatMode mode{};
  std::fegetenv(&mode);
  return mode;
}

ScopedFloatMode::ScopedFloatMode(std::optional<FloatMode>& mode)
    : mode_(mode), threads_(omp_get_max_threads()) {
  if (mode_) set_on_every_thread(*mode_);
}

ScopedFloatMode::~ScopedFloatMode() {
  if (!mode_) return;
  mode_ = current_float_mode();
  omp_set_num_threads(threads_);
  set_on_every_thread(ours_);
}

}  // namespace solverbench
