// Checked calls and owned handles for the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <string_view>

#include "core/errors.hpp"

namespace solverbench {

inline void check(cudaError_t status, std::string_view call) {
  if (status == cudaSuccess) return;
  Verdict verdict = stopped(
      Status::error,
      fmt::format("{}: {} ({})", call, cudaGetErrorString(status), cudaGetErrorName(status)));
  if (status == cudaErrorMisalignedAddress) verdict.diagnosis = {Cause::misaligned_address};
  throw CaseStopped(std::move(verdict));
}

/// Owns a handle of any NVIDIA library, and converts to it.
template <class Handle, auto destroy>
class Owned {
 public:
  /// Frees what is held, and gives the place where a create call stores the new handle.
  Handle* out() {
    reset();
    return &handle_;
  }
  operator Handle() const { return handle_; }

  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { reset(); }

 private:
  // A failure cannot be acted on here, and the next checked call reports a broken context.
  void reset() {
    if (handle_) destroy(handle_);
    handle_ = {};
  }

  Handle handle_{};
};

}  // namespace solverbench
