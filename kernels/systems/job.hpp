// One call on a batch of banded systems, and the methods that can take it.
#pragma once

#include <solverbench/kernels.h>

#include <optional>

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
  /// The diagonals on the wider side of the main one.
  int width() const { return std::max(systems.lower, systems.upper); }
  /// The kernels for three and five diagonals take the missing ones as zero.
  bool is_narrow() const { return width() <= 2; }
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
/// It takes only the systems that are pending.
Index solve_with_pivoting(Job job);
Index solve_real_parts(const Job& job);
Index solve_narrow(const Job& job);
Index solve_wide(const Job& job);

// Each of these suits only some systems. For the others it does nothing, and returns no value.
using Bytes = std::optional<Index>;
/// Narrow systems of a few rows, without pivoting.
Bytes solve_short(const Job& job);
/// One tridiagonal matrix with a shift for each system, without pivoting.
Bytes solve_shifted(const Job& job);
/// A wide matrix with many right-hand sides, without pivoting.
Bytes solve_wide_shared(const Job& job);
/// Long wide systems, cut into segments that overlap. It finishes those that are so dominant that
/// the segments agree, and goes on with the others.
Bytes solve_in_segments(const Job& job);
/// A few long wide systems, with pivoting. It takes only those that are pending.
Bytes solve_in_parts(const Job& job);

/// Only make the factors of narrow matrices that many lines share, make them and solve, or solve
/// with those that the workspace holds.
enum class FactorUse { only, fresh, kept };
Bytes run_factored(const Job& job, FactorUse use);

}  // namespace solverbench::kernels
