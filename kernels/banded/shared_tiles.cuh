// The banded kernel for a shared matrix. It factors its tile once, and then takes the right-hand
// sides in rounds: through the leaves one after another, and through the tree together.
#pragma once

#include "kernels/banded/judge.cuh"
#include "kernels/banded/shared_leaves.cuh"

namespace solverbench::kernels {

/// The bounds are as for `solve_tiles`.
template <class M, class Leaves, int MostThreads>
__global__ void __launch_bounds__(MostThreads, MostThreads <= 256 ? 1 : 0)
    solve_shared_tiles(const Leaves leaves, const __grid_constant__ Step<M> step) {
  if (!step.begin()) return;
  using Span = typename Leaves::Span;
  const Tiling& tiling = step.tiling;
  const Place place(tiling, step.block());
  Span first = leaves.locate(tiling, place);
  // The systems of a bundle have one matrix, and so are all pending or none is.
  if (!first.is_empty() && step.spares(leaves.system_of(place.bundle(tiling), 0))) first.clear();
  if (M::stable && __syncthreads_and(first.is_empty())) return;
  const Tree<M> tree(computed_now(shared_memory<typename M::Value>() + leaves.tree_start(tiling)),
                     tiling.parts, tiling.log_systems, tiling.log_columns);
  const bool has_last = leaves.system_of(place.bundle(tiling), leaves.turns() - 1) >= 0;
  const auto for_each_column = [&](Index turn, auto visit) {
    if (place.is_active)
      leaves.for_each_column(tiling, first, turn, leaves.turns() - (has_last ? 0 : 1), visit);
  };
  const auto request = [&](const Span& span, int /*column*/, int array) {
    leaves.request(tiling, place, span, array);
  };

  typename Leaves::Leaf leaf;
  leaves.load(leaf, tiling, place, first);
  for_each_column(0, request);
  if constexpr (M::stable) examine_and_scale(leaves, leaf, first, place, tree);
  const auto scales = leaves.scales_of(leaf);
  if (tiling.parts == 1 && place.is_active)
    tree.template keep_root_sizes<false>(leaf, place.system);
  const bool is_suspect = M::checked && begins_suspect_matrix(leaves, leaf, first, place);
  leaf.condense();
  if (place.is_active) tree.at(place.system, place.part).store(leaf);
  if (is_suspect)
    leave_if_singular(step, leaves.system_of(place.bundle(tiling), 0), tree.at(place.system, 0));
  tree.merge_to_roots();
  if (step.pass == Pass::whole) {
    close_roots<false>(tiling, place, tree,
                       [&](const Tree<M>& top) { top.solve_root(step.systems.n); });
  }
  if (M::checked) __syncthreads();
  if (is_left_pending(step, place, tree)) first.clear();

  const Tree<M> sides = tree.across_columns();
  const int columns = 1 << tiling.log_columns;
  for (Index turn = 0; turn < leaves.turns(); turn += columns) {
    finish_copies();
    for_each_column(turn + columns, request);
    for_each_column(turn, [&](const Span& span, int column, int array) {
      leaves.replay(leaf, scales, tiling, span, array);
      tree.for_column(column).at(place.system, place.part).store_sides(leaf);
    });
    sides.replay_to_roots();
    if (step.pass == Pass::whole) {
      close_roots<true>(tiling, place, sides, [&](const Tree<M>& top) {
        top.replay_root();
        const Index system = system_in_tree(leaves, tiling, place, sides, turn + sides.column());
        if (judge_root(step, place, tree, top, system))
          refuse_if_unsolvable(step, place, top, system);
      });
    } else {
      exchange_root(leaves, step, place, sides, turn + sides.column());
      if (step.pass == Pass::condense) continue;
    }
    sides.expand_from_roots();
    for_each_column(turn, [&](const Span& span, int column, int array) {
      leaves.resume(leaf, tiling, span, array);
      const Tree<M> seams = tree.for_column(column);
      seams.at(place.system, place.part).load_seam(leaf, 0);
      seams.at(place.system, place.part + 1).load_seam(leaf, Leaves::rows);
      leaf.expand();
      tiling.interleaved ? leaves.store_directly(leaf, span)
                         : leaves.stage(leaf, tiling, place, span, array);
    });
    if (tiling.interleaved) continue;
    __syncthreads();
    for_each_column(turn, [&](const Span& span, int /*column*/, int array) {
      leaves.store_staged(tiling, place, span, array);
    });
  }
}

}  // namespace solverbench::kernels
