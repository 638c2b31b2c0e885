#pragma once

#include <solverbench/kernels.h>

namespace solverbench::kernels {

/// Those of three or five diagonals. It is a kernel's argument, so it has no room for wider bands.
struct NarrowSystems {
  int32_t lower, upper, options;
  int64_t n, inner, outer;
  const void* diagonals[5];
  solverbench_strides matrix;
  const void* b;
  void* x;
  solverbench_strides vectors;
  int32_t* zero_pivot;
};

}  // namespace solverbench::kernels
