// The banded kernel: load, condense, merge, find the roots' seams, expand, store.
#pragma once

#include "kernels/banded/roots.cuh"

namespace solverbench::kernels {

/// Returns whether the tile's seams were found. If any tile is left, the levels above report on the
/// pivots again.
template <class M, class Leaves>
__device__ __forceinline__ bool try_shortcut(const Leaves& leaves, const Step<M>& step,
                                             const Place& place, const Tree<M>& tree) {
  if constexpr (M::has_shortcut && Leaves::are_rows) {
    if (step.pass == Pass::condense) {
      const Index system = system_in_tree(leaves, step.tiling, place, tree);
      if (step.zero_pivot != nullptr && place.tile == 0 && tree.holds_root() && system >= 0)
        step.zero_pivot[system] = SOLVERBENCH_SOUND;
      return settle_with_neighbours(step.mail, step.above, tree, system, place.tile,
                                    !Leaves::fills_tiles);
    }
  }
  return false;
}

/// Whether an earlier launch has left this block nothing to do.
template <class Leaves, class M>
__device__ __forceinline__ bool is_finished(const Step<M>& step) {
  return M::has_shortcut && step.finished != nullptr &&
         (step.finished[0] != 0 ||
          (Leaves::are_rows && step.pass == Pass::expand && step.finished[1 + step.block()] != 0));
}

/// Unless told that one block is enough, the assembler answers the largest panels with the fewest
/// registers, and the kernel runs fifty times slower.
template <class M, class Leaves, int MostThreads>
__global__ void __launch_bounds__(MostThreads, MostThreads <= 256 ? 1 : 0)
    solve_tiles(const Leaves leaves, const Step<M> step) {
  if (is_finished<Leaves>(step)) return;
  const Tiling& tiling = step.tiling;
  const Place place(tiling, step.block());
  auto span = leaves.locate(tiling, place);
  // A system with no rows is neither read nor written.
  if constexpr (M::stable && Leaves::are_rows) {
    if (span.rows > 0 && is_solved_already(step.pending, place.bundle(tiling))) span.rows = 0;
    if (step.pending != nullptr && __syncthreads_and(span.rows <= 0)) return;
  }
  const Tree<M> tree(shared_memory<typename M::Value>(), span.parts, tiling.log_systems, 0);
  const bool has_leaf = place.is_active && (Leaves::fills_tiles || place.part < span.parts);
  // The leaf of a periodic system may stop short of its last unknown.
  constexpr int interior = Leaves::Leaf::rows - M::seam;
  typename Leaves::Leaf leaf;
  const auto hand_on = [&](int eliminated) {
    if (has_leaf && eliminated == span.interior())
      tree.at(place.system, place.part).store(leaf, eliminated);
  };
  const auto take_right_seam = [&](int eliminated) {
    if (has_leaf && eliminated == span.interior())
      tree.at(place.system, place.part + 1).load_seam(leaf, M::seam + eliminated);
  };

  leaves.load(leaf, tiling, place, span);
  if (step.ahead.blocks > 0 && blockIdx.x + step.ahead.blocks < gridDim.x)
    leaves.prefetch(tiling, place, span, step.ahead);
  leaf.condense(hand_on);
  hand_on(interior);
  tree.merge_to_roots();
  if (M::checked || step.pass == Pass::whole) {
    solve_roots(leaves, step, place, tree);
  } else if (!try_shortcut(leaves, step, place, tree)) {
    exchange_root(leaves, step, place, tree);
    if (step.pass == Pass::condense) return;
  }
  tree.expand_from_roots();
  if constexpr (M::checked) {
    // x may be b, which the pivoting kernel has yet to read.
    const Tree<M> top = tiling.tiles > 1 ? tree.next(static_cast<int>(tiling.tiles)) : tree;
    if (place.is_active && top.is_unsolved(place.system)) span.rows = 0;
  }
  if (has_leaf) tree.at(place.system, place.part).load_seam(leaf, 0);
  take_right_seam(interior);
  leaf.expand(take_right_seam);
  leaves.store(leaf, tiling, place, span);
}

}  // namespace solverbench::kernels
