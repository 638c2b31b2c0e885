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
  /// Blocks go through that many groups, then along their tiles, and then on to the next groups.
  /// Those that run together should read neighbouring memory, and a tile may wait for the next.
  Index abreast = 1;
  int log_columns = 0;  ///< Of the right-hand sides of a shared matrix that make a round.

  int threads() const {
    return static_cast<int>(divide_up(parts << log_systems, warp_size)) * warp_size;
  }
  int cluster() const { return is_whole ? static_cast<int>(tiles) : 1; }
};

/// For `systems` systems of `parts` threads each: one pass if a block or a cluster holds a system,
/// else two. `most` threads are what the kernel and the device allow a block.
inline Tiling choose_tiling(Index parts, Index systems, bool interleaved, int value_bytes,
                            const Tuning& tuning, int most, bool has_clusters) {
  const int filled = std::min(most, tuning.filled_threads);
  // A row of an interleaved tile is `segment` neighbouring bytes.
  const auto cut = [&](int segment, int threads, int least_systems = 1) {
    int log_systems = 0;
    while ((Index{1} << log_systems) < systems &&
           (parts << (log_systems + 1) <= std::min(filled, threads) ||
            (1 << log_systems < least_systems && threads % (8 << log_systems) == 0) ||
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
  constexpr int line = 128;
  // A large block has its processor to itself, and memory idles while it merges. Contiguous rows do
  // better in a cluster of small ones.
  const bool is_shallow = tuning.long_systems > 1 && systems >= tuning.long_systems;
  const int cluster = has_clusters && !is_shallow ? tuning.cluster : 1;
  for (const auto& [threads, blocks] :
       {std::pair(tuning.lone_threads, 1), std::pair(tuning.cluster_threads, cluster),
        std::pair(128, cluster), std::pair(has_clusters ? tuning.lone_threads : most, 1)}) {
    for (int segment = line; segment >= tuning.least_row_bytes; segment /= 2) {
      const Tiling tiling = cut(segment, std::min(most, threads));
      // Each pair of a cluster's roots needs a thread to merge it.
      if (tiling.tiles <= std::min(blocks, 2 * tiling.parts)) return tiling;
    }
  }
  Tiling tiling = cut(line, std::min(most, tuning.long_threads), tuning.long_systems);
  tiling.is_whole = tiling.tiles == 1;
  return tiling;
}

/// A thread's place.
struct Place {
  int system, part;  ///< In the tile.
  Index tile, group;
  bool is_active;  ///< False for those that only fill the last warp.

  __device__ Place(const Tiling& tiling, unsigned block) {
    const auto tiles = static_cast<unsigned>(tiling.tiles);
    const auto abreast = static_cast<unsigned>(tiling.abreast);
    const unsigned first_group = block / (tiles * abreast) * abreast;
    const unsigned rest = block - first_group * tiles;
    if (abreast == 1) {
      tile = rest;
      group = first_group;
    } else {
      const unsigned side_by_side =
          min(abreast, static_cast<unsigned>(tiling.groups) - first_group);
      tile = rest / side_by_side;
      group = first_group + rest % side_by_side;
    }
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
  const Index strip = tiling.abreast * tiling.tiles;
  if (blocks >= strip)
    return {blocks / strip * strip, 0, blocks / strip * tiling.abreast << tiling.log_systems};
  const Index tiles = blocks / tiling.abreast;
  if (tiles > 0) return {tiles * tiling.abreast, tiles * tiling.parts * rows_a_thread, 0};
  return {blocks, 0, blocks << tiling.log_systems};
}

}  // namespace solverbench::kernels
