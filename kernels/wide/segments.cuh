// Long systems as a batch of shorter ones that overlap. Each begins and ends as if the unknowns
// beyond it were zero, which in a dominant matrix soon ceases to matter.
#pragma once

#include "kernels/systems/job.hpp"

namespace solverbench::kernels {

/// Segment k of system j has the number j + k·wholes. As it is made, each system is one segment.
struct Segments {
  Index wholes = 0, each = 1;
  Index step = 0, last_first = 0;  ///< From one's first row to the next's, and that of the last.
  void* x = nullptr;               ///< In the workspace, since their rows overlap.
  Index x_row_stride = 0, x_stride = 0;

  __device__ Index whole_of(Index number) const { return each == 1 ? number : number % wholes; }
  __device__ Index first_row_of(Index number) const {
    return each == 1 ? 0 : min(number / wholes * step, last_first);
  }
};

/// `job` has the length of a segment. Returns the bytes of workspace that it uses.
Index solve_wide(const Job& job, const Segments& segments);

}  // namespace solverbench::kernels
