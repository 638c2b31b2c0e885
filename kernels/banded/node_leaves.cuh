// The leaves of a higher level: the nodes that the tiles of the level below handed on.
#pragma once

#include "kernels/banded/node.cuh"
#include "kernels/banded/tiling.cuh"

namespace solverbench::kernels {

template <class M>
class NodeLeaves {
 public:
  using T = typename M::Value;
  using Leaf = Panel<M, 0>;

  explicit NodeLeaves(const NodeArray<M>& nodes) : nodes_(nodes) {}

  static constexpr int rows = 1;
  static constexpr bool are_rows = false, fills_tiles = false;
  static constexpr Index bytes_a_thread = sizeof(T) * Node<M>::fields;

  Index parts() const { return nodes_.count; }
  Index bundles() const { return nodes_.systems; }
  Index systems() const { return nodes_.systems; }
  static bool interleaved() { return true; }
  static int tree_start(const Tiling& /*tiling*/) { return 0; }
  static int staged_values(const Tiling& /*tiling*/) { return 0; }

  __device__ static Index turns() { return 1; }
  __device__ Index system_of(Index bundle, Index /*turn*/) const {
    return bundle < nodes_.systems ? bundle : -1;
  }

  struct Span {
    Index system, number;
    bool exists;
    int parts;  ///< Of the tile.

    __device__ static int interior() { return 0; }
    __device__ bool is_empty() const { return !exists; }
    __device__ void clear() { exists = false; }
  };

  __device__ Span locate(const Tiling& tiling, const Place& place) const {
    const Index system = place.bundle(tiling);
    const Index number = place.tile * tiling.parts + place.part;
    return {system, number, place.is_active && system < nodes_.systems && number < nodes_.count,
            static_cast<int>(min(Index{tiling.parts}, nodes_.count - place.tile * tiling.parts))};
  }

  __device__ __forceinline__ void load(Leaf& leaf, const Tiling& /*tiling*/, const Place& /*place*/,
                                       const Span& span) const {
    nodes_.at(span.exists ? span.system : 0, span.exists ? span.number : 0).load(leaf, 0);
  }

  __device__ T first_of_b(const Span& span) const { return nodes_.at(span.system, 0).first_of_b(); }

  __device__ __forceinline__ void store(const Leaf& leaf, const Tiling& /*tiling*/,
                                        const Place& /*place*/, const Span& span) const {
    if (!span.exists) return;
    nodes_.at(span.system, span.number).store_seam(leaf, 0);
    if (span.number + 1 == nodes_.count)
      nodes_.at(span.system, nodes_.count).store_seam(leaf, M::seam);
  }

  /// The level below has just left the nodes in L2.
  __device__ void prefetch(const Tiling& /*tiling*/, const Place& /*place*/, const Span& /*span*/,
                           const Lookahead& /*ahead*/) const {}

 private:
  NodeArray<M> nodes_;
};

}  // namespace solverbench::kernels
