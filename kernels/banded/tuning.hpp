// What can be tuned in the kernels for three and five diagonals. `scripts/tune_kernels.py` searches
// for the values, which are in tuning_tables.hpp.
#pragma once

namespace solverbench::kernels {

enum class Pivots { no, yes };
enum class Matrix { own, shared };
/// In the order of the C interface's codes.
enum class Type { f32, f64, c64, c128 };

/// Each has kernels of its own.
struct Kind {
  int diagonals;
  Pivots pivots;
  Matrix matrix;
  Type type;

  constexpr bool operator==(const Kind& other) const {
    return diagonals == other.diagonals && pivots == other.pivots && matrix == other.matrix &&
           type == other.type;
  }
};

/// What is compiled in, and so is the same for every GPU.
struct Sizes {
  int rows;          ///< Of a thread. They are odd, so that threads read different banks.
  int most_threads;  ///< The largest block, which caps a thread's registers.
  /// For a thread that has a system to itself: the rows of a panel, or 0 for no such kernel, and
  /// the panels of a contiguous system that arrive together.
  int march_rows = 0, staged_panels = 0;
};

/// What is chosen for each call, in one layout. The defaults are for a GPU that has no table. The
/// values affect only the speed, and no block is larger than the kernel or the GPU allows.
struct Tuning {
  int filled_threads = 128;   ///< Short systems share a block until it has that many.
  int lone_threads = 256;     ///< The largest block that takes its systems alone.
  int cluster = 1;            ///< The most blocks that take a longer system in one pass.
  int cluster_threads = 128;  ///< The size of those.
  int long_threads = 128;     ///< The block for systems that are longer still.
  int lookahead_mib = 1;      ///< How far ahead a block prefetches.
  /// A row of an interleaved tile may be as short as that, if it saves a pass or a cluster.
  int least_row_bytes = 64;
  /// The long interleaved tiles that run side by side, before those of the next rows.
  int tiles_abreast = 16;
  /// A thread takes a whole system if there are that many systems, or they are that short. 0 is
  /// never.
  int march_from_systems = 0, march_up_to_rows = 0;
  /// In place of `cluster` for periodic systems, which gain less by the shortcut; 0 for the same.
  int ring_cluster = 0;
  /// The systems that share a tile of `long_threads`. More make its tree shallower, and a batch
  /// that has that many then takes no cluster.
  int long_systems = 1;
  /// The most right-hand sides of a shared matrix that pass through the tree together.
  int columns = 4;
  /// Systems of that many rows that would take a cluster try the shortcut instead, if a sample of
  /// their rows is strongly dominant. 0 is never.
  int probe_from_rows = 0;
};

struct SizesRow {
  Kind kind;
  Sizes sizes;
};

struct TuningRow {
  int architecture;  ///< As in sm_90.
  Kind kind;
  Tuning strided, interleaved;
};

}  // namespace solverbench::kernels
