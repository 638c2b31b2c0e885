// One block makes the factors in its shared memory, and then copies them out with their seal.
#pragma once

#include "kernels/factored/seal.cuh"
#include "kernels/number.cuh"
#include "kernels/systems/job.hpp"
#include "kernels/systems/pivots.hpp"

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
      const bool is_inside = column >= 0 && column < matrix.n;
      const T* given = matrix.diagonals[Width + offset] + row * matrix.row_stride;
      if (row >= matrix.n) {
        entry(row, offset) = offset == 0 ? one<T>() : offset == -Width ? -one<T>() : T{};
        continue;
      }
      entry(row, offset) = is_inside ? *given : T{};
      if (!is_inside && table_.is_periodic())
        spike(row, column < 0 ? Width + (column + matrix.n) % Width : column - matrix.n) = *given;
    }
  }

  __device__ void eliminate(int n) const {
    table_.head() = {{}, SOLVERBENCH_SOUND, {0, 0}, 0};
    bool is_safe = true;
    T above[Width][Width] = {};  // The last rows of U, each from its nearest entry.
    for (int row = 0; row < table_.parts() * rows; ++row) {
      T own[2 * Width + 1];
#pragma unroll
      for (int k = 0; k <= 2 * Width; ++k) own[k] = entry(row, k - Width);
      const Real diagonal = magnitude(own[Width]);
#pragma unroll
      for (int k = 0; k < Width; ++k) {
        Real size = 0;
#pragma unroll
        for (int j = 0; j < Width; ++j) {
          own[k + 1 + j] = less_product(own[k + 1 + j], own[k], above[k][j]);
          size += magnitude(above[k][j]);
        }
        is_safe &= row >= n || magnitude(own[k]) * size <= most_growth * diagonal;
      }
      is_safe &= magnitude(own[Width]) > half_the_digits<Real> * diagonal;
      const T inverse = invert(own[Width]);
#pragma unroll
      for (int k = 0; k <= 2 * Width; ++k)
        entry(row, k - Width) = own[k] = k == Width ? inverse : own[k] * inverse;
#pragma unroll
      for (int k = 0; k < Width; ++k) {
#pragma unroll
        for (int j = 0; j < Width; ++j)
          above[k][j] = k + 1 < Width ? above[k + 1][j] : own[Width + 1 + j];
      }
    }
    require_safe(is_safe);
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

  /// A large spike would cancel against the solution of the band.
  template <Direction To>
  __device__ void sweep_spike(int end) const {
    typename Table::Carry carry = {};
    bool is_safe = true;
    for (int step = 0; step < table_.parts(); ++step) {
      const int number = To == down ? step : table_.parts() - 1 - step;
      const auto& part = table_.part(number);
      auto& spikes = table_.spikes(number).of_row;
      typename Table::Values values;
#pragma unroll
      for (int i = 0; i < rows; ++i)
        values[i] = To == down ? spikes[i][end] * part.inverse[i] : spikes[i][end];
      part.template run<To, true>(values, carry);
#pragma unroll
      for (int i = 0; i < rows; ++i) {
        spikes[i][end] = values[i];
        is_safe &= To == down || magnitude(values[i]) <= most_growth;
      }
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

  __device__ void require_safe(bool is_so) const {
    if (!is_so) atomicExch(&table_.head().needs_pivoting, 1);
  }

  __device__ T& entry(unsigned row, int offset) const {
    auto& part = table_.part(row / rows);
    if (offset == 0) return part.inverse[row % rows];
    return offset < 0 ? part.beside[down][row % rows][Width + offset]
                      : part.beside[up][row % rows][Width - offset];
  }
  __device__ T& spike(unsigned row, int end) const {
    return table_.spikes(row / rows).of_row[row % rows][end];
  }

  __device__ T invert(T pivot) const {
    const T inverse = reciprocal(pivot);
    if (!is_finite(pivot * inverse)) {
      table_.head().finding = SOLVERBENCH_ZERO_PIVOT;
      require_safe(false);
    }
    return inverse;
  }

  Table table_;
};

template <class T, int Width>
__device__ __forceinline__ void make_factors(const SharedMatrix<T, Width>& matrix,
                                             const Factors<T, Width>& out) {
  const Factors<T, Width> table = out.in_shared_memory();
  const Factoring<T, Width> factoring(table);
  const int thread = threadIdx.x;
  for (int row = thread; row < table.parts() * table.rows; row += blockDim.x)
    factoring.load_row(matrix, row);
  __syncthreads();
  if (thread == 0) factoring.eliminate(matrix.n);
  __syncthreads();
  constexpr int sources = Width + Factors<T, Width>::rows;
  for (int k = thread; k < table.parts() * sources; k += blockDim.x) {
    auto& part = table.part(k / sources);
    if (factoring.template follow_impulse<down>(part, k % sources))
      atomicAdd(&table.head().amplifies[down], 1);
    if (factoring.template follow_impulse<up>(part, k % sources))
      atomicAdd(&table.head().amplifies[up], 1);
  }
  if (table.is_periodic() && thread < table.ends) {
    factoring.template sweep_spike<down>(thread);
    factoring.template sweep_spike<up>(thread);
  }
  __syncthreads();
  if (table.is_periodic() && thread == 0) factoring.factor_ring();
  __syncthreads();
  for (int k = thread; k < table.words(); k += blockDim.x) out.word(k) = table.word(k);
  const Seal seal = seal_of(matrix, table);
  if (thread == 0) out.seal() = seal;
}

/// Before a solve, it keeps the factors if their seal shows that they are this matrix's, and whole.
/// If the solve may pivot, `pending` learns whether it must.
template <class T, int Width>
__global__ void factor_matrix(const SharedMatrix<T, Width> matrix, const Factors<T, Width> out,
                              bool may_keep, const Pending pending) {
  let_next_launch_start();
  bool keeps = false;
  if (may_keep) {
    const Seal found = out.seal();
    keeps = seal_of(matrix, out) == found;
  }
  if (!keeps) make_factors(matrix, out);
  const Factors<T, Width> table = keeps ? out : out.in_shared_memory();
  if (threadIdx.x == 0 && pending.is_skipped != nullptr)
    pending.announce(table.head().needs_pivoting != 0);
}

}  // namespace solverbench::kernels
