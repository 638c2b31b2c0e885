#pragma once

#include "kernels/banded/narrow_systems.hpp"
#include "kernels/banded/tuning.hpp"
#include "kernels/systems/job.hpp"

namespace solverbench::kernels {

struct BandedJob {
  NarrowSystems systems;  ///< With corners only if n ≥ lower + upper.
  Pivoting pivoting;
  bool launches;  ///< If not, the job only adds up its workspace.
  void* workspace;
  void* stream;
  Pending pending;
  const Tuning* on_trial = nullptr;  ///< In place of the table's, for the first level.

  bool is_periodic() const { return (systems.options & SOLVERBENCH_WITH_CORNERS) != 0; }
};

/// Returns the bytes of workspace that it uses. Each type is compiled in a file of its own.
template <class T>
Index run_banded(const BandedJob& job);

}  // namespace solverbench::kernels
