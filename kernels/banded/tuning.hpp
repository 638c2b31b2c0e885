// The tuning table, measured on an H100.
#pragma once

namespace solverbench::kernels {

/// For a thread that has a system to itself. 0 is never.
struct Marching {
  /// Compiled in: the rows of a panel, and the panels of a contiguous system that arrive together.
  int rows = 0, staged_panels = 0;
  /// It pays from that many systems on: interleaved, contiguous, and contiguous with one matrix.
  int interleaved_from = 0, strided_from = 0, shared_from = 0;
  int up_to_rows = 0;  ///< And for any number of systems that short.
};

struct Tuning {
  /// Compiled in: a thread's rows, which are odd so that threads read different banks, and the
  /// largest block, which caps a thread's registers.
  int rows, most_threads;
  /// The same two for a shared matrix, whose factors stay in registers.
  int shared_rows, shared_threads;
  /// The block that short contiguous systems fill, and that long ones take in two passes.
  int strided_threads;
  /// For interleaved systems: the largest cluster, the block where they take two passes, and how
  /// many MiB ahead a block prefetches.
  int interleaved_cluster, interleaved_threads, interleaved_lookahead;
  Marching march{};
};

// clang-format off
/// By diagonals (3, 5), then pivoting, then type (f32, f64, c64, c128).
inline constexpr Tuning tuning_table[2][2][4]{
    {{{17, 512, 33, 256,  64, 8, 256, 8},
      {11, 512, 17, 256,  64, 8, 256, 4},
      { 9, 512, 17, 256,  64, 8, 256, 4},
      {11, 256,  9, 256, 128, 8, 256, 8}},
     {{13, 640, 11, 512, 128, 4, 128, 8},
      {17, 256, 11, 256,  64, 8, 256, 8},
      {11, 384,  9, 256, 128, 1, 128, 4},
      { 9, 256,  5, 256,  64, 8, 128, 4, { 8, 1, 12288}}}},
    {{{17, 384, 17, 256, 128, 4, 192, 8},
      {17, 256, 11, 256,  64, 8, 128, 8},
      { 9, 256,  9, 256, 128, 1, 128, 4},
      { 9, 256,  7, 256,  64, 8, 128, 4, { 6, 1,  8192}}},
     {{ 9, 512,  9, 384, 128, 1, 128, 4, {12, 1,  8192}},
      { 9, 256,  9, 256, 256, 1, 256, 4, { 8, 4,  8192, 8192}},
      { 9, 256,  9, 256, 256, 1, 256, 4, {10, 2,  5120, 4096,    0, 32}},
      { 9, 256,  7, 256, 128, 1, 128, 4, { 6, 2,  1024, 1024, 5120, 80}}}}};
// clang-format on

/// `type` is a code of the C interface.
constexpr Tuning tuning_for(int width, bool stable, bool shared, int type) {
  Tuning tuning = tuning_table[width - 1][stable ? 1 : 0][type];
  if (shared) {
    tuning.rows = tuning.shared_rows;
    tuning.most_threads = tuning.shared_threads;
  }
  return tuning;
}

/// How many MiB ahead a block of contiguous systems prefetches.
inline constexpr int strided_lookahead = 8;

}  // namespace solverbench::kernels
