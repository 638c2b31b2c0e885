// The leaves of the first level: each thread's run of the caller's rows.
#pragma once

#include "kernels/banded/rows.cuh"
#include "kernels/banded/tiling.cuh"

namespace solverbench::kernels {

/// Interleaved rows go straight to registers. Contiguous ones pass through shared memory:
/// neighbouring threads fetch neighbouring rows, and then each takes its own run.
template <class M, int Count, bool Periodic = false>
class RowLeaves : public Rows<M> {
  using Base = Rows<M>;
  using Base::arrays;
  using Base::loaded;
  using typename Base::Cursor;

 public:
  using T = typename M::Value;
  using Leaf = Panel<M, Count - M::seam>;
  static constexpr int rows = Count;
  static constexpr bool are_rows = true;
  static constexpr bool fills_tiles = !Periodic;  ///< With rows of the identity.
  static_assert(!Periodic || Count >= 2 * M::seam - 1, "a run must be able to lend rows");
  static constexpr Index bytes_a_thread = sizeof(T) * Count * arrays;

  explicit RowLeaves(const NarrowSystems& given)
      : Base(given),
        packs_(this->are_in_step()),
        moves_with_b_(this->moves_with_b()),
        most_shift_(this->interleaved() || this->is_regular() ? 0 : a_pack - 1) {}

  Index parts() const { return divide_up(this->n(), Count); }
  static int tree_start(const Tiling& /*tiling*/) { return 0; }
  int staged_values(const Tiling& tiling) const {
    return tiling.interleaved ? 0 : loaded * pitch(tiling) << tiling.log_systems;
  }

  struct Span {
    Cursor start;  ///< Of the tile's rows of a thread's systems.
    int rows;      ///< That those have from there on.
    int tile_rows, parts;
    int first, count;  ///< The thread's own run among the tile's rows.
    int staged_first;  ///< Where that lies in a staged array.

    __device__ int interior() const { return count - M::seam; }
    /// A system with no rows is neither read nor written.
    __device__ bool is_empty() const { return rows <= 0; }
    __device__ void clear() { rows = 0; }
    __device__ bool has_row(int i) const {
      return i < (Periodic ? min(rows - first, count) : rows - first);
    }
  };

  template <class Number>
  struct Run {
    Number first, count;
  };

  __device__ __forceinline__ Run<Index> rows_of_tile(const Tiling& tiling, Index tile) const {
    return cut<Index>(tile, tiling.parts * Count, this->n());
  }

  __device__ __forceinline__ Span locate(const Tiling& tiling, const Place& place) const {
    const Index bundle = place.bundle(tiling);
    const Run<Index> tile = rows_of_tile(tiling, place.tile);
    const auto tile_rows = static_cast<int>(tile.count);
    const Run<int> own = cut(place.part, Count, tile_rows);
    // Interleaved rows are nobody else's concern, and go by thread to lie in different banks.
    const int staged_first = M::shared && tiling.interleaved
                                 ? static_cast<int>(threadIdx.x) * Count
                                 : place.system * pitch(tiling) + own.first;
    return {this->moved(this->first_row_of(bundle), tile.first),
            place.is_active && bundle < this->bundles() ? this->rows_from(tile.first) : 0,
            tile_rows,
            Periodic ? (tile_rows + Count - 1) / Count : tiling.parts,
            own.first,
            own.count,
            M::shared ? computed_now(staged_first) : staged_first};
  }

  __device__ __forceinline__ void load(Leaf& leaf, const Tiling& tiling, const Place& place,
                                       const Span& span) const {
    const int first = span.first;
    typename Base::Row given[Count] = {};
    if (tiling.interleaved) {
      this->read(given, this->moved(span.start, first), span.rows - first);
    } else {
      const int shift = shift_of(this->input(span.start, moves_with_b_ ? 0 : Base::diagonals));
      if (moves_with_b_) {
        request_arrays<0>(tiling, place, span, shift);
      } else {
        request_matrix(tiling, place, span);
        request_arrays<Base::diagonals>(tiling, place, span, shift);
      }
      finish_copies();
      const T* const with_b = staged(tiling, place.system, 0) + shift;
      const T* const matrix = moves_with_b_ ? with_b : staged_matrix(tiling, place);
#pragma unroll
      for (int k = 0; k < loaded; ++k) {
        const T* run =
            computed_now(place.is_active ? (k < Base::diagonals ? matrix : with_b) +
                                               (k * pitch(tiling) << tiling.log_systems) + first
                                         : shared_memory<T>());
#pragma unroll
        for (int i = 0; i < Count; ++i) given[i][k] = run[i];
      }
      __syncthreads();
    }
    this->complete(given, span.is_empty() ? 0 : place.bundle(tiling));
    this->place(leaf, 0, given, !Periodic && place.tile == 0 && place.part == 0,
                Periodic && span.rows > 0 ? Count + M::width : span.rows - first);
  }

  /// Whether a matrix may have zero sums, judged by its first leaf as it was loaded. That spares
  /// nearly all matrices the loads of a full test.
  __device__ __forceinline__ bool is_suspect(const Leaf& leaf) const {
    const auto held = band_view<M::width>(
        {Count, M::width, M::width, false},
        [&](Index row, int offset) { return leaf.get(row, row + M::width + offset); });
    if (!Periodic) return held.zero_sums_at(0).any();
    // The first column of a periodic matrix reaches beyond the leaf.
    return this->n() <= M::seam || held.zero_sums_at(M::width).any();
  }

  __device__ __forceinline__ void store(const Leaf& leaf, const Tiling& tiling, const Place& place,
                                        const Span& span) const {
    if (tiling.interleaved) return store_directly(leaf, span);
    __syncthreads();  // The tree lies where x is staged.
    stage(leaf, tiling, place, span, 0);
    __syncthreads();
    store_staged(tiling, place, span, 0);
  }

  __device__ __forceinline__ void store_directly(const Leaf& leaf, const Span& span) const {
    Cursor at = this->moved(span.start, span.first);
#pragma unroll
    for (int i = 0; i < Count; ++i, at = this->moved(at, 1)) {
      if (span.has_row(i)) *this->output(at) = leaf.x[M::width + i];
    }
  }

  __device__ __forceinline__ void stage(const Leaf& leaf, const Tiling& tiling, const Place& place,
                                        const Span& span, int array) const {
    T* const run = staged_run(tiling, span, array);
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (Periodic ? span.has_row(i) : place.is_active) run[i] = leaf.x[M::width + i];
    }
  }

  __device__ __forceinline__ void store_staged(const Tiling& tiling, const Place& place,
                                               const Span& span, int array) const {
    T* const x = this->output(span.start);
    const T* const from = computed_now(staged(tiling, place.system, array) + shift_of(x));
    for_each_move<M::shared>(tiling, place, span, shift_of(x), [&](auto pack, int row) {
      using Moved = decltype(pack);
      *reinterpret_cast<Moved*>(x + row) = *reinterpret_cast<const Moved*>(from + row);
    });
  }

  /// Asks L2 for what a later block will load, so that memory is busy while this one computes. The
  /// threads that share a line of the cache take turns.
  __device__ __forceinline__ void prefetch(const Tiling& tiling, const Place& place,
                                           const Span& span, const Lookahead& ahead) const {
    constexpr int a_line = 128 / sizeof(T);
    const int step = tiling.interleaved ? min(a_line, 1 << tiling.log_systems) : a_line;
    // Not outside the system's rows, which may be far outside the array, where a prefetch is very
    // slow.
    if (place.tile * tiling.parts * Count + ahead.rows < 0) return;
    const Index end = min(Index{Count}, span.rows - ahead.rows - place.part * Count);
#pragma unroll 1
    for (int i = tiling.interleaved ? place.system & (step - 1) : 0; i < end; i += step) {
      const Cursor at =
          this->moved(span.start, ahead.rows + (place.part * Count + i), ahead.systems);
#pragma unroll
      for (int k = 0; k < arrays; ++k) {
        if (k == Base::diagonals || moves_with_b_ || !this->has_one_matrix())
          prefetch_to_l2(this->input(at, k));
      }
    }
  }

 protected:
  static constexpr int a_pack = 16 / sizeof(T);

  /// Rows are staged that far along, so that they lie within 16 bytes as they do in the array.
  __device__ int shift_of(const T* first_row) const {
    return static_cast<int>(reinterpret_cast<std::uintptr_t>(first_row) / sizeof(T)) & most_shift_;
  }

  /// Calls `visit(Pack{}, row)` for this thread's share of moving its system's rows. Those before
  /// the first boundary of 16 bytes, and after the last, go singly.
  template <bool Unrolled, class Visit>
  __device__ __forceinline__ void for_each_move(const Tiling& tiling, const Place& place,
                                                const Span& span, int shift, Visit visit) const {
    const int rows = min(span.rows, span.tile_rows);
    const int start = packs_ ? min(rows, -shift & (a_pack - 1)) : rows;
    const int packed = (rows - start) & -a_pack;
    const int end = start + packed;
    // A shared matrix leaves too few warps to hide a loop's branches, and too few registers for
    // the compiler to keep every address from one right-hand side to the next.
    const int step = Unrolled ? computed_now(tiling.parts * a_pack) : tiling.parts * a_pack;
    int row = start + place.part * a_pack;
#pragma unroll(Unrolled ? Count : 1)
    for (int done = 0; Unrolled ? done < Count : row < end; done += a_pack, row += step) {
      if (row < end) visit(Pack<T, a_pack>{}, row);
    }
#pragma unroll 1
    for (int single = place.part; single < rows - packed; single += tiling.parts)
      visit(Pack<T, 1>{}, single < start ? single : single + packed);
  }

  /// From one system's staged rows to the next's.
  __host__ __device__ int pitch(const Tiling& tiling) const {
    return (tiling.parts * Count + most_shift_ + a_pack - 1) & -a_pack;
  }

  __device__ T* staged(const Tiling& tiling, int system, int array) const {
    return shared_memory<T>() + ((array << tiling.log_systems) + system) * pitch(tiling);
  }

  /// The thread's own rows of b or x.
  __device__ T* staged_run(const Tiling& tiling, const Span& span, int array) const {
    return computed_now(shared_memory<T>() + (array * pitch(tiling) << tiling.log_systems) +
                        span.staged_first + shift_of(this->output(span.start)));
  }

 private:
  /// Those from number `First` on, of which b is the last.
  template <int First>
  __device__ __forceinline__ void request_arrays(const Tiling& tiling, const Place& place,
                                                 const Span& span, int shift) const {
    for_each_move<false>(tiling, place, span, shift, [&](auto pack, int row) {
      using Moved = decltype(pack);
#pragma unroll
      for (int k = 0; k < loaded; ++k) {
        if (k < First) continue;
        start_copy(reinterpret_cast<Moved*>(staged(tiling, place.system, k) + shift + row),
                   reinterpret_cast<const Moved*>(this->input(span.start, k) + row), M::shared);
      }
    });
  }

  /// Of one that does not move with b. A block stages a single matrix only once.
  __device__ T* staged_matrix(const Tiling& tiling, const Place& place) const {
    return staged(tiling, this->has_one_matrix() ? 0 : place.system, 0);
  }

  __device__ __forceinline__ void request_matrix(const Tiling& tiling, const Place& place,
                                                 const Span& span) const {
    const bool is_one = this->has_one_matrix();
    const int rows =
        min(span.tile_rows,
            is_one ? this->rows_from(rows_of_tile(tiling, place.tile).first) : span.rows);
#pragma unroll 1
    for (int row = is_one ? threadIdx.x : place.part; row < rows;
         row += is_one ? blockDim.x : tiling.parts) {
      const Cursor at = this->moved(span.start, row);
#pragma unroll
      for (int k = 0; k < Base::diagonals; ++k) {
        start_copy(staged_matrix(tiling, place) + (k * pitch(tiling) << tiling.log_systems) + row,
                   this->input(at, k), true);
      }
    }
  }

  /// One of the runs of `length` rows that `total` are cut into. Rows of the identity would break
  /// the ring of a periodic system, so its last run stays short. It needs a seam of rows, and takes
  /// those that it lacks from the run before.
  template <class Number>
  __device__ __forceinline__ static Run<Number> cut(Number number, Number length, Number total) {
    if (!Periodic) return {number * length, length};
    const auto start = [&](Number row) { return row < total ? min(row, total - M::seam) : row; };
    const Number first = start(number * length);
    return {first, min(start((number + 1) * length), total) - first};
  }

  bool packs_, moves_with_b_;
  int most_shift_;  // It must not depend on the addresses, which a query for the workspace lacks.
};

}  // namespace solverbench::kernels
