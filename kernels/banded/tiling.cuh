// How systems are cut into the tiles that blocks take.
#pragma once

#include <algorithm>
#include <utility>

#include "kernels/banded/tuning.hpp"
#include "kernels/hardware.cuh"

namespace solverbench::kernels {

/// A block takes a tile: `parts` threads of each of 2^`log_systems` systems.
struct Tiling {
  int parts, log_systems;
  Index tiles;       ///< Along one system.
  Index groups;      ///< Of systems.
  bool interleaved;  ///< Neighbouring threads take neighbouring systems, not parts.
  bool is_whole;     ///< A system's tiles are one block or one cluster, and finish in one pass.

  int threads() const {
    return static_cast<int>(divide_up(parts << log_systems, warp_size)) * warp_size;
  }
  /// Blocks that run together should read neighbouring memory, but a cluster is one system's tiles.
  __host__ __device__ bool groups_first() const { return interleaved && !is_whole; }
  int cluster() const { return is_whole ? static_cast<int>(tiles) : 1; }
};

/// For `systems` systems of `parts` threads each: one pass if a block or a cluster holds a system,
/// else two. `tuning.most_threads` has been cut to what the device allows.
inline Tiling choose_tiling(Index parts, Index systems, bool interleaved, int value_bytes,
                            const Tuning& tuning, bool has_clusters) {
  const int most = tuning.most_threads;
  const int filled = std::min(most, interleaved ? 256 : tuning.strided_threads);
  // A row of an interleaved tile is `segment` neighbouring bytes.
  const auto cut = [&](int segment, int threads) {
    int log_systems = 0;
    while ((Index{1} << log_systems) < systems &&
           (parts << (log_systems + 1) <= std::min(filled, threads) ||
            (interleaved && value_bytes << log_systems < segment && threads >> log_systems >= 4))) {
      ++log_systems;
    }
    // The idle lanes of a warp hold registers too.
    const auto fills_warps = [](Index used) {
      return 5 * used >= 4 * warp_size * divide_up(used, warp_size);
    };
    while (!interleaved && (Index{1} << log_systems) < systems &&
           parts << (log_systems + 1) <= std::min(threads, most / 3) &&
           !fills_warps(parts << log_systems)) {
      ++log_systems;
    }
    const Index tiles = divide_up(parts, threads >> log_systems);
    // So that every tile of a contiguous system begins on a boundary of 16 bytes.
    const int pack = tiles > 1 && !interleaved ? 16 / value_bytes : 1;
    const Index each = divide_up(divide_up(parts, tiles), pack) * pack;
    return Tiling{static_cast<int>(each),
                  log_systems,
                  divide_up(parts, each),
                  divide_up(systems, Index{1} << log_systems),
                  interleaved,
                  true};
  };
  constexpr int line = 128, widest_cluster = 8;
  const int small = std::min(most, interleaved ? tuning.interleaved_threads : 128);
  const int smallest = interleaved ? small : std::min(small, filled);
  const int cluster = !has_clusters ? 1 : interleaved ? tuning.interleaved_cluster : widest_cluster;
  // A large block has its processor to itself, and memory idles while it merges. Contiguous rows do
  // better in a cluster of small ones.
  const int large = interleaved ? most : std::min(most, 256);
  for (const auto& [threads, blocks] :
       {std::pair(large, 1), std::pair(interleaved ? most : smallest, cluster),
        std::pair(small, cluster), std::pair(most, 1)}) {
    for (const int segment : {line, line / 2}) {
      if (const Tiling tiling = cut(segment, threads); tiling.tiles <= blocks) return tiling;
    }
  }
  Tiling tiling = cut(line, smallest);
  tiling.is_whole = false;
  return tiling;
}

/// A thread's place.
struct Place {
  int system, part;  ///< In the tile.
  Index tile, group;
  bool is_active;  ///< False for those that only fill the last warp.

  __device__ Place(const Tiling& tiling, unsigned block) {
    const bool groups_first = tiling.groups_first();
    const auto period = static_cast<unsigned>(groups_first ? tiling.groups : tiling.tiles);
    tile = groups_first ? block / period : block % period;
    group = groups_first ? block % period : block / period;
    const unsigned thread = threadIdx.x;
    system = tiling.interleaved ? thread & ((1 << tiling.log_systems) - 1) : thread / tiling.parts;
    part = tiling.interleaved ? thread >> tiling.log_systems : thread % tiling.parts;
    is_active = thread < static_cast<unsigned>(tiling.parts << tiling.log_systems);
  }

  __device__ Index bundle(const Tiling& tiling) const {
    return (group << tiling.log_systems) + system;
  }
};

/// How far the data of a later block lies from a block's own.
struct Lookahead {
  Index blocks, rows, systems;
};

/// For a block about `blocks` later, which takes the same part of its tile's rows or systems.
inline Lookahead look_ahead(const Tiling& tiling, Index blocks, int rows_a_thread) {
  const Index period = tiling.groups_first() ? tiling.groups : tiling.tiles;
  const Index slow = blocks / period;
  const Index fast = slow > 0 ? 0 : blocks;
  return {slow * period + fast,
          (tiling.groups_first() ? slow : fast) * tiling.parts * rows_a_thread,
          (tiling.groups_first() ? fast : slow) << tiling.log_systems};
}

}  // namespace solverbench::kernels
