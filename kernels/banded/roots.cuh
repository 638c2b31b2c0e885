// How a tile finds the seams of its roots: alone, in a cluster, or through the workspace.
#pragma once

#include "kernels/banded/neighbours.cuh"
#include "kernels/banded/rows.cuh"
#include "kernels/banded/tiling.cuh"
#include "kernels/banded/tree.cuh"

namespace solverbench::kernels {

/// A system too long for one pass is condensed, solved as a system of nodes, and expanded. The
/// second pass eliminates again, which is cheaper than storing the factors.
enum class Pass { whole, condense, expand };

template <class M>
struct Step {
  Pass pass;
  Tiling tiling;
  Lookahead ahead;
  NodeArray<M> above;
  NarrowSystems systems;
  Mailboxes<M> mail;    ///< Only for a first pass that tries the shortcut.
  const int* finished;  ///< Null, the flags of such a pass for the launches after it, or a guess.
  Pending pending;

  __device__ unsigned blocks() const { return static_cast<unsigned>(tiling.tiles * tiling.groups); }
  /// Backwards in the second pass, which so begins with what the first left in the cache.
  __device__ unsigned block(unsigned turn = blockIdx.x) const {
    return pass == Pass::expand ? blocks() - 1 - turn : turn;
  }

  /// The first call of a kernel. Returns whether the launches before it have left it any work.
  __device__ __forceinline__ bool begin() const {
    if (!M::stable && !M::checked) return true;
    let_next_launch_start();
    wait_for_earlier_launch();
    return M::stable ? !pending.holds_none() : !pending.was_skipped();
  }

  /// Whether this launch must leave a system alone. In place, x is still another method's b.
  __device__ __forceinline__ bool spares(Index system) const {
    if (M::stable) return !pending.holds(system);
    return M::checked && pass == Pass::expand && pending.flags[system] != 0;
  }

  /// Only once in a launch, since Python takes the first finding that arrives as final.
  __device__ __forceinline__ void report(Index system, int finding) const {
    if (M::checked) pending.record(system, finding != SOLVERBENCH_SOUND);
    if (systems.zero_pivot != nullptr) systems.zero_pivot[system] = finding;
  }
};

/// Each block of a cluster gathers all its roots, and solves that small tree for itself.
template <bool OnlySides, class M>
__device__ __forceinline__ Tree<M> gather_cluster(const Tree<M>& tree, int tiles) {
  const Tree<M> top = tree.next(tiles);
  sync_cluster();
  for (int tile = tree.pair(); tile < tiles; tile += tree.pairs()) {
    Node<M> root = tree.root();
    root.first = in_block(root.first, tile);
    Panel<M, 0> equations;
    OnlySides ? root.load_sides(equations, 0) : root.load(equations, 0);
    const Node<M> copy = top.at(tree.system(), tile);
    OnlySides ? copy.store_sides(equations) : copy.store(equations);
  }
  if (!M::stable) arrive_in_cluster();
  return top;
}

/// For a tile that holds its systems whole, alone or with the others of its cluster. The threads
/// that hold the roots of whole systems call `solve(tree)`.
template <bool OnlySides, class M, class Solve>
__device__ __forceinline__ void close_roots(const Tiling& tiling, const Place& place,
                                            const Tree<M>& tree, Solve solve) {
  const auto tiles = static_cast<int>(tiling.tiles);
  const Tree<M> top = tiles > 1 ? gather_cluster<OnlySides>(tree, tiles) : tree;
  if (tiles > 1) {
    if constexpr (OnlySides)
      top.replay_to_roots();
    else
      top.merge_to_roots();
  }
  if (top.holds_root()) solve(top);
  if (tiles == 1) return;
  if (M::stable) arrive_in_cluster();  // Its roots may have read b, or the first block's nodes.
  top.expand_from_roots();
  wait_for_arrivals();  // Until then, another block may still be reading this one's roots.
  if (!tree.holds_root()) return;
  for (int i = 0; i < M::seam; ++i) {
    tree.root().side(i) = top.at(tree.system(), place.tile).side(i);
    tree.end().side(i) = top.at(tree.system(), place.tile + 1).side(i);
  }
}

/// The system of `tree.system()` in the given turn, or −1.
template <class M, class Leaves>
__device__ Index system_in_tree(const Leaves& leaves, const Tiling& tiling, const Place& place,
                                const Tree<M>& tree, Index turn = 0) {
  return leaves.system_of((place.group << tiling.log_systems) + tree.system(), turn);
}

/// The first pass hands a root up to the workspace, and the second takes its two seams from there.
template <class M, class Leaves>
__device__ __forceinline__ void exchange_root(const Leaves& leaves, const Step<M>& step,
                                              const Place& place, const Tree<M>& tree,
                                              Index turn = 0) {
  if (!tree.holds_root()) return;
  const Index system = system_in_tree(leaves, step.tiling, place, tree, turn);
  if (system < 0) return;
  const auto node = step.above.at(system, place.tile);
  if (step.pass == Pass::condense) {
    for (int k = 0; k < M::seam + node.coefficient_fields; ++k)
      node.field(k) = k < M::seam ? tree.root().side(k) : tree.root().field(k);
    if (M::stable && place.tile == 0) node.first_of_b() = tree.root().first_of_b();
    return;
  }
  for (int i = 0; i < M::seam; ++i) {
    tree.root().side(i) = node.side(i);
    tree.end().side(i) = step.above.at(system, place.tile + 1).side(i);
  }
}

}  // namespace solverbench::kernels
