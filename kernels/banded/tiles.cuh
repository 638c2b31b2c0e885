// The banded kernel: load, condense, merge, find the roots' seams, expand, store.
#pragma once

#include "kernels/banded/judge.cuh"

namespace solverbench::kernels {

/// Returns whether the tile's seams were found. If any tile is left, the levels above report on the
/// pivots again.
template <class M, class Leaves>
__device__ __forceinline__ bool try_shortcut(const Leaves& leaves, const Step<M>& step,
                                             const Place& place, const Tree<M>& tree) {
  if constexpr (M::has_shortcut && Leaves::are_rows) {
    if (step.pass == Pass::condense) {
      const Index system = system_in_tree(leaves, step.tiling, place, tree);
      if (place.tile == 0 && tree.holds_root() && system >= 0)
        step.report(system, SOLVERBENCH_SOUND);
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

template <class M, class Leaves>
__device__ __forceinline__ void solve_tile(const Leaves& leaves, const Step<M>& step,
                                           unsigned turn) {
  const Tiling& tiling = step.tiling;
  const Place place(tiling, step.block(turn));
  auto span = leaves.locate(tiling, place);
  if (!span.is_empty() && step.spares(place.bundle(tiling))) span.clear();
  // This barrier also ends the turn before.
  if (M::stable && step.pending.flags != nullptr && __syncthreads_and(span.is_empty())) return;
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
  if constexpr (M::stable) examine_and_scale(leaves, leaf, span, place, tree);
  if (step.ahead.blocks > 0 && turn + step.ahead.blocks < step.blocks())
    leaves.prefetch(tiling, place, span, step.ahead);
  if constexpr (Leaves::are_rows) {
    if (tiling.parts == 1 && has_leaf) tree.template keep_root_sizes<false>(leaf, place.system);
  }
  const bool is_suspect = M::checked && begins_suspect_matrix(leaves, leaf, span, place);
  leaf.condense(hand_on);
  hand_on(interior);
  if (is_suspect) leave_if_singular(step, place.bundle(tiling), tree.at(place.system, 0));
  tree.merge_to_roots();
  bool is_doubtful = false;
  if (step.pass == Pass::whole) {
    close_roots<false>(tiling, place, tree, [&](const Tree<M>& top) {
      top.solve_root(step.systems.n);
      is_doubtful = judge_root(step, place, tree, top, system_in_tree(leaves, tiling, place, tree));
    });
  } else if (!try_shortcut(leaves, step, place, tree)) {
    exchange_root(leaves, step, place, tree);
    if (step.pass == Pass::condense) return;
  }
  const bool has_doubts = tree.expand_from_roots(is_doubtful);
  if (is_left_pending(step, place, tree)) span.clear();
  if (has_leaf) tree.at(place.system, place.part).load_seam(leaf, 0);
  take_right_seam(interior);
  leaf.expand(take_right_seam);
  // Any earlier, this test would take registers that the leaf's factors need.
  if (has_doubts && finds_no_solution(leaves, step, turn, tree, is_doubtful)) leaf.spoil();
  leaves.store(leaf, tiling, place, span);
}

/// Unless told that one block is enough, the assembler answers the largest panels with the fewest
/// registers, and the kernel runs fifty times slower. Nodes are small, and two large blocks of them
/// fit unless the test for a solution is left to take what registers it likes.
template <class M, class Leaves, int MostThreads>
__global__ void __launch_bounds__(MostThreads, MostThreads <= 256               ? 1
                                               : M::stable && !Leaves::are_rows ? 2
                                                                                : 0)
    solve_tiles(const Leaves leaves, const __grid_constant__ Step<M> step) {
  if (!step.begin() || is_finished<Leaves>(step)) return;
  unsigned turn = blockIdx.x;
  do {
    solve_tile(leaves, step, turn);
  } while (M::stable && (turn += gridDim.x) < step.blocks());
}

}  // namespace solverbench::kernels
