// A plug-in can change how a thread rounds, or make it flush subnormal numbers to zero: code built
// with -Ofast does so as it loads. That must reach neither the judge nor another solver.
#pragma once

#include <cfenv>
#include <optional>

namespace solverbench {

using FloatMode = std::fenv_t;

FloatMode current_float_mode();

/// Gives every thread a plug-in's mode for a while. Afterwards it keeps what the plug-in made of
/// that mode, and restores the harness's own, with its number of threads. With no mode it does
/// nothing.
class ScopedFloatMode {
 public:
  explicit ScopedFloatMode(std::optional<FloatMode>& mode);
  ScopedFloatMode(const ScopedFloatMode&) = delete;
  ScopedFloatMode& operator=(const ScopedFloatMode&) = delete;
  ~ScopedFloatMode();

 private:
  std::optional<FloatMode>& mode_;
  FloatMode ours_ = current_float_mode();
  int threads_;
};

}  // namespace solverbench
