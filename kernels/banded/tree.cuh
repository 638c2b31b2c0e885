// A block's nodes in shared memory, merged in pairs up to one root for each system, and back.
// Every thread of the block makes each call.
#pragma once

#include "kernels/banded/node.cuh"

namespace solverbench::kernels {

template <class M>
class Tree {
 public:
  using T = typename M::Value;
  using Real = RealOf<T>;

  /// For 2^`log_systems` systems of `parts` nodes each. With a shared matrix, each node has room
  /// for 2^`log_columns` right-hand sides.
  __host__ __device__ Tree(T* memory, int parts, int log_systems, int log_columns)
      : memory_(memory), parts_(parts), log_systems_(log_systems), log_columns_(log_columns) {}

  __host__ __device__ int size() const { return start_of((parts_ + 1) << log_systems_); }

  /// The next tree in memory, with the same systems for each thread.
  __device__ Tree next(int parts) const {
    Tree tree = *this;
    tree.memory_ += size();
    tree.parts_ = parts;
    return tree;
  }

  /// The same nodes, with one of those right-hand sides.
  __device__ Tree for_column(int column) const {
    Tree tree = *this;
    tree.sides_ = Node<M>::fields + column * M::seam;
    return tree;
  }

  /// The same nodes, with the threads spread over all those right-hand sides. A level's latency is
  /// then paid once for them all.
  __device__ Tree across_columns() const {
    Tree tree = for_column(column());
    tree.log_spread_ = log_columns_;
    return tree;
  }

  __device__ Node<M> at(int system, int part) const {
    return {memory_ + start_of((part << log_systems_) + system), 1, sides_};
  }

  __device__ __forceinline__ void merge_to_roots() const {
    if (parts_ == 1) __syncthreads();  // A lone node need not be that of its root's thread.
    for_each_merge([&](const Node<M>& left, const Node<M>& right, bool is_last) {
      Merge panel;
      left.load(panel, 0);
      right.load(panel, M::seam);
      if (is_last) keep_root_sizes<true>(panel, system());
      panel.condense();
      left.store(panel);
      right.store_pivot_rows(panel);
      if constexpr (M::shared) right.store_factors(panel);
    });
  }

  /// For new right-hand sides, after `merge_to_roots`.
  __device__ __forceinline__ void replay_to_roots() const {
    for_each_merge([](const Node<M>& left, const Node<M>& right, bool /*is_last*/) {
      Merge panel;
      left.load_sides(panel, 0);
      right.load_sides(panel, M::seam);
      right.load_factors(panel);
      panel.replay();
      left.store_sides(panel);
      right.store_pivot_sides(panel);
    });
  }

  /// The threads that hold a root, each that of `system()`.
  __device__ bool holds_root() const { return pair() == 0; }
  __device__ int system() const { return threadIdx.x & ((1 << log_systems_) - 1); }
  __device__ int column() const { return threadIdx.x >> log_systems_ & ((1 << log_columns_) - 1); }
  /// A thread's number among the `pairs()` of its `system()`. Any left over get one that is too
  /// large.
  __device__ int pair() const {
    const int number = threadIdx.x >> (log_systems_ + log_spread_);
    return log_spread_ == 0 || number < pairs() ? number : 1 << 10;
  }
  __device__ int pairs() const { return blockDim.x >> (log_systems_ + log_spread_); }
  __device__ Node<M> root() const { return at(system(), 0); }
  /// After a system's last node, for its last seam.
  __device__ Node<M> end() const { return at(system(), parts_); }

  /// The last merge, or a leaf that is the whole system, may cancel a column of the root. The end
  /// has no coefficients, and so has room for how large each was before.
  template <bool IsMerge, class P>
  __device__ __forceinline__ void keep_root_sizes(const P& panel, int system) const {
#pragma unroll
    for (int j = 0; (M::stable || M::checked) && j < M::seam; ++j) {
      Real size = size_before_root(panel, 0, j);
      if constexpr (IsMerge) size += size_before_root(panel, M::seam, M::seam + j);
      at(system, parts_).field(M::seam + in_ring(j)) = one<T>() * size;
    }
  }

  /// For the root of a whole system of n rows. Its first and last seam are one, which closes a
  /// periodic system, and changes nothing where the corners are zero.
  __device__ __forceinline__ void solve_root(Index n) const {
    Merge panel;
    typename Merge::LastPivots last{n};
    root().for_each_coefficient([&](int i, int j, T value) {
      const int column = M::seam + in_ring(j);
      panel.set(M::width + i, column, panel.get(M::width + i, column) + value);
      if (M::stable || j == M::width + i) last.recent[in_ring(j)] += magnitude(value);
    });
    root().load_sides(panel, M::width);
#pragma unroll
    for (int k = 0; (M::stable || M::checked) && k < M::seam; ++k)
      last.recent[k] += magnitude(end().field(M::seam + k));
    root().field(finding_field) = one<T>() * static_cast<Real>(panel.condense_last(last));
#pragma unroll
    for (int k = 0; M::stable && k < M::seam; ++k) {
      root().field(column_fields + k) = one<T>() * last.found[k].column;
      root().field(pivot_fields + k) = one<T>() * last.found[k].pivot;
    }
    if constexpr (M::shared) {
      end().store_pivot_rows(panel);
      end().store_factors(panel);
    }
    expand_root(panel);
  }

  /// What `solve_root` found of a system's pivots. All threads can read it after a barrier.
  __device__ int finding(int system) const {
    return static_cast<int>(magnitude(at(system, 0).field(finding_field)));
  }

  /// Once a stable root is solved.
  __device__ __forceinline__ LastUnknowns<Real> last_unknowns() const {
    LastUnknowns<Real> last;
#pragma unroll
    for (int j = 0; j < M::seam; ++j) {
      last.add(magnitude(root().side(j)), {magnitude(root().field(column_fields + in_ring(j))),
                                           magnitude(root().field(pivot_fields + in_ring(j)))});
    }
    return last;
  }

  /// Every unknown of the system then becomes NaN.
  __device__ __forceinline__ void spoil_root() const {
#pragma unroll
    for (int j = 0; j < M::seam; ++j) root().side(j) = end().side(j) = one<T>() * NAN;
  }

  __device__ bool is_spoiled(int system) const { return !is_finite(at(system, 0).side(0)); }

  /// For a new right-hand side, after `solve_root`.
  __device__ __forceinline__ void replay_root() const {
    Merge panel;
    root().load_sides(panel, M::width);
    end().load_factors(panel);
    end().load_pivot_coefficients(panel);
    panel.replay();
    expand_root(panel);
  }

  /// From the first and last seam of each system to all of them. With pivoting, its first barrier
  /// also finds whether any thread of the block has doubts.
  __device__ __forceinline__ bool expand_from_roots(bool has_doubts = false) const {
    if constexpr (M::stable)
      has_doubts = __syncthreads_or(has_doubts) != 0;
    else
      __syncthreads();
    for (int span = parts_ > 1 ? 1 << (31 - __clz(parts_ - 1)) : 0; span > 0; span /= 2) {
      for_each_pair(span, [&](int left) {
        const Node<M> middle = at(system(), left + span);
        Merge panel;
        middle.load_pivot_coefficients(panel);
        middle.load_sides(panel, Merge::pivot_row(0));
        at(system(), left).load_seam(panel, 0);
        at(system(), min(left + 2 * span, parts_)).load_seam(panel, 2 * M::seam);
        panel.expand();
        middle.store_seam(panel, M::seam);
      });
      __syncthreads();
    }
    return has_doubts;
  }

 private:
  using Merge = Panel<M, M::seam>;
  /// A root that is solved has no more use for its coefficients.
  static constexpr int finding_field = M::seam, column_fields = finding_field + 1,
                       pivot_fields = column_fields + M::seam;

  /// Calls `visit(left)` for this thread's share of the pairs of nodes that are `span` apart. The
  /// threads that are at work stay neighbours, so that whole warps rest.
  template <class Visit>
  __device__ __forceinline__ void for_each_pair(int span, Visit visit) const {
#pragma unroll 1
    for (int left = 2 * span * pair(); left + span < parts_; left += 2 * span * pairs()) {
      visit(left);
      // Unless they are spread over columns, there is a thread for each pair. Knowing that, the
      // compiler drops the loop.
      if (log_spread_ == 0) break;
    }
  }

  template <class Visit>
  __device__ __forceinline__ void for_each_merge(Visit visit) const {
    for (int span = 1; span < parts_; span *= 2) {
      __syncthreads();
      for_each_pair(span, [&](int left) {
        visit(at(system(), left), at(system(), left + span), 2 * span >= parts_);
      });
    }
  }

  /// Which unknown of a closed root one of its seams' is. The system's first come first, so that
  /// each lies on the diagonal of its own equation.
  __device__ static constexpr int in_ring(int unknown) { return (unknown + M::width) % M::seam; }

  __device__ __forceinline__ void expand_root(Merge& panel) const {
    panel.expand();
#pragma unroll
    for (int j = 0; j < M::seam; ++j)
      root().side(j) = end().side(j) = panel.x[M::seam + in_ring(j)];
  }

  /// Of one unknown of the node that begins at a panel's row `offset`. Without pivoting the rows
  /// are not scaled, so only the diagonal entry can be compared with a pivot.
  template <class P>
  __device__ __forceinline__ static Real size_before_root(const P& panel, int offset, int unknown) {
    const int column = offset + unknown;
    if (M::stable) return panel.size_of_column(column);
    const bool is_own = unknown >= M::width && unknown < M::width + M::seam;
    return is_own ? magnitude(panel.get(column - M::width, column)) : 0;
  }

  /// An odd size, and a gap for each row of banks, put the nodes of a level in different banks.
  __host__ __device__ int start_of(unsigned slot) const {
    const int fields = Node<M>::fields + (M::shared ? M::seam << log_columns_ : 0);
    return (slot + slot / unsigned{128 / sizeof(T)}) * (fields | 1);
  }

  T* memory_;
  int parts_, log_systems_, log_columns_;
  int sides_ = 0, log_spread_ = 0;
};

}  // namespace solverbench::kernels
