// A checksum of a matrix and its factors. The workspace is the caller's, so it may hold nothing,
// the factors of another matrix, or what another call has left there.
#pragma once

#include <type_traits>

#include "kernels/factored/factors.cuh"

namespace solverbench::kernels {

template <class T, int Width>
struct SharedMatrix {
  const T* diagonals[2 * Width + 1];  ///< Null for one that the band lacks.
  Index row_stride;
  Index outer_stride;  ///< To the next matrix.
  int n;

  __device__ SharedMatrix of_block() const {
    SharedMatrix own = *this;
#pragma unroll
    for (const T*& diagonal : own.diagonals) {
      if (diagonal != nullptr) diagonal += blockIdx.x * outer_stride;
    }
    return own;
  }
};

/// The mixing step of SplitMix64, on the bits of a value and its place.
template <class Value>
__device__ __forceinline__ std::uint64_t hash_of(Value value, std::uint64_t place) {
  using Part = std::conditional_t<sizeof(Value) == 4, std::uint32_t, std::uint64_t>;
  std::uint64_t hash = (place + 1) * 0x9E3779B97F4A7C15;
#pragma unroll
  for (const Part part : same_bits<Pack<Part, sizeof(Value) / sizeof(Part)>>(value).at) {
    hash ^= part;
    hash = (hash ^ hash >> 30) * 0xBF58476D1CE4E5B9;
    hash = (hash ^ hash >> 27) * 0x94D049BB133111EB;
    hash ^= hash >> 31;
  }
  return hash;
}

/// Every thread of the block calls it. It adds up in the seal of shared memory.
template <class T, int Width>
__device__ __forceinline__ Seal seal_of(const SharedMatrix<T, Width>& matrix,
                                        const Factors<T, Width>& table) {
  const int kind = (2 * type_code_of<T> + (table.is_periodic() ? 1 : 0)) * 2 + Width;
  std::uint64_t sum = hash_of(kind, matrix.n);
#pragma unroll 4
  for (int k = threadIdx.x; k < table.words(); k += blockDim.x) sum += hash_of(table.word(k), k);
#pragma unroll 2
  for (int row = threadIdx.x; row < matrix.n; row += blockDim.x) {
#pragma unroll
    for (int k = 0; k <= 2 * Width; ++k) {
      const int column = row + k - Width;
      if (matrix.diagonals[k] != nullptr &&
          (table.is_periodic() || (column >= 0 && column < matrix.n)))
        sum += hash_of(matrix.diagonals[k][row * matrix.row_stride],
                       table.words() + k * matrix.n + row);
    }
  }
  Seal& total = table.in_shared_memory().seal();
  __syncthreads();
  if (threadIdx.x == 0) total = {};
  __syncthreads();
  atomicAdd(&total.low, static_cast<unsigned>(sum));
  atomicAdd(&total.high, static_cast<unsigned>(sum >> 32));
  __syncthreads();
  return total;
}

}  // namespace solverbench::kernels
