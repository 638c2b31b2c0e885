// A block's nodes in shared memory, merged in pairs up to one root for each system, and back.
// Every thread of the block makes each call.
#pragma once

#include "kernels/banded/node.cuh"

namespace solverbench::kernels {

template <class M>
class Tree {
 public:
  using T = typename M::Value;

  /// For 2^`log_systems` systems of `parts` nodes each.
  __host__ __device__ Tree(T* memory, int parts, int log_systems)
      : memory_(memory), parts_(parts), log_systems_(log_systems) {}

  __host__ __device__ int size() const { return start_of((parts_ + 1) << log_systems_); }

  __device__ Node<M> at(int system, int part) const {
    return {memory_ + start_of((part << log_systems_) + system)};
  }

  __device__ __forceinline__ void merge_to_roots() const {
    for_each_merge([&](const Node<M>& left, const Node<M>& right, bool is_last) {
      Merge panel;
      left.load(panel, 0);
      right.load(panel, M::seam);
      if (is_last) keep_root_sizes(panel);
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
  /// A thread's number among those of its `system()`.
  __device__ int pair() const { return threadIdx.x >> log_systems_; }
  __device__ Node<M> root() const { return at(system(), 0); }
  /// After a system's last node, for its last seam.
  __device__ Node<M> end() const { return at(system(), parts_); }

  /// For the root of a whole system. Its first and last seam are one, which closes a periodic
  /// system, and changes nothing where the corners are zero. Returns what became of its pivots.
  __device__ __forceinline__ int solve_root() const {
    Merge panel;
    typename Merge::Real sizes[M::seam] = {};
    root().for_each_coefficient([&](int i, int j, T value) {
      const int column = M::seam + in_ring(j);
      panel.set(M::width + i, column, panel.get(M::width + i, column) + value);
      sizes[in_ring(j)] += magnitude(value);
    });
    root().load_sides(panel, M::width);
#pragma unroll
    for (int k = 0; k < M::seam; ++k) {
      if (parts_ > 1) sizes[k] += magnitude(end().field(M::seam + k));
    }
    const int finding = panel.condense_last(sizes);
    if constexpr (M::shared) {
      end().store_pivot_rows(panel);
      end().store_factors(panel);
    }
    expand_root(panel);
    return finding;
  }

  /// For a new right-hand side, after `solve_root`.
  __device__ __forceinline__ void replay_root() const {
    Merge panel;
    root().load_sides(panel, M::width);
    end().load_factors(panel);
    end().load_pivot_coefficients(panel);
    panel.replay();
    expand_root(panel);
  }

  /// From the first and last seam of each system to all of them.
  __device__ __forceinline__ void expand_from_roots() const {
    __syncthreads();
    for (int span = parts_ > 1 ? 1 << (31 - __clz(parts_ - 1)) : 0; span > 0; span /= 2) {
      if (const int left = 2 * span * pair(); left + span < parts_) {
        const Node<M> middle = at(system(), left + span);
        Merge panel;
        middle.load_pivot_coefficients(panel);
        middle.load_sides(panel, Merge::pivot_row(0));
        at(system(), left).load_seam(panel, 0);
        at(system(), min(left + 2 * span, parts_)).load_seam(panel, 2 * M::seam);
        panel.expand();
        middle.store_seam(panel, M::seam);
      }
      __syncthreads();
    }
  }

 private:
  using Merge = Panel<M, M::seam>;

  /// The threads that are at work stay neighbours, so that whole warps rest.
  template <class Visit>
  __device__ __forceinline__ void for_each_merge(Visit visit) const {
    for (int span = 1; span < parts_; span *= 2) {
      __syncthreads();
      if (const int left = 2 * span * pair(); left + span < parts_)
        visit(at(system(), left), at(system(), left + span), 2 * span >= parts_);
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

  /// The last merge may cancel a column of the root, which must not pass for one that was always
  /// zero. The end has no coefficients, and so has room for their sizes.
  __device__ __forceinline__ void keep_root_sizes(const Merge& panel) const {
#pragma unroll
    for (int j = 0; j < M::seam; ++j) {
      end().field(M::seam + in_ring(j)) =
          one<T>() * (panel.size_of_column(j) + panel.size_of_column(2 * M::seam + j));
    }
  }

  /// An odd size, and a gap for each row of banks, put the nodes of a level in different banks.
  __host__ __device__ static int start_of(unsigned slot) {
    return (slot + slot / unsigned{128 / sizeof(T)}) * (Node<M>::fields | 1);
  }

  T* memory_;
  int parts_, log_systems_;
};

}  // namespace solverbench::kernels
