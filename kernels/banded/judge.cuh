// How a tile learns what became of its systems: whether they need pivoting, and whether they have a
// solution.
#pragma once

#include "kernels/banded/roots.cuh"

namespace solverbench::kernels {

/// Whether a thread holds the first leaf, not yet scaled, of a matrix that may have zero sums.
template <class Leaves>
__device__ __forceinline__ bool begins_suspect_matrix(const Leaves& leaves,
                                                      const typename Leaves::Leaf& leaf,
                                                      const typename Leaves::Span& span,
                                                      const Place& place) {
  if constexpr (Leaves::are_rows)
    return place.tile == 0 && place.part == 0 && !span.is_empty() && leaves.is_suspect(leaf);
  return false;
}

/// For a stable method. It scales a leaf of rows, and notes what `judge_root` needs of the first
/// one.
template <class M, class Leaves>
__device__ __forceinline__ void examine_and_scale(const Leaves& leaves, typename Leaves::Leaf& leaf,
                                                  const typename Leaves::Span& span,
                                                  const Place& place, const Tree<M>& tree) {
  using T = typename M::Value;
  T first_of_b{};  // A shared matrix's leaf holds no b.
  if constexpr (Leaves::are_rows) {
    const bool is_suspect = begins_suspect_matrix(leaves, leaf, span, place);
    leaf.equilibrate();
    if (!M::shared) first_of_b = leaf.side[0];
    if (is_suspect) first_of_b = one<T>() * NAN;
  } else if (place.part == 0 && !span.is_empty()) {
    first_of_b = leaves.first_of_b(span);
  }
  if (place.is_active && place.part == 0) tree.at(place.system, 0).first_of_b() = first_of_b;
}

/// For a checked method, with a system's first node.
template <class M>
__device__ __forceinline__ void leave_if_singular(const Step<M>& step, Index system,
                                                  const Node<M>& node) {
  if (matrix_of<typename M::Value>(step.systems, system).zero_sums_at_ends().any())
    node.leave_to_pivoting();
}

/// The tree whose roots are whole systems, in a tile that takes one pass.
template <class M>
__device__ Tree<M> top_of(const Tiling& tiling, const Tree<M>& tree) {
  return tiling.tiles > 1 ? tree.next(static_cast<int>(tiling.tiles)) : tree;
}

/// Whether a checked method that takes one pass has failed on a thread's system.
template <class M>
__device__ __forceinline__ bool is_left_pending(const Step<M>& step, const Place& place,
                                                const Tree<M>& tree) {
  if (!M::checked || step.pass != Pass::whole || !place.is_active) return false;
  return top_of(step.tiling, tree).finding(place.system) != SOLVERBENCH_SOUND;
}

/// Once the root of a system, or of −1, is solved for its own right-hand side. Returns whether the
/// system may be singular. `refuse_if_unsolvable` must then be called before any x is stored, and
/// reports on it instead.
template <class M>
__device__ __forceinline__ bool judge_root(const Step<M>& step, const Place& place,
                                           const Tree<M>& tree, const Tree<M>& top, Index system) {
  if (system < 0 || step.spares(system)) return false;
  const int finding = top.finding(top.system());
  if constexpr (M::stable) {
    Node<M> first = tree.root();
    if (step.tiling.tiles > 1) first.first = in_block(first.first, 0);
    if (finding == SOLVERBENCH_ZERO_PIVOT)
      top.spoil_root();
    else if (!(top.last_unknowns().rounding_error() <= magnitude(first.first_of_b())))
      return true;
  }
  if (place.tile == 0) step.report(system, finding);
  return false;
}

template <class M>
__device__ __forceinline__ void refuse_if_unsolvable(const Step<M>& step, const Place& place,
                                                     const Tree<M>& top, Index system) {
  const bool fails = has_no_solution<typename M::Value>(step.systems, system, top.last_unknowns());
  if (fails) top.spoil_root();
  if (place.tile == 0)
    step.report(system, fails ? SOLVERBENCH_ZERO_PIVOT : top.finding(top.system()));
}

/// Makes that call in the threads for which it `is_due`, and returns whether the thread's
/// own system has no solution. Every thread of the cluster calls it.
template <class M, class Leaves>
__device__ __forceinline__ bool finds_no_solution(const Leaves& leaves, const Step<M>& step,
                                                  unsigned turn, const Tree<M>& tree, bool is_due) {
  const Tiling& tiling = step.tiling;
  const Tree<M> top = top_of(tiling, tree);
  // Keeping the caller's place until now would cost registers.
  const Place place(tiling, step.block(computed_now(static_cast<int>(turn))));
  __syncthreads();  // The first leaf takes its seam from the root.
  if (is_due) refuse_if_unsolvable(step, place, top, system_in_tree(leaves, tiling, place, tree));
  tiling.tiles > 1 ? sync_cluster() : __syncthreads();  // Another block's x may be this one's b.
  return place.is_active && top.is_spoiled(place.system);
}

}  // namespace solverbench::kernels
