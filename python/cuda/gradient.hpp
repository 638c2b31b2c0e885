// The gradients of all the diagonals of a solve, in one pass over y and x.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace solverbench::python {

/// Every array is packed.
struct BandGradient {
  int type, lower, diagonals;
  bool periodic;
  std::int64_t outer, n, inner;  ///< The shape of y and x.
  const void *y, *x;
  /// `sums` has the shape (diagonals, outer_parts, n, inner_parts). A part adds up −y[i]·conj(x[j])
  /// over the lines whose indices leave its own as their remainders.
  std::int64_t outer_parts, inner_parts;
  void* sums;
};

cudaError_t launch_band_gradient(const BandGradient& in, cudaStream_t stream);

}  // namespace solverbench::python
