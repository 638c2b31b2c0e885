// What the adapters of cusolverSp need.
#pragma once

#include "solvers/cusolver/library.hpp"

namespace solverbench {

/// These routines order and analyse on one CPU core, which takes minutes beyond this.
inline constexpr Index most_cusolver_rows = Index{1} << 18;

}  // namespace solverbench

#if SOLVERBENCH_HAS_CUSOLVER_SP
#include <cusolverSp.h>

namespace solverbench {

class CusolverSpSolver : public GpuSolver {
 public:
  explicit CusolverSpSolver(const Operands& operands) : GpuSolver(operands) {
    check(cusolverSpCreate(handle.out()), "cusolverSpCreate");
    check(cusolverSpSetStream(handle, stream), "cusolverSpSetStream");
  }

 protected:
  Owned<cusolverSpHandle_t, cusolverSpDestroy> handle;
  MatrixProperties properties;
  int n = to_int(in.n), entries = to_int(in.matrix.entries);
};

}  // namespace solverbench
#endif
