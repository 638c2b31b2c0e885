// A block makes the factors of one matrix in its shared memory, and then copies them out with their
// seal.
#pragma once

#include "kernels/factored/seal.cuh"
#include "kernels/number.cuh"
#include "kernels/systems/job.hpp"
#include "kernels/systems/zero_sums.hpp"

namespace solverbench::kernels {

template <class T, int Width>
class Factoring {
 public:
  using Table = Factors<T, Width>;

  __device__ explicit Factoring(const Table& table) : table_(table) {}

  /// Puts a row where its factors will be, and its corners into the spikes.
  __device__ void load_row(const SharedMatrix<T, Width>& matrix, int row) const {
    if (table_.is_periodic()) {
      for (int end = 0; end < ends; ++end) spike(row, end) = {};
    }
#pragma unroll
    for (int offset = -Width; offset <= Width; ++offset) {
      const int column = row + offset;
      const T* const diagonal = matrix.diagonals[Width + offset];
      const bool is_inside = diagonal != nullptr && column >= 0 && column < matrix.n;
      const Index at = row * matrix.row_stride;
      if (row >= matrix.n) {
        entry(row, offset) = offset == 0 ? one<T>() : offset == -Width ? -one<T>() : T{};
        continue;
      }
      entry(row, offset) = is_inside ? diagonal[at] : T{};
      if (!is_inside && table_.is_periodic())
        spike(row, column < 0 ? Width + (column + matrix.n) % Width : column - matrix.n) =
            diagonal[at];
    }
  }

  /// The last rows of U, each from its nearest entry.
  struct Above {
    T at[Width][Width];
  };

  /// A thread takes a part, from the rows that the part before gave it last, and does so again
  /// until those stay the same. That is as right as one pass through all the rows, and in a
  /// dominant matrix it ends after a few rounds. Every thread of the block calls it.
  __device__ void eliminate(int n, Above* handed) const {
    const int part = threadIdx.x;
    const bool has_part = part < table_.parts();
    Above used{};
    bool has_changed = has_part;
    for (int round = 1; round < table_.parts(); ++round) {
      if (has_changed) handed[part] = eliminate_part<false>(part, used, n);
      __syncthreads();
      has_changed = has_part && part > 0 && differ(handed[part - 1], used);
      if (has_changed) used = handed[part - 1];
      if (__syncthreads_and(!has_changed) != 0) break;
    }
    if (has_part) eliminate_part<true>(part, used, n);
  }

  /// Follows a value of one through a part. It enters in the carry if `source` is below `Width`,
  /// and that gives the transfer; if not, at a row. Returns whether it grows.
  template <Direction To>
  __device__ bool follow_impulse(typename Table::Part& part, int source) const {
    typename Table::Values values;
    typename Table::Carry carry;
#pragma unroll
    for (int k = 0; k < Width; ++k) carry[k] = k == source ? -one<T>() : T{};
#pragma unroll
    for (int i = 0; i < rows; ++i) values[i] = Width + i == source ? one<T>() : T{};
    part.template run<To, true>(values, carry);
#pragma unroll
    for (int k = 0; k < Width; ++k) {
      if (source < Width) part.transfer[To][k][source] = carry[k];
    }
    constexpr int harmless = 2;
    bool grows = false;
#pragma unroll
    for (int i = 0; i < rows; ++i) grows = grows || magnitude(values[i]) > harmless;
    return grows;
  }

  /// Of the carry that leaves a part, once the transfers are known.
  __device__ int reach_from(int number, Direction to) const {
    Real size = 1;
    int reach = 0;
    while (!(size < unit_roundoff<Real> / 16)) {
      number += to == down ? 1 : -1;
      if (number < 0 || number == table_.parts()) break;
      Real norm = 0;
      for (int k = 0; k < Width * Width; ++k)
        norm += magnitude(table_.part(number).transfer[to][k / Width][k % Width]);
      size *= norm;
      ++reach;
    }
    return reach;
  }

  /// For a trial right-hand side with one value in each part, once the transfers are known.
  __device__ void substitute_trial() const {
    typename Table::Carry carry = {};
    bool is_safe = true;
#pragma unroll 4
    for (int number = 0; number < table_.parts(); ++number) {
      const auto& transfer = table_.part(number).transfer[down];
      typename Table::Carry next = {};
      next[Width - 1] = one<T>() * Real(trial_sign(number));
      for (int k = 0; k < Width * Width; ++k)
        next[k / Width] =
            less_product(next[k / Width], transfer[k / Width][k % Width], carry[k % Width]);
      for (int k = 0; k < Width; ++k) carry[k] = next[k];
      is_safe &= magnitude(carry[Width - 1]) < largest_trial<Real>;
    }
    require_safe(is_safe);
  }

  __device__ void test_zero_sums(const SharedMatrix<T, Width>& matrix) const {
    const auto given = band_view<Width>(
        {matrix.n, Width, Width, table_.is_periodic()}, [&](Index row, int offset) {
          const T* const diagonal = matrix.diagonals[Width + offset];
          return diagonal == nullptr ? T{} : diagonal[row * matrix.row_stride];
        });
    require_safe(!given.zero_sums_at_ends().any());
  }

  /// A thread takes a part of a spike, in rounds as in `eliminate`. A large spike would cancel
  /// against the solution of the band.
  template <Direction To>
  __device__ void sweep_spikes(T* handed) const {
    const int end = threadIdx.x % ends, before = threadIdx.x / ends;
    const bool has_part = before < table_.parts();
    const int number = !has_part ? 0 : To == down ? before : table_.parts() - 1 - before;
    const auto& part = table_.part(number);
    auto& own = table_.spikes(number).of_end[end];
    typename Table::Values values = {};
#pragma unroll
    for (int i = 0; has_part && i < rows; ++i)
      values[i] = To == down ? own[i] * part.inverse[i] : own[i];
    typename Table::Carry used = {};
    bool has_changed = has_part;
    for (int round = 1; round < table_.parts(); ++round) {
      if (has_changed) {
        typename Table::Carry carry;
        for (int k = 0; k < Width; ++k) carry[k] = used[k];
        part.template run<To, false>(values, carry);
        for (int k = 0; k < Width; ++k) handed[threadIdx.x * Width + k] = carry[k];
      }
      __syncthreads();
      has_changed = false;
      for (int k = 0; has_part && before > 0 && k < Width; ++k) {
        const T given = handed[(threadIdx.x - ends) * Width + k];
        if (magnitude(given - used[k]) <= unit_roundoff<Real> / 8) continue;
        has_changed = true;
        used[k] = given;
      }
      if (__syncthreads_and(!has_changed) != 0) break;
    }
    if (!has_part) return;
    part.template run<To, true>(values, used);
    bool is_safe = true;
#pragma unroll
    for (int i = 0; i < rows; ++i) {
      own[i] = values[i];
      is_safe &= To == down || magnitude(values[i]) <= most_growth;
    }
    require_safe(is_safe);
  }

  /// It is dominant if the matrix is. Its inverse would not do: the product with it leaves a large
  /// residual where the matrix is nearly singular.
  __device__ void factor_ring() const {
    auto& ring = table_.head().ring;
    for (int i = 0; i < ends; ++i) {
      const int row = i < Width ? i : table_.parts() * rows - ends + i;
      for (int j = 0; j < ends; ++j) ring[i][j] = spike(row, j) + (i == j ? one<T>() : T{});
    }
    for (int k = 0; k < ends; ++k) {
      require_safe(magnitude(ring[k][k]) > half_the_digits<Real>);
      ring[k][k] = invert(ring[k][k]);
      for (int i = k + 1; i < ends; ++i) {
        ring[i][k] = ring[i][k] * ring[k][k];
        for (int j = k + 1; j < ends; ++j) {
          require_safe(magnitude(ring[i][k] * ring[k][j]) <= most_growth);
          ring[i][j] = less_product(ring[i][j], ring[i][k], ring[k][j]);
        }
      }
    }
  }

 private:
  using Real = RealOf<T>;
  static constexpr int rows = Table::rows, ends = Table::ends;

  /// By more than a rounding error of their rows, whose diagonal entries are 1.
  __device__ static bool differ(const Above& given, const Above& used) {
    Real difference = 0;
    for (int k = 0; k < Width * Width; ++k)
      difference += magnitude(given.at[k / Width][k % Width] - used.at[k / Width][k % Width]);
    return !(difference <= Width * unit_roundoff<Real>);
  }

  /// Only if it `Keeps` do the factors take the place of the rows.
  template <bool Keeps>
  __device__ __forceinline__ Above eliminate_part(int part, Above above, int n) const {
    bool is_safe = true;
#pragma unroll 4
    for (int i = 0; i < rows; ++i) {
      T own[2 * Width + 1];
#pragma unroll
      for (int k = 0; k <= 2 * Width; ++k) own[k] = entry(part, i, k - Width);
      const Real diagonal = magnitude(own[Width]);
#pragma unroll
      for (int k = 0; k < Width; ++k) {
        Real size = 0;
#pragma unroll
        for (int j = 0; j < Width; ++j) {
          own[k + 1 + j] = less_product(own[k + 1 + j], own[k], above.at[k][j]);
          size += magnitude(above.at[k][j]);
        }
        is_safe &= part * rows + i >= n || magnitude(own[k]) * size <= most_growth * diagonal;
      }
      is_safe &= magnitude(own[Width]) > half_the_digits<Real> * diagonal;
      const T inverse = Keeps ? invert(own[Width]) : reciprocal(own[Width]);
#pragma unroll
      for (int k = 0; k <= 2 * Width; ++k) {
        own[k] = k == Width ? inverse : own[k] * inverse;
        if (Keeps) entry(part, i, k - Width) = own[k];
      }
#pragma unroll
      for (int k = 0; k < Width; ++k) {
#pragma unroll
        for (int j = 0; j < Width; ++j)
          above.at[k][j] = k + 1 < Width ? above.at[k + 1][j] : own[Width + 1 + j];
      }
    }
    if (Keeps) require_safe(is_safe);
    return above;
  }

  __device__ void require_safe(bool is_so) const {
    if (!is_so) atomicExch(&table_.head().needs_pivoting, 1);
  }

  __device__ T& entry(int number, int i, int offset) const {
    auto& part = table_.part(number);
    if (offset == 0) return part.inverse[i];
    return offset < 0 ? part.beside[down][i][Width + offset] : part.beside[up][i][Width - offset];
  }
  __device__ T& entry(unsigned row, int offset) const {
    return entry(row / rows, row % rows, offset);
  }
  __device__ T& spike(unsigned row, int end) const {
    return table_.spikes(row / rows).of_end[end][row % rows];
  }

  __device__ T invert(T pivot) const {
    const T inverse = reciprocal(pivot);
    if (!is_finite(pivot * inverse)) {
      atomicExch(&table_.head().finding, SOLVERBENCH_ZERO_PIVOT);
      require_safe(false);
    }
    return inverse;
  }

  Table table_;
};

inline constexpr int factoring_threads = 256;

/// After the factors and their seal, each thread has room for what it hands on.
template <class T, int Width>
Index factoring_bytes(const Factors<T, Width>& table) {
  return table.bytes() + factoring_threads * Width * sizeof(T);
}

template <class T, int Width>
__device__ __forceinline__ void make_factors(const SharedMatrix<T, Width>& matrix,
                                             const Factors<T, Width>& out) {
  const Factors<T, Width> table = out.in_shared_memory();
  const Factoring<T, Width> factoring(table);
  const int thread = threadIdx.x;
  for (int row = thread; row < table.parts() * table.rows; row += blockDim.x)
    factoring.load_row(matrix, row);
  if (thread == 0) table.head() = {{}, SOLVERBENCH_SOUND, {0, 0}, {0, 0}, 0};
  __syncthreads();
  T* const handed = reinterpret_cast<T*>(&table.seal() + 1);
  factoring.eliminate(matrix.n, reinterpret_cast<typename Factoring<T, Width>::Above*>(handed));
  __syncthreads();
  constexpr int sources = Width + Factors<T, Width>::rows;
  for (int k = thread; k < table.parts() * sources; k += blockDim.x) {
    auto& part = table.part(k / sources);
    if (factoring.template follow_impulse<down>(part, k % sources))
      atomicAdd(&table.head().amplifies[down], 1);
    if (factoring.template follow_impulse<up>(part, k % sources))
      atomicAdd(&table.head().amplifies[up], 1);
  }
  if (table.is_periodic()) {
    factoring.template sweep_spikes<down>(handed);
    __syncthreads();
    factoring.template sweep_spikes<up>(handed);
  }
  __syncthreads();
  if (const auto to = static_cast<Direction>(thread % 2); thread / 2 < table.parts())
    atomicMax(&table.head().reach[to], factoring.reach_from(thread / 2, to));
  if (thread == factoring_threads / 2) factoring.substitute_trial();
  if (thread == factoring_threads / 2 + warp_size) factoring.test_zero_sums(matrix);
  if (table.is_periodic() && thread == factoring_threads - 1) factoring.factor_ring();
  __syncthreads();
  for (int k = thread; k < table.words(); k += blockDim.x) out.word(k) = table.word(k);
}

/// Before a solve, it keeps the factors if their seal shows that they are this matrix's, and whole.
/// If the solve may pivot, `pending` learns whether it must. For several matrices it starts clear.
template <class T, int Width>
__global__ void factor_matrix(const SharedMatrix<T, Width> matrices, const Factors<T, Width> tables,
                              FactorUse use, const Pending pending) {
  let_next_launch_start();
  const SharedMatrix<T, Width> matrix = matrices.of_block();
  const Factors<T, Width> out = tables.of_matrix(blockIdx.x);
  bool keeps = false;
  if (use == FactorUse::kept) {
    const Seal found = out.seal();
    keeps = seal_of(matrix, out) == found;
  }
  if (!keeps) make_factors(matrix, out);
  const Factors<T, Width> table = keeps ? out : out.in_shared_memory();
  if (!keeps) {
    // Factors for a single solve are not worth a seal.
    const Seal seal = use == FactorUse::fresh ? Seal{} : seal_of(matrix, table);
    if (threadIdx.x == 0) out.seal() = seal;
  }
  const bool needs_pivoting = table.head().needs_pivoting != 0;
  if (threadIdx.x == 0 && pending.exists() && (needs_pivoting || gridDim.x == 1))
    pending.announce(needs_pivoting);
}

}  // namespace solverbench::kernels
