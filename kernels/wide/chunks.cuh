// A block takes its systems through shared memory a chunk of rows at a time: down, leaving U in the
// workspace, and then up again. Step s takes in row s, and gives U's row for unknown s − lower.
#pragma once

#include "kernels/wide/segments.cuh"
#include "kernels/wide/window.cuh"

namespace solverbench::kernels {

template <class W>
class Chunks {
 public:
  using T = typename W::Value;
  static constexpr int most_threads = 128;

  Chunks(const Job& job, const Segments& segments, int warps, int log_rows)
      : in_(job.systems),
        segments_(segments),
        count_(job.count() * segments.each),
        pending_(job.pending),
        systems_(warps * W::teams),
        log_rows_(log_rows),
        kept_words_(W::words_for(1 + in_.upper + (W::stable ? in_.lower : 0))),
        chunks_(divide_up(in_.n + in_.lower, rows())),
        kept_(job.launches ? job.aligned_workspace<Word>() : nullptr) {}

  Grid grid() const {
    return {divide_up(count_, systems_), systems_ / W::teams * warp_size,
            static_cast<Index>(systems_ * (sizeof(Start) + (rows() + 1) * sizeof(Slot))), 1,
            pending_.exists()};
  }

  /// The last chunk never leaves shared memory.
  Index workspace_bytes() const {
    return grid().blocks * (chunks_ - 1) * slots() * kept_words_ * sizeof(Word) + Job::alignment;
  }

  __device__ __forceinline__ void solve() const {
    let_next_launch_start();
    wait_for_earlier_launch();
    if (W::stable ? pending_.holds_none() : pending_.was_skipped()) return;
    const int own = threadIdx.x;
    const Index system = first_system() + own;
    const bool is_wanted = own < present() && (!W::stable || pending_.holds(system));
    if (own < present()) {
      const Index whole = segments_.whole_of(system), first = segments_.first_row_of(system);
      starts()[own] = {start_of(whole, in_.inner, in_.matrix) + first * in_.matrix.row,
                       start_of(whole, in_.inner, in_.vectors) + first * in_.vectors.row,
                       {},
                       SOLVERBENCH_SOUND,
                       is_wanted,
                       {}};
    }
    if (__syncthreads_and(!is_wanted)) return;
    if ((W::stable || W::checked) && is_wanted) examine_ends(own);
    eliminate();
    if (is_wanted) judge(own);
    substitute();
  }

 private:
  using Real = RealOf<T>;
  using Word = typename W::Word;
  using Slot = typename W::Slot;

  struct alignas(16) Start {
    Index matrix, vectors;
    Cancellation<Real> cancellation;  ///< Of the last pivot.
    int finding;
    bool is_stored;  ///< In place, x may still be another method's b.
    ZeroSums ends;
  };

  __host__ __device__ int rows() const { return 1 << log_rows_; }
  __host__ __device__ int slots() const { return systems_ << log_rows_; }
  __device__ Start* starts() const { return shared_memory<Start>(); }
  /// One more than a chunk has rows, since a row of U lies before the row that arrived with it.
  __device__ Slot* slots_of(int system) const {
    return computed_now(reinterpret_cast<Slot*>(starts() + systems_) + system * (rows() + 1));
  }
  __device__ Index first_system() const { return Index{blockIdx.x} * systems_; }
  __device__ int present() const {
    return static_cast<int>(min(Index{systems_}, count_ - first_system()));
  }
  __device__ int steps_in(Index chunk) const {
    return static_cast<int>(min(Index{rows()}, in_.n + in_.lower - (chunk << log_rows_)));
  }
  __device__ Slot* last_slot_of(int system) const {
    return slots_of(system) + steps_in(chunks_ - 1) - 1;
  }

  /// Calls `visit(system, step, the slot of its row of U, that row in the workspace)`. Neighbouring
  /// threads take what lies side by side in the caller's arrays.
  template <class Visit>
  __device__ __forceinline__ void for_each_step(Index chunk, Visit visit) const {
    Word* const kept = kept_ + (blockIdx.x * (chunks_ - 1) + chunk) * slots() * kept_words_;
    const bool interleaved = in_.vectors.row != 1;
#pragma unroll 1
    for (unsigned number = threadIdx.x; number < static_cast<unsigned>(slots());
         number += blockDim.x) {
      const int row = interleaved ? number / systems_ : number & (rows() - 1);
      const int system = interleaved ? number - row * systems_ : number >> log_rows_;
      if (system < present())
        visit(system, (chunk << log_rows_) + row, slots_of(system) + row, kept + number);
    }
  }

  __device__ T& unknown(int system, Index row) const {
    if (segments_.x == nullptr)
      return static_cast<T*>(in_.x)[starts()[system].vectors + row * in_.vectors.row];
    return static_cast<T*>(
        segments_.x)[(first_system() + system) * segments_.x_stride + row * segments_.x_row_stride];
  }

  __device__ void report(int system, int finding) const {
    if (finding != SOLVERBENCH_SOUND) atomicExch(&starts()[system].finding, finding);
  }

  /// What lies outside the matrix becomes zero.
  __device__ __forceinline__ void request_row(const Start& start, Index row, Slot& slot) const {
    const bool exists = row < in_.n;
    const auto first = static_cast<int>(max(Index{0}, in_.lower - row));
    const unsigned count = exists ? in_.lower + min(Index{in_.upper} + 1, in_.n - row) - first : 0;
    start_copy_or_zero(&slot.value(0),
                       static_cast<const T*>(in_.b) + start.vectors + row * in_.vectors.row,
                       exists);
    const Index at = start.matrix + row * in_.matrix.row;
#pragma unroll
    for (int k = 0; k < W::words * W::a_word - 1; ++k) {
      const auto* diagonal = static_cast<const T*>(in_.diagonals[min(k, 2 * W::lanes)]);
      start_copy_or_zero(&slot.value(1 + k), diagonal + at,
                         static_cast<unsigned>(k - first) < count);
    }
  }

  /// Of a system that is not a segment.
  template <int Reach = any_reach>
  __device__ __forceinline__ auto matrix_at(int own) const {
    return band_view<Reach>(
        {in_.n, in_.lower, in_.upper, false},
        [this, system = first_system() + own, start = starts()[own].matrix](Index row, int offset) {
          return entry_of<T>(in_, system, in_.lower + offset, start + row * in_.matrix.row);
        });
  }

  /// The block waits for this, so the first end's loads are unrolled. A segment's ends are not
  /// those of its matrix.
  __device__ __forceinline__ void examine_ends(int own) const {
    if (segments_.x == nullptr && matrix_at<W::lanes>(own).zero_sums_at(0).any())
      starts()[own].ends = matrix_at(own).zero_sums_at_ends();
  }

  __device__ __forceinline__ void eliminate() const {
    const int own = threadIdx.x / warp_size * W::teams + W::team();
    Elimination<W> elimination(in_.lower, own < present());
    for (Index chunk = 0;; ++chunk) {
      __syncthreads();
      for_each_step(chunk, [&](int system, Index step, Slot* slot, Word* /*kept*/) {
        request_row(starts()[system], step, slot[1]);
      });
      finish_copies();
      if (W::stable || in_.shift != nullptr) {
        for_each_step(chunk, [&](int system, Index step, Slot* slot, Word* /*kept*/) {
          if (in_.shift != nullptr && step < in_.n)
            slot[1].value(1 + in_.lower) +=
                diagonal_shift<T>(in_, segments_.whole_of(first_system() + system));
          if (T& diagonal = slot[1].value(1 + in_.lower); W::stable && starts()[system].ends.any())
            diagonal = perturbed(diagonal, step, in_.lower, starts()[system].ends);
          if constexpr (W::stable) equilibrate<W>(slot[1]);
        });
        __syncthreads();
      }
      Slot* slot = slots_of(own);
      const bool is_last = chunk + 1 == chunks_;
#pragma unroll 1
      for (int left = steps_in(chunk) - (is_last ? 1 : 0); left > 0; --left, ++slot)
        elimination.step(slot[1], *slot);
      if (is_last) break;
      if (W::stable && ((chunk + 1) << log_rows_) % promotion_period == 0) elimination.promote();
      __syncthreads();
      keep<false>(chunk);
    }
    if (W::stable || W::checked) report(own, elimination.settle(in_.n, starts()[own].cancellation));
    Slot* const last = last_slot_of(own);
    elimination.step(last[1], *last);
    __syncthreads();
    keep<true>(chunks_ - 1);
    __syncthreads();
  }

  template <bool Stays>
  __device__ __forceinline__ void keep(Index chunk) const {
    for_each_step(chunk, [&](int system, Index step, Slot* slot, Word* kept) {
      const bool is_sound = scale_row<W>(*slot, [&](int w, const Word& word) {
        if (Stays) slot->word[w] = word;
        if (!Stays && w < kept_words_) kept[w * slots()] = word;
      });
      if (!is_sound && step < in_.n + in_.lower) report(system, SOLVERBENCH_ZERO_PIVOT);
    });
  }

  /// After the elimination, which leaves the last unknown in the last step's slot.
  __device__ __forceinline__ void judge(int own) const {
    const Index system = first_system() + own;
    Start& start = starts()[own];
    T& last = last_slot_of(own)->value(0);
    LastUnknowns<Real> unknowns;
    unknowns.add(magnitude(last), start.cancellation);
    if ((W::checked && start.ends.any()) ||
        (W::stable &&
         has_no_solution(matrix_at(own), start.ends, RightHandSide<T>(in_, system), unknowns))) {
      start.finding = SOLVERBENCH_ZERO_PIVOT;
      last = one<T>() * NAN;
    }
    if (in_.zero_pivot != nullptr) in_.zero_pivot[system] = start.finding;
    if constexpr (W::checked) {
      start.is_stored = start.finding == SOLVERBENCH_SOUND;
      pending_.record(system, !start.is_stored);
    }
  }

  __device__ __forceinline__ void substitute() const {
    const int own = threadIdx.x;
    Substitution<W> substitution;
    for (Index chunk = chunks_ - 1;; --chunk) {
      if (own < present()) {
        Slot* slot = slots_of(own) + steps_in(chunk);
#pragma unroll(W::scaled_words <= 12 ? 4 : 1)
        for (int left = steps_in(chunk); left > 0; --left) substitution.step(*--slot);
      }
      __syncthreads();
      for_each_step(chunk, [&](int system, Index step, Slot* slot, Word* /*kept*/) {
        if (const Index row = step - in_.lower;
            row >= 0 && row < in_.n && starts()[system].is_stored)
          unknown(system, row) = slot->value(0);
      });
      if (chunk == 0) break;
      // Each slot is filled by the thread that has just emptied it.
      for_each_step(chunk - 1, [&](int /*system*/, Index /*step*/, Slot* slot, const Word* kept) {
#pragma unroll
        for (int w = 0; w < W::scaled_words; ++w, kept += slots())
          start_copy_or_zero(&slot->word[w], kept, w < kept_words_);
      });
      finish_copies();
    }
  }

  solverbench_systems in_;
  Segments segments_;
  Index count_;
  Pending pending_;
  int systems_, log_rows_;
  int kept_words_;  // Beyond these, a row of U is zero.
  Index chunks_;
  Word* kept_;
};

template <class W>
__global__ void __launch_bounds__(Chunks<W>::most_threads) solve_windows(const Chunks<W> chunks) {
  chunks.solve();
}

}  // namespace solverbench::kernels
