// A thread for each system, where systems are many and merging them would be costly. It eliminates
// from the first row to the last, a panel at a time, and keeps only the equations that each panel
// passes to the next. On the way back it eliminates each panel again, and expands it. A stable
// march leaves pending each system that may be singular, since only the tree can settle that.
#pragma once

#include "kernels/banded/rows.cuh"

namespace solverbench::kernels {

template <class M, int Count, int StagedPanels>
class March {
 public:
  using T = typename M::Value;
  static constexpr int threads = 64;

  March(const NarrowSystems& given, void* workspace, const Pending& pending)
      : rows_(given),
        panels_(divide_up(given.n + M::width, Count)),
        blocks_(divide_up(rows_.bundles(), threads)),
        interleaved_(rows_.interleaved()),
        kept_(static_cast<T*>(workspace)),
        pending_(pending) {}

  Index workspace_values() const { return (panels_ - 1) * fields * blocks_ * threads; }
  Grid grid() const { return {blocks_, threads, interleaved_ ? 0 : Index{sizeof(Staging)}}; }

  /// The launch may have fewer blocks than `grid`, which then take turns.
  __device__ __forceinline__ void solve(std::int32_t* zero_pivot) {
    let_next_launch_start();
    wait_for_earlier_launch();
    if (pending_.is_skipped != nullptr && !pending_.was_skipped()) return;
    for (turn_ = blockIdx.x; turn_ < blocks_; turn_ += gridDim.x) {
      solve_turn(zero_pivot);
      __syncthreads();
    }
  }

 private:
  __device__ __forceinline__ void solve_turn(std::int32_t* zero_pivot) const {
    const Cursor start = rows_.first_row_of(system());
    if (!interleaved_) {
      staging().starts[threadIdx.x] = start;
      __syncthreads();
      request(0);
    }
    // The first panel begins with rows of the identity.
    T passed[fields] = {};
    for_each_field([&](int i, int j, int field) { passed[field] = i == j ? one<T>() : T{}; });
    T later[M::seam] = {};
    bool is_left = M::stable && system() < rows_.bundles() && rows_.has_zero_sums_at_ends(system());
    // One loop for both ways, so that the elimination is compiled, and cached, once.
    for (Index step = 0; step < 2 * panels_ - 1; ++step) {
      const Index number = panel_at(step);
      if (step < panels_ - 1)
        for_each_field([&](int, int, int field) { kept(number, field) = passed[field]; });
      const Cursor at = rows_.moved(start, number * Count);
      const int left = rows_left(threadIdx.x, number * Count);
      Row given[Count] = {};
      interleaved_ ? rows_.read(given, at, left) : take_staged(given, number, panel_at(step + 1));
      if (system() < rows_.bundles()) rows_.complete(given, system());
      Step panel;
      take_over(panel, passed);
      rows_.place(panel, M::seam, given, number == 0, left);
      panel.equilibrate(M::seam);
      panel.condense();
      if (step < panels_) pass_on(panel, passed);
      if (M::stable && step < panels_ - 1 && (step + 1) % (promotion_period / Count) == 0)
        promote(passed);
      if (M::stable) is_left |= panel.has_small_pivot() && step >= panels_ - 2 && step < panels_;
      if (step < panels_ - 1) continue;
      if (step == panels_ - 1 && system() < rows_.bundles()) {
        // A zero pivot has spread to all that came after it.
        const bool is_sound = is_finite(passed[0]);
        is_left |= M::stable && !is_sound;
        if (M::stable) pending_.record(system(), is_left);
        if (zero_pivot != nullptr)
          zero_pivot[system()] = is_sound ? SOLVERBENCH_SOUND : SOLVERBENCH_ZERO_PIVOT;
      }
      if (number > 0)
        for_each_field([&](int, int, int field) { passed[field] = kept(number - 1, field); });
      expand(panel, later, at, is_left ? 0 : left);
    }
  }

  /// It has no left seam, and so leaves out a panel's first rows and columns.
  using Step = Panel<M, Count>;
  using Cursor = typename Rows<M>::Cursor;
  using Row = typename Rows<M>::Row;
  static constexpr int arrays = Rows<M>::arrays;
  /// The passed equations: each has the unknowns of a seam, and then a right-hand side.
  static constexpr int fields = M::width * (M::seam + 1);
  static constexpr int staged_rows = StagedPanels * Count;

  /// Contiguous systems are fetched several panels at a time, since memory is slow in short pieces.
  /// An odd length puts them in different banks.
  struct Staging {
    Cursor starts[threads];
    T values[arrays][threads][staged_rows | 1];
  };

  __device__ static Staging& staging() { return *shared_memory<Staging>(); }
  __device__ Index system(unsigned thread = threadIdx.x) const {
    return Index{turn_} * threads + thread;
  }
  __device__ int rows_left(unsigned thread, Index row) const {
    return system(thread) < rows_.bundles() ? rows_.rows_from(row) : 0;
  }

  template <class Visit>
  __device__ __forceinline__ static void for_each_field(Visit visit) {
#pragma unroll
    for (int field = 0; field < fields; ++field)
      visit(field / (M::seam + 1), field % (M::seam + 1), field);
  }

  __device__ T& kept(Index number, int field) const {
    return kept_[(number * fields + field) * blocks_ * threads + system()];
  }

  /// Up to the last panel, and down again.
  __device__ Index panel_at(Index step) const { return min(step, 2 * panels_ - 2 - step); }

  /// Neighbouring threads fetch neighbouring rows, whichever thread those belong to. Through L1,
  /// since the systems may share their matrix.
  __device__ __forceinline__ void request(Index first_row) const {
#pragma unroll 1
    for (unsigned element = threadIdx.x; element < threads * staged_rows; element += threads) {
      const unsigned owner = element / staged_rows;
      const int row = element % staged_rows;
      if (row >= rows_left(owner, first_row)) continue;
      const Cursor at = rows_.moved(staging().starts[owner], first_row + row);
#pragma unroll
      for (int k = 0; k < arrays; ++k)
        start_copy(&staging().values[k][owner][row], rows_.input(at, k), true);
    }
  }

  /// If the next panel is not staged too, it arrives while this one is eliminated.
  __device__ __forceinline__ void take_staged(Row (&rows)[Count], Index number, Index next) const {
    finish_copies();
    const int first = number % StagedPanels * Count;
#pragma unroll
    for (int k = 0; k < arrays; ++k) {
#pragma unroll
      for (int i = 0; i < Count; ++i) rows[i][k] = staging().values[k][threadIdx.x][first + i];
    }
    if (next < 0 || next / StagedPanels == number / StagedPanels) return;
    __syncthreads();
    request(next / StagedPanels * staged_rows);
  }

  __device__ __forceinline__ static void take_over(Step& panel, const T (&passed)[fields]) {
    for_each_field([&](int i, int j, int field) {
      if (j < M::seam) panel.set(M::width + i, M::seam + j, passed[field]);
      if (j == M::seam) panel.side[M::width + i] = passed[field];
    });
  }

  __device__ __forceinline__ static void pass_on(const Step& panel, T (&passed)[fields]) {
    for_each_field([&](int i, int j, int field) {
      const int row = Step::rows - M::width + i;
      passed[field] = j < M::seam ? panel.get(row, Step::unknowns - M::seam + j) : panel.side[row];
    });
  }

  __device__ __forceinline__ static void promote(T (&passed)[fields]) {
    Promotion<T> rows[M::width];
    for_each_field([&](int i, int j, int field) {
      if (j < M::seam) rows[i].add(passed[field]);
    });
    for_each_field(
        [&](int i, int, int field) { passed[field] = passed[field] * rows[i].factor(); });
  }

  /// `seam` comes from the panel after this one, and is left for the one before. It stores only the
  /// panel's own rows, since x may be b, which the one before has yet to read.
  __device__ __forceinline__ void expand(Step& panel, T (&seam)[M::seam], Cursor at,
                                         int left) const {
#pragma unroll
    for (int j = 0; j < M::seam; ++j) panel.x[Step::unknowns - M::seam + j] = seam[j];
    panel.expand();
#pragma unroll
    for (int j = 0; j < M::seam; ++j) seam[j] = panel.x[M::seam + j];
#pragma unroll
    for (int i = 0; i < Count; ++i, at = rows_.moved(at, 1)) {
      if (i < left) *rows_.output(at) = panel.x[M::seam + M::width + i];
    }
  }

  Rows<M> rows_;
  Index panels_, blocks_;
  unsigned turn_ = 0;
  bool interleaved_;
  T* kept_;
  Pending pending_;
};

/// Unless told that one block is enough, the assembler may give up speed to save a few registers.
template <class Marcher>
__global__ void __launch_bounds__(Marcher::threads, 1)
    march_systems(Marcher march, std::int32_t* zero_pivot) {
  march.solve(zero_pivot);
}

}  // namespace solverbench::kernels
