// What one method leaves for the next. The host cannot wait to learn which systems need pivoting,
// so it launches every method, and each reads here whether it has anything to do.
#pragma once

#include "kernels/hardware.cuh"

namespace solverbench::kernels {

/// It lies in the workspace. As it is made, it holds every system.
struct Pending {
  /// Null, or whether the attempt without pivoting was called off, which leaves every system.
  std::int32_t* is_skipped = nullptr;
  /// Null, or zero until a system is left.
  std::int32_t* has_any = nullptr;
  /// Null, or by system whether it was left.
  std::int32_t* flags = nullptr;

  /// A multiple of 256, so that what follows is as well aligned as the workspace.
  static Index bytes_for(Index systems) {
    return divide_up((2 + systems) * Index{sizeof *flags}, 256) * 256;
  }
  /// A kernel must `announce` before any other reads it.
  static Pending in(void* workspace) {
    auto* const words = static_cast<std::int32_t*>(workspace);
    return {words, words + 1, words + 2};
  }
  static Pending flags_in(void* workspace) {
    return {nullptr, nullptr, static_cast<std::int32_t*>(workspace)};
  }

  /// In place of `announce`, for kernels that record only the systems that they leave.
  void clear(Index systems, void* stream) const {
    fill_bytes(is_skipped, 0, bytes_for(systems), stream);
  }

  __host__ __device__ bool exists() const { return flags != nullptr; }

  __device__ void announce(bool skips) const {
    *is_skipped = skips ? 1 : 0;
    *has_any = 0;
  }
  __device__ void record(Index system, bool is_left) const {
    flags[system] = is_left ? 1 : 0;
    if (is_left && has_any != nullptr) *has_any = 1;
  }

  __device__ bool was_skipped() const { return is_skipped != nullptr && *is_skipped != 0; }
  __device__ bool holds_all() const { return flags == nullptr || was_skipped(); }
  __device__ bool holds_none() const { return !holds_all() && has_any != nullptr && *has_any == 0; }
  __device__ bool holds(Index system) const { return holds_all() || flags[system] != 0; }
};

}  // namespace solverbench::kernels
