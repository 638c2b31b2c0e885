// The sizes of the triangular solver, as measured on an H100. They affect only its speed.
#pragma once

namespace solverbench::kernels {

struct TriangleTuning {
  int threads = 512;  ///< Of a block.
  /// The most rows of a chunk, where shared memory holds that many.
  int chunk_rows = 4096;
  /// A row is close if it needs one of that many before it. Such rows gain from a large chunk, in
  /// which they wait in shared memory.
  int close_rows = 256;
  int close_lanes = 32768;  ///< The most lanes of such a chunk.
  /// Other rows only gain from being spread over many processors. A chunk of them has a lane for
  /// every so many rows of an average level, and from one to two tasks for each warp.
  int level_rows_a_lane = 8;
  /// A level of that many rows fills the GPU anyway, and four tasks share the cost of starting.
  int wide_level_rows = 32768;
  /// A warp that is early waits for an unknown that many tasks before the latest that it needs.
  int gate_tasks = 2;
  /// While it waits for another chunk, it watches that many places before the latest too; fewer
  /// with several right-hand sides, which make each poll larger.
  int watched_places = 64, watched_in_group = 8;
  /// Right-hand sides get a block each while an average level of them all gives each processor at
  /// most that many lanes, and no more chunks than it can hold.
  int uncrowded_lanes = 256, uncrowded_chunks = 2;
};

inline constexpr TriangleTuning triangle_tuning;

}  // namespace solverbench::kernels
