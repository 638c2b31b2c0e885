// One call on a batch of banded systems, and the methods that can take it.
#pragma once

#include <solverbench/kernels.h>

#include "kernels/systems/arguments.hpp"
#include "kernels/systems/pending.cuh"

namespace solverbench::kernels {

/// A `checked` method does not pivot, and leaves pending each system that needs it.
enum class Pivoting { never, checked, always };

/// Of systems that have been checked, and are not empty.
struct Job {
  solverbench_systems systems;
  Pivoting pivoting;
  bool launches;  ///< If not, the job only adds up its workspace.
  void* workspace;
  void* stream;
  Pending pending;  ///< A method that always pivots takes only these.

  /// With the workspace that lies past its first bytes.
  Job after(Index bytes) const {
    Job rest = *this;
    if (launches) rest.workspace = static_cast<char*>(workspace) + bytes;
    return rest;
  }

  bool is_periodic() const { return kernels::is_periodic(systems); }
  bool is_narrow() const { return kernels::is_narrow(systems); }
  Index count() const { return systems.inner * systems.outer; }

  /// The caller aligns the workspace only to an element, so this may cost that many bytes.
  static constexpr Index alignment = 16;
  template <class T>
  T* aligned_workspace() const {
    const auto skip = -reinterpret_cast<std::uintptr_t>(workspace) % alignment;
    return reinterpret_cast<T*>(static_cast<char*>(workspace) + skip);
  }
};

// Each returns the bytes of workspace that it uses.
Index solve(const Job& job);
Index solve_narrow(const Job& job);
Index solve_wide(const Job& job);
/// These two do nothing, and return 0, for systems whose factors are not kept.
Index factor_shared(const Job& job);
Index solve_factored(const Job& job);

}  // namespace solverbench::kernels
