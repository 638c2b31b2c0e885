#pragma once

#include <solverbench/kernels.h>

#include <algorithm>

namespace solverbench::kernels {

/// Those of up to two diagonals on each side. It is a kernel's argument, so it has no room for
/// wider bands.
struct NarrowSystems {
  int32_t lower, upper, options;
  int64_t n, inner, outer;
  const void* diagonals[5];
  solverbench_strides matrix;
  const void* b;
  void* x;
  solverbench_strides vectors;
  int32_t* zero_pivot;
  const void* shift;
};

inline NarrowSystems as_narrow(const solverbench_systems& in) {
  NarrowSystems narrow{in.lower,  in.upper, in.options, in.n,       in.inner,      in.outer, {},
                       in.matrix, in.b,     in.x,       in.vectors, in.zero_pivot, in.shift};
  std::copy_n(in.diagonals, in.lower + 1 + in.upper, narrow.diagonals);
  return narrow;
}

}  // namespace solverbench::kernels
