// Runs of the rows of a block's lines, on their way through shared memory.
#pragma once

#include "kernels/arithmetic.hpp"
#include "kernels/hardware.cuh"

namespace solverbench::kernels {

/// Where the lines lie in one of the caller's arrays.
struct StagedLines {
  Index row_stride;
  /// Neighbouring threads take neighbouring rows, since those are near in memory. If not, they take
  /// neighbouring lines.
  bool goes_along_rows;

  StagedLines(Index stride, Index value_bytes)
      : row_stride(stride), goes_along_rows(stride != 0 && std::abs(stride) <= 32 / value_bytes) {}

  /// Calls `visit(line, row, offset in the array)` for this thread's share of `rows` rows from the
  /// `first` on. `starts` is in shared memory, and has the offsets of the lines.
  template <class Visit>
  __device__ __forceinline__ void for_each(const Index* starts, int lines, Index first, int rows,
                                           Visit visit) const {
    if (goes_along_rows) return along_rows(starts, lines, first, rows, visit);
#pragma unroll 1
    for (int line = threadIdx.x; line < lines; line += blockDim.x) {
      Index at = starts[line] + first * row_stride;
#pragma unroll 4
      for (int row = 0; row < rows; ++row, at += row_stride) visit(line, row, at);
    }
  }

  /// The same, where it is known to go along the rows. A warp takes a long run by itself.
  template <class Visit>
  __device__ __forceinline__ void along_rows(const Index* starts, int lines, Index first, int rows,
                                             Visit visit) const {
    const int thread = threadIdx.x, threads = blockDim.x;
    const auto stride = static_cast<int>(row_stride);
    if (rows >= 3 * warp_size && lines * warp_size >= threads) {
#pragma unroll 1
      for (int line = thread / warp_size; line < lines; line += threads / warp_size) {
        const Index start = starts[line] + first * row_stride;
#pragma unroll 4
        for (int row = thread % warp_size; row < rows; row += warp_size)
          visit(line, row, start + row * stride);
      }
      return;
    }
    const int lines_on = threads / rows, rows_on = threads - lines_on * rows;
#pragma unroll 2
    for (int line = thread / rows, row = thread - line * rows; line < lines;) {
      visit(line, row, starts[line] + first * row_stride + row * stride);
      row += rows_on;
      line += row < rows ? lines_on : lines_on + 1;
      row -= row < rows ? 0 : rows;
    }
  }
};

}  // namespace solverbench::kernels
