#pragma once

#include "kernels/banded/narrow_systems.hpp"
#include "kernels/banded/tuning.hpp"
#include "kernels/launch.hpp"

namespace solverbench::kernels {

struct BandedJob {
  NarrowSystems systems;
  bool periodic;  ///< Only with n ≥ diagonal_count − 1.
  bool launches;  ///< If not, the job only adds up its workspace.
  void* workspace;
  void* stream;
  const Tuning* on_trial = nullptr;  ///< In place of the table's, for the first level.
  bool tries_without_pivoting = false;
  /// Null, or by system whether that attempt left it unsolved. A stable method takes only those.
  int32_t* pending = nullptr;
};

/// Returns the bytes of workspace that it uses. Each type is compiled in a file of its own.
template <class T>
Index run_banded(const BandedJob& job);

}  // namespace solverbench::kernels
