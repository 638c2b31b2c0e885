// The one banded kernel: load, condense, merge, find the roots' seams, expand, store.
#pragma once

#include "kernels/banded/neighbours.cuh"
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
  std::int32_t* zero_pivot;
  Mailboxes<M> mail;    ///< Only for a first pass that tries the shortcut.
  const int* finished;  ///< Null, or the flags of such a pass, for the launches that follow it.
};

/// Each block of a cluster gathers all its roots, and solves that small tree for itself.
template <class M>
__device__ __forceinline__ Tree<M> gather_cluster(const Tree<M>& tree, const Tiling& tiling) {
  const auto tiles = static_cast<int>(tiling.tiles);
  const Tree<M> top(shared_memory<typename M::Value>() + tree.size(), tiles, tiling.log_systems);
  sync_cluster();
  for (int tile = threadIdx.x >> tiling.log_systems; tile < tiles;
       tile += blockDim.x >> tiling.log_systems) {
    Node<M> root = tree.root();
    root.first = in_block(root.first, tile);
    Panel<M, 0> equations;
    root.load(equations, 0);
    top.at(tree.system(), tile).store(equations);
  }
  arrive_in_cluster();
  return top;
}

/// The system whose root this thread holds in the given turn, or −1.
template <class M, class Leaves>
__device__ Index system_of_root(const Leaves& leaves, const Tiling& tiling, const Place& place,
                                const Tree<M>& tree, Index turn = 0) {
  const Index bundle = (place.group << tiling.log_systems) + tree.system();
  return tree.holds_root() ? leaves.system_of(bundle, turn) : -1;
}

/// For a tile that holds its systems whole, alone or with the others of its cluster.
template <class M, class Leaves>
__device__ __forceinline__ void solve_roots(const Leaves& leaves, const Step<M>& step,
                                            const Place& place, const Tree<M>& tree) {
  const bool in_cluster = !M::shared && step.tiling.tiles > 1;
  const Tree<M> top = in_cluster ? gather_cluster(tree, step.tiling) : tree;
  if (in_cluster) top.merge_to_roots();
  if (top.holds_root()) {
    const int finding = top.solve_root();
    const bool reports = step.zero_pivot != nullptr && place.tile == 0;
    for (Index turn = 0; reports && turn < leaves.turns(); ++turn) {
      const Index system = system_of_root(leaves, step.tiling, place, tree, turn);
      if (system >= 0) step.zero_pivot[system] = finding;
    }
  }
  if (!in_cluster) return;
  top.expand_from_roots();
  wait_for_arrivals();  // Until then, another block may still be reading this one's roots.
  if (!tree.holds_root()) return;
  for (int i = 0; i < M::seam; ++i) {
    tree.root().side(i) = top.at(tree.system(), place.tile).side(i);
    tree.end().side(i) = top.at(tree.system(), place.tile + 1).side(i);
  }
}

/// The first pass hands a root up to the workspace, and the second takes its two seams from there.
template <class M>
__device__ __forceinline__ void exchange_root(const Step<M>& step, const Place& place,
                                              const Tree<M>& tree, Index system) {
  if (system < 0) return;
  const auto node = step.above.at(system, place.tile);
  if (step.pass == Pass::condense) {
    for (int k = 0; k < M::seam + node.coefficient_fields; ++k)
      node.field(k) = tree.root().field(k);
    return;
  }
  for (int i = 0; i < M::seam; ++i) {
    tree.root().side(i) = node.side(i);
    tree.end().side(i) = step.above.at(system, place.tile + 1).side(i);
  }
}

/// Returns whether the tile's seams were found. If any tile is left, the levels above report on the
/// pivots again.
template <class M, class Leaves>
__device__ __forceinline__ bool try_shortcut(const Leaves& leaves, const Step<M>& step,
                                             const Place& place, const Tree<M>& tree) {
  if constexpr (M::has_shortcut && Leaves::are_rows) {
    if (step.pass == Pass::condense) {
      const Index system =
          leaves.system_of((place.group << step.tiling.log_systems) + tree.system(), 0);
      if (step.zero_pivot != nullptr && place.tile == 0 && tree.holds_root() && system >= 0)
        step.zero_pivot[system] = SOLVERBENCH_SOUND;
      return settle_with_neighbours(step.mail, step.above, tree, system, place.tile,
                                    !Leaves::fills_tiles);
    }
  }
  return false;
}

/// Whether the shortcut of an earlier launch has left this block nothing to do.
template <class Leaves, class M>
__device__ __forceinline__ bool is_finished(const Step<M>& step, unsigned block) {
  return M::has_shortcut && step.finished != nullptr &&
         (step.finished[0] != 0 || (Leaves::are_rows && step.finished[1 + block] != 0));
}

/// Unless told that one block is enough, the assembler answers the largest panels with the fewest
/// registers, and the kernel runs fifty times slower.
template <class M, class Leaves, int MostThreads>
__global__ void __launch_bounds__(MostThreads, MostThreads <= 256 ? 1 : 0)
    solve_tiles(const Leaves leaves, const Step<M> step) {
  const Tiling& tiling = step.tiling;
  const bool is_whole = step.pass == Pass::whole;
  // Backwards in the second pass, which so begins with what the first left in the cache.
  const unsigned block = step.pass == Pass::expand ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
  if (is_finished<Leaves>(step, block)) return;
  const Place place(tiling, block);
  auto span = leaves.locate(tiling, place);
  const Tree<M> tree(shared_memory<typename M::Value>() + Leaves::tree_start(tiling), span.parts,
                     tiling.log_systems);
  const bool has_leaf = place.is_active && (Leaves::fills_tiles || place.part < span.parts);
  // The leaf of a periodic system may stop short of its last unknown.
  constexpr int interior = Leaves::Leaf::rows - M::seam;
  typename Leaves::Leaf leaf;
  const auto factor = [&] {
    const auto hand_on = [&](int eliminated) {
      if (has_leaf && eliminated == span.interior())
        tree.at(place.system, place.part).store(leaf, eliminated);
    };
    leaf.condense(hand_on);
    hand_on(interior);
    tree.merge_to_roots();
    if (is_whole) solve_roots(leaves, step, place, tree);
  };
  const auto finish = [&](Index turn) {
    const bool is_settled = try_shortcut(leaves, step, place, tree);
    if (!is_whole && !is_settled) {
      exchange_root(step, place, tree, system_of_root(leaves, tiling, place, tree, turn));
      if (step.pass == Pass::condense) return;
    }
    tree.expand_from_roots();
    const auto take_right_seam = [&](int eliminated) {
      if (has_leaf && eliminated == span.interior())
        tree.at(place.system, place.part + 1).load_seam(leaf, M::seam + eliminated);
    };
    if (has_leaf) tree.at(place.system, place.part).load_seam(leaf, 0);
    take_right_seam(interior);
    leaf.expand(take_right_seam);
    leaves.store(leaf, tiling, place, span);
  };

  leaves.load(leaf, tiling, place, span);
  if constexpr (M::shared) {
    leaves.request(tiling, place, span);
    const auto scales = leaves.scales_of(leaf);
    factor();
    const bool has_last = leaves.system_of(place.bundle(tiling), leaves.turns() - 1) >= 0;
    for (Index turn = 0; turn < leaves.turns(); ++turn) {
      const auto next = leaves.next(span, turn + (has_last ? 1 : 2) < leaves.turns());
      leaves.receive(leaf, scales, tiling, place, span);
      leaves.request(tiling, place, next);
      leaf.replay();
      if (has_leaf) tree.at(place.system, place.part).store_sides(leaf);
      tree.replay_to_roots();
      if (is_whole && tree.holds_root()) tree.replay_root();
      finish(turn);
      span = next;
    }
  } else {
    if (step.ahead.blocks > 0 && blockIdx.x + step.ahead.blocks < gridDim.x)
      leaves.prefetch(tiling, place, span, step.ahead);
    factor();
    finish(0);
  }
}

}  // namespace solverbench::kernels
