// The shortcut for long systems. In a strongly dominant matrix, a tile's first equations do not
// feel its last seam, or the other way round. Two neighbours can then find the seam between them
// from their own roots, and finish in the first pass. Each tile tests that, and where it does not
// hold the second pass takes the tile as usual.
#pragma once

#include "kernels/banded/tiling.cuh"
#include "kernels/banded/tree.cuh"
#include "kernels/flagged.cuh"

namespace solverbench::kernels {

/// The workspace of the shortcut. All of it is filled with `unposted_byte` before the first pass.
template <class M>
struct Mailboxes {
  using Box = Flagged<typename M::Value, 1>;
  /// The equations on one side of a seam: each has the seam's unknowns, and a right-hand side.
  static constexpr int fields = M::width * (M::seam + 1);

  Box* boxes = nullptr;
  Index systems = 0, tiles = 0, blocks = 0;

  /// In values, each of which holds at least a flag.
  Index size() const { return box_count() + 1 + blocks; }
  __device__ Box* at(Index system, Index tile, int side, int field) const {
    return boxes + ((2 * tile + side) * boxes_a_side + field) * systems + system;
  }
  /// Of the unknowns just outside a tile, which a checked method posts if it finishes that tile.
  __device__ Box* beyond(Index system, Index tile, int side, int unknown) const {
    return at(system, tile, side, fields + unknown);
  }
  /// Zero once any tile is left for the second pass, and then the same for each block.
  __host__ __device__ int* finished() const { return reinterpret_cast<int*>(boxes + box_count()); }

 private:
  static constexpr int boxes_a_side = fields + (M::checked ? M::width : 0);

  __host__ __device__ Index box_count() const { return 2 * boxes_a_side * tiles * systems; }
};

/// One end of a tile's root. `side` is 0 for the first seam, and 1 for the last.
template <class M>
class TileEnd {
 public:
  using T = typename M::Value;

  TileEnd() = default;

  /// Dropping a coefficient of less than a rounding error is a change of that size to one row of
  /// the matrix, so the answer stays backward stable. A larger one spoils the equation with NaN.
  __device__ __forceinline__ TileEnd(const Node<M>& root, int side) : side_(side) {
    using Real = RealOf<T>;
    constexpr auto negligible = static_cast<Real>(sizeof(Real) == 4 ? 0x1p-26 : 0x1p-55);
    Real beyond[width] = {}, diagonal[width] = {};
    root.for_each_coefficient([&](int i, int j, const T& value) {
      if (i / width != side) return;
      if (j == width + i) diagonal[i % width] = magnitude(value);
      if (j / seam == i / width)
        own_[i % width][j % seam] = value;
      else
        beyond[i % width] += magnitude(value);
    });
#pragma unroll
    for (int i = 0; i < width; ++i) {
      own_[i][seam] = root.side(side * width + i);
      is_free_ = is_free_ && beyond[i] <= negligible * diagonal[i];
    }
    if (!is_free_) own_[0][seam] = one<T>() * static_cast<Real>(NAN);
  }

  /// Exchanges equations with the tile beyond this end, or with none if that is −1. Returns whether
  /// the seam was found. Both tiles work it out alike, so they agree to the last bit.
  __device__ __forceinline__ bool find_seam(const Mailboxes<M>& mail, Index system, Index tile,
                                            Index neighbour) {
    for_each_field([&](int i, int j, int field) {
      Box{{own_[i][j]}}.fit_to_post().template post<Reach::device>(
          mail.at(system, tile, side_, field));
    });
    if (!is_free_) return false;
    Equations other;
    for_each_field([&](int i, int j, int /*field*/) {
      other[i][j] = j == side_ * width + i ? one<T>() : T{};
    });
    if (neighbour >= 0) receive(mail, system, neighbour, other);
    Panel<M, seam> panel;
    for_each_field([&](int i, int j, int /*field*/) {
      const auto set = [&](int row, T value) {
        j < seam ? panel.set(row, seam + j, value) : void(panel.side[row] = value);
      };
      set(width + i, side_ == 0 ? other[i][j] : own_[i][j]);
      set(seam + i, side_ == 0 ? own_[i][j] : other[i][j]);
    });
    typename Panel<M, seam>::LastPivots last{};
#pragma unroll
    for (int k = 0; k < seam; ++k) last.recent[k] = magnitude(panel.get(width + k, seam + k));
    bool is_found = panel.condense_last(last) == SOLVERBENCH_SOUND;
    panel.expand();
#pragma unroll
    for (int j = 0; j < seam; ++j) is_found &= is_finite(x_[j] = panel.x[seam + j]);
    return is_found;
  }

  /// Gives the seam to the tree, and hands up equations that fix this tile's half of it. So a
  /// neighbour that is left for the second pass continues from the very values that are stored.
  __device__ __forceinline__ void settle(const Node<M>& in_tree, const Node<M>& above) const {
#pragma unroll
    for (int j = 0; j < seam; ++j) in_tree.side(j) = x_[j];
    above.for_each_coefficient([&](int i, int j, T& value) {
      if (i / width == side_) value = j == width + i ? one<T>() : T{};
    });
#pragma unroll
    for (int i = 0; i < width; ++i)
      above.side(side_ * width + i) = side_ == 0 ? x_[width + i] : x_[i];
  }

  __device__ __forceinline__ void post_beyond(const Mailboxes<M>& mail, Index system,
                                              Index tile) const {
#pragma unroll
    for (int i = 0; i < width; ++i)
      *mail.beyond(system, tile, side_, i) = Box{{side_ == 0 ? x_[i] : x_[width + i]}};
  }

 private:
  static constexpr int width = M::width, seam = M::seam;
  using Box = typename Mailboxes<M>::Box;
  using Equations = T[width][seam + 1];

  template <class Visit>
  __device__ __forceinline__ static void for_each_field(Visit visit) {
#pragma unroll
    for (int field = 0; field < Mailboxes<M>::fields; ++field)
      visit(field / (seam + 1), field % (seam + 1), field);
  }

  /// Blocks start in no promised order. If the neighbour does not come, its equations stay NaN.
  __device__ __forceinline__ void receive(const Mailboxes<M>& mail, Index system, Index neighbour,
                                          Equations& equations) const {
#pragma unroll 1
    for (int polls = 0; polls < polls_for_neighbour; ++polls) {
      bool all = true;
      for_each_field([&](int i, int j, int field) {
        const Box box =
            Box::template peek<Reach::device>(mail.at(system, neighbour, 1 - side_, field));
        equations[i][j] = box.at[0];
        all &= box.is_posted();
      });
      if (all) return;
      let_others_run();
    }
  }

  int side_ = 0;
  bool is_free_ = true;
  Equations own_ = {};
  T x_[seam] = {};
};

/// After `merge_to_roots`. Returns whether the seams of all the tile's systems were found, and are
/// in the tree. `system` is that of `tree.system()`, or −1. Every thread of the block calls it.
template <class M>
__device__ __forceinline__ bool settle_with_neighbours(const Mailboxes<M>& mail,
                                                       const NodeArray<M>& above,
                                                       const Tree<M>& tree, Index system,
                                                       Index tile, bool is_ring) {
  __syncthreads();
  const int side = tree.pair();
  const bool holds_end = side < 2 && system >= 0;
  TileEnd<M> end;
  bool is_found = true;
  if (holds_end) {
    Index neighbour = tile + 2 * side - 1;
    if (neighbour < 0 || neighbour == mail.tiles)
      neighbour = !is_ring ? -1 : side == 0 ? mail.tiles - 1 : 0;
    end = TileEnd<M>(tree.root(), side);
    is_found = end.find_seam(mail, system, tile, neighbour);
  }
  if (__syncthreads_and(is_found) == 0) {
    if (threadIdx.x == 0) mail.finished()[0] = mail.finished()[1 + blockIdx.x] = 0;
    return false;
  }
  if (holds_end) end.settle(side == 0 ? tree.root() : tree.end(), above.at(system, tile));
  if (M::checked && holds_end) end.post_beyond(mail, system, tile);
  return true;
}

}  // namespace solverbench::kernels
