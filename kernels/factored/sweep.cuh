// Solves with the factors of a shared matrix. Each thread runs each recurrence through its part
// from a zero carry, learns the true carry from the parts before it, and runs again.
#pragma once

#include "kernels/factored/factors.cuh"
#include "kernels/lines/line_block.cuh"

namespace solverbench::kernels {

template <class T, int Width>
class LineSweep {
 public:
  using Table = Factors<T, Width>;
  using Lines = LineBlock<T, Table::rows>;
  static constexpr int most_threads = 1024;

  Lines lines;

  /// If `pending` exists and a matrix needs pivoting, it leaves all to the launches after it.
  LineSweep(const solverbench_systems& in, const Table& factors, const Pending& pending,
            int log_lines)
      : lines(in, log_lines),
        factors_(factors),
        zero_pivot_(in.zero_pivot),
        pending_(pending),
        own_words_(count_own_words()) {}

  Grid grid() const { return lines.grid(own_words_ * sizeof(Word)); }

  __device__ __forceinline__ void solve() const {
    let_next_launch_start();
    const Table table = factors_.in_shared_memory();
    const bool has_part = lines.has_part();
    Word* const staging = shared_memory<Word>() + own_words_;
    typename Table::Values values = {};
    lines.request(staging, values);
    // The launch before makes the factors, and does not touch b.
    wait_for_earlier_launch();
    const Table own = factors_.of_matrix(lines.matrix());
    for (int k = threadIdx.x; k < table.words(); k += blockDim.x)
      start_copy(&table.word(k), &own.word(k), true);
    const bool yields = pending_.was_skipped();
    lines.arrive(staging, values);
    if (yields) return;
    if (lines.has_line() && part() == 0 && zero_pivot_ != nullptr)
      zero_pivot_[lines.line()] = table.head().finding;
    if (has_part) {
#pragma unroll
      for (int i = 0; i < rows; ++i) values[i] = values[i] * table.part(part()).inverse[i];
    }
    sweep<down>(table, values, has_part);
    sweep<up>(table, values, has_part);
    if (table.is_periodic()) close_ring(table, values, has_part);
    lines.store(staging, values, true);
  }

 private:
  using Word = typename Table::Word;
  static constexpr int rows = Table::rows, ends = Table::ends;

  __device__ int part() const { return lines.part(); }

  // After the factors, shared memory holds for each line its ends, and each part's carry in each
  // direction.
  int count_own_words() const {
    const int bytes = (ends + 2 * Width * factors_.parts()) * lines.lines() * sizeof(T);
    return factors_.words() + (bytes + sizeof(Word) - 1) / sizeof(Word);
  }
  __device__ T& end_of_line(int end) const {
    return reinterpret_cast<T*>(shared_memory<Word>() +
                                factors_.words())[end * lines.lines() + lines.lane()];
  }
  __device__ T& carry_from(int part, Direction to, int k) const {
    return end_of_line(ends + (2 * part + to) * Width + k);
  }

  /// Where the factors amplify, the parts run one after another, as a plain substitution would.
  template <Direction To>
  __device__ __forceinline__ void sweep(const Table& table, typename Table::Values& values,
                                        bool has_part) const {
    const bool in_turn = table.head().amplifies[To] != 0;
    const int before = To == down ? part() : table.parts() - 1 - part();
    typename Table::Carry carry = {};
    for (int turn = 0; turn < (in_turn ? table.parts() - 1 : 1); ++turn) {
      if (has_part && (!in_turn || turn == before)) {
        typename Table::Carry leaving;
#pragma unroll
        for (int k = 0; k < Width; ++k) leaving[k] = carry[k];
        table.part(part()).template run<To, false>(values, leaving);
#pragma unroll
        for (int k = 0; k < Width; ++k) carry_from(part(), To, k) = leaving[k];
      }
      __syncthreads();
#pragma unroll
      for (int k = 0; k < Width; ++k) {
        if (in_turn && has_part && turn + 1 == before)
          carry[k] = carry_from(To == down ? part() - 1 : part() + 1, To, k);
      }
    }
    if (!has_part) return;
    if (!in_turn) add_up_carries<To>(table, before, carry);
    table.part(part()).template run<To, true>(values, carry);
  }

  template <Direction To>
  __device__ __forceinline__ void add_up_carries(const Table& table, int count,
                                                 typename Table::Carry& carry) const {
#pragma unroll 2
    for (int step = max(0, count - table.head().reach[To]); step < count; ++step) {
      const int other = To == down ? step : table.parts() - 1 - step;
      typename Table::Carry next;
#pragma unroll
      for (int k = 0; k < Width; ++k) {
        next[k] = carry_from(other, To, k);
#pragma unroll
        for (int j = 0; j < Width; ++j)
          next[k] = less_product(next[k], table.part(other).transfer[To][k][j], carry[j]);
      }
#pragma unroll
      for (int k = 0; k < Width; ++k) carry[k] = next[k];
    }
  }

  __device__ __forceinline__ void close_ring(const Table& table, typename Table::Values& values,
                                             bool has_part) const {
#pragma unroll
    for (int k = 0; k < Width; ++k) {
      if (part() == 0) end_of_line(k) = values[k];
      if (part() == table.parts() - 1) end_of_line(Width + k) = values[rows - Width + k];
    }
    __syncthreads();
    if (!has_part) return;
    const auto& ring = table.head().ring;
    T weights[ends];
#pragma unroll
    for (int i = 0; i < ends; ++i) {
      weights[i] = end_of_line(i);
#pragma unroll
      for (int j = 0; j < i; ++j) weights[i] = less_product(weights[i], ring[i][j], weights[j]);
    }
#pragma unroll
    for (int i = ends - 1; i >= 0; --i) {
#pragma unroll
      for (int j = i + 1; j < ends; ++j)
        weights[i] = less_product(weights[i], ring[i][j], weights[j]);
      weights[i] = weights[i] * ring[i][i];
    }
    // Unrolled, this loop would make the assembler spill the values.
#pragma unroll 1
    for (const auto& spike : table.spikes(part()).of_end) {
#pragma unroll
      for (int i = 0; i < rows; ++i) values[i] = less_product(values[i], spike[i], weights[0]);
#pragma unroll
      for (int j = 1; j < ends; ++j) weights[j - 1] = weights[j];
    }
  }

  Table factors_;
  std::int32_t* zero_pivot_;
  Pending pending_;
  int own_words_;
};

}  // namespace solverbench::kernels
