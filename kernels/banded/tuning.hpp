// The tuning table, measured on an H100.
#pragma once

namespace solverbench::kernels {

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
  /// Compiled in: the rows that a thread takes at a time when it has a system to itself. It does
  /// from that many interleaved, or contiguous, systems on. 0 is never.
  int march_rows = 0, march_from = 0, march_strided_from = 0;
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
      { 9, 256,  5, 256,  64, 8, 128, 4,  8, 12288}}},
    {{{17, 384, 17, 256, 128, 4, 192, 8},
      {17, 256, 11, 256,  64, 8, 128, 8},
      { 9, 256,  9, 256, 128, 1, 128, 4},
      { 9, 256,  7, 256,  64, 8, 128, 4,  6,  8192}},
     {{ 9, 512,  9, 384, 128, 1, 128, 4, 12,  8192},
      { 9, 256,  9, 256, 256, 1, 256, 4,  8,  8192},
      { 9, 256,  9, 256, 256, 1, 256, 4,  8,  4096, 16384},
      { 9, 256,  7, 256, 128, 1, 128, 4,  6,  1024,  1024}}}};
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
