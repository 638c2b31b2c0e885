// A long wide system, cut into parts. As in banded/, a seam is the unknowns that the rows on both
// sides of a cut share, and a part condenses to a node: the equations between its two seams. The
// nodes are the rows of the next level, and so on up to one node, which the last level solves.
#pragma once

#include "kernels/arithmetic.hpp"
#include "kernels/systems/pending.cuh"

namespace solverbench::kernels {

/// Rows come in groups. Group q has the unknowns from q·group on, `window()` of them. A group is
/// one of the caller's rows, or a node. The first level counts its unknowns from −lower.
template <class T>
struct Level {
  int seam, group;
  Index rows, parts;  ///< Of each system.
  bool closes;        ///< It is the last level, whose two seams are one.

  // These lie in the workspace.
  const T* nodes;  ///< Its own rows, above the first level. Each has b, and then its entries.
  T* unknowns;     ///< Above the first level.
  T* kept;         ///< The rows of U over their pivots: b, the left seam, and the next unknowns.
  T* nodes_above;
  T* unknowns_above;

  __host__ __device__ int window() const { return seam + group; }
  __host__ __device__ int node_width() const { return 1 + 2 * seam; }
  __host__ __device__ int kept_width() const { return seam + window(); }
};

/// A block's share of a level.
struct Part {
  Index system, number;
  Index first, rows;
  Index steps;  ///< The unknowns that it eliminates, which come after its left seam.

  template <class T>
  __device__ explicit Part(const Level<T>& level)
      : system(blockIdx.x / level.parts),
        number(blockIdx.x - system * level.parts),
        first(start_of_part(level, number)),
        rows(start_of_part(level, number + 1) - first),
        steps(level.closes ? rows : rows - level.seam) {}

 private:
  template <class T>
  __device__ static Index start_of_part(const Level<T>& level, Index number) {
    return level.rows / level.group * number / level.parts * level.group;
  }
};

/// The systems that the levels are to take, and those of them that they leave.
struct Worklist {
  Pending given, left;

  __device__ bool has(Index system) const { return !given.holds_none() && given.holds(system); }
};

}  // namespace solverbench::kernels
