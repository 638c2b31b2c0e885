// A run of rows, condensed to the equations between its two seams, in memory.
#pragma once

#include "kernels/banded/panel.cuh"

namespace solverbench::kernels {

/// A node has three lives. It holds its equations; then, once merged into its left neighbour, those
/// that give the seam between the two; and then that seam's values. With a shared matrix it also
/// keeps the factors of that merge.
template <class M>
struct Node {
  using T = typename M::Value;
  using Merge = Panel<M, M::seam>;
  static constexpr int seam = M::seam, width = M::width;
  /// Without pivoting, the outer half of each seam takes no part in a merge.
  static constexpr int coefficient_fields = seam * (M::stable ? 2 * seam : 3 * width);
  static constexpr int pivot_fields = seam * (M::stable ? 2 * seam : seam) + seam * (seam - 1) / 2;
  static constexpr int factor_fields =
      2 * seam * seam - seam * (seam - 1) / 2 + (M::stable ? 1 : -width * width);
  static constexpr int fields =
      seam + std::max(coefficient_fields, pivot_fields + (M::shared ? factor_fields : 0));

  T* first;
  Index stride = 1;  ///< Between fields.
  int sides = 0;     ///< Their first field. A shared matrix has more sets after the other fields.

  __device__ T& field(int number) const { return first[number * stride]; }
  /// A right-hand side, and in the end a value of the left seam.
  __device__ T& side(int equation) const { return field(sides + equation); }

  /// A system's first entry of b, scaled with its row, or NaN if the matrix may have zero sums.
  /// With pivoting, a tile's first node has that field to spare, since it never holds the rows of a
  /// merge.
  __device__ T& first_of_b() const { return field(seam + coefficient_fields); }

  /// Calls `visit(equation, unknown, field)` for each coefficient.
  template <class Visit>
  __device__ __forceinline__ void for_each_coefficient(Visit visit) const {
    int next = seam;
#pragma unroll
    for (int equation = 0; equation < seam; ++equation) {
#pragma unroll
      for (int unknown = 0; unknown < 2 * seam; ++unknown) {
        if (M::reaches(equation, unknown)) visit(equation, unknown, field(next++));
      }
    }
  }

  /// Calls `visit(i, side(i))` for each.
  template <class Visit>
  __device__ __forceinline__ void for_each_side(Visit visit) const {
#pragma unroll
    for (int i = 0; i < seam; ++i) visit(i, side(i));
  }

  /// Into a panel's rows and columns from `offset` on.
  template <class P>
  __device__ __forceinline__ void load(P& panel, int offset) const {
    for_each_coefficient([&](int i, int j, T value) { panel.set(offset + i, offset + j, value); });
    load_sides(panel, offset);
  }
  template <class P>
  __device__ __forceinline__ void load_sides(P& panel, int offset) const {
    for_each_side([&](int i, T value) { panel.side[offset + i] = value; });
  }

  /// Takes what is left of a panel after that many eliminations.
  template <class P>
  __device__ __forceinline__ void store(const P& panel, int eliminated = P::rows - seam) const {
    for_each_coefficient([&](int i, int j, T& value) {
      value = panel.get(P::remainder_row(i, eliminated), j < seam ? j : eliminated + j);
    });
    store_sides(panel, eliminated);
    if (M::checked && !panel.is_bounded()) leave_to_pivoting();
  }
  /// NaN carries the news to the system's root, through a cluster too.
  __device__ __forceinline__ void leave_to_pivoting() const {
    for_each_coefficient([](int, int, T& value) { value = one<T>() * NAN; });
  }
  template <class P>
  __device__ __forceinline__ void store_sides(const P& panel,
                                              int eliminated = P::rows - seam) const {
    for_each_side([&](int i, T& value) { value = panel.side[P::remainder_row(i, eliminated)]; });
  }

  /// The rows of a merge that give the seam between its two nodes.
  __device__ __forceinline__ void load_pivot_coefficients(Merge& panel) const {
    for_each_pivot_entry([&](int i, int j, T value) { panel.set(i, j, value); });
  }
  __device__ __forceinline__ void store_pivot_rows(const Merge& panel) const {
    for_each_pivot_entry([&](int i, int j, T& value) { value = panel.get(i, j); });
    store_pivot_sides(panel);
  }
  __device__ __forceinline__ void store_pivot_sides(const Merge& panel) const {
    for_each_side([&](int k, T& value) { value = panel.side[Merge::pivot_row(k)]; });
  }

  /// All that `replay` needs of a merge.
  __device__ __forceinline__ void load_factors(Merge& panel) const {
    for_each_factor([&](int i, int j, T value) { panel.set(i, j, value); });
    if constexpr (M::stable) panel.set_swaps(swaps());
  }
  __device__ __forceinline__ void store_factors(const Merge& panel) const {
    for_each_factor([&](int i, int j, T& value) { value = panel.get(i, j); });
    if constexpr (M::stable) swaps() = panel.swaps();
  }

  /// The seam's values, to or from a panel's x at `offset`.
  template <class P>
  __device__ __forceinline__ void load_seam(P& panel, int offset) const {
    for_each_side([&](int i, T value) { panel.x[offset + i] = value; });
  }
  template <class P>
  __device__ __forceinline__ void store_seam(const P& panel, int offset) const {
    for_each_side([&](int i, T& value) { value = panel.x[offset + i]; });
  }

 private:
  template <class Visit>
  __device__ __forceinline__ void for_each_pivot_entry(Visit visit) const {
    int next = seam;
#pragma unroll
    for (int k = 0; k < seam; ++k) {
#pragma unroll
      for (int j = 0; j < Merge::unknowns; ++j) {
        const bool is_outer = j < width || j >= Merge::unknowns - width;
        if ((j < seam || j > seam + k) && (M::stable || !is_outer))
          visit(Merge::pivot_row(k), j, field(next++));
      }
    }
  }

  template <class Visit>
  __device__ __forceinline__ void for_each_factor(Visit visit) const {
    int next = seam + pivot_fields;
#pragma unroll
    for (int k = 0; k < seam; ++k) {
#pragma unroll
      for (int row = 0; row < Merge::rows; ++row) {
        const bool was_pivot = row >= width && row < Merge::pivot_row(k);
        if (!was_pivot && (row < seam || M::reaches(row - seam, k)))
          visit(row, seam + k, field(next++));
      }
    }
  }

  __device__ unsigned& swaps() const { return reinterpret_cast<unsigned&>(field(fields - 1)); }
};

/// The nodes that tiles hand on in the workspace, each with a matrix of its own. After a system's
/// last node stands one more, for the last seam.
template <class M>
struct NodeArray {
  using Unshared = typename M::Unshared;

  typename M::Value* data;
  Index systems, count;

  Index size() const { return Node<Unshared>::fields * systems * (count + 1); }
  __device__ Node<Unshared> at(Index system, Index number) const {
    return {data + number * systems + system, systems * (count + 1)};
  }
};

}  // namespace solverbench::kernels
