#include <solverbench/kernels.h>

#include "python/cuda/findings.hpp"

namespace solverbench::python {
namespace {

constexpr int threads = 1024;

__global__ void count_zero_pivots(const std::int32_t* findings, std::size_t size,
                                  std::int32_t* counts) {
  __shared__ std::int32_t count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  std::int32_t own = 0;
#pragma unroll 4
  for (std::size_t k = blockIdx.x * threads + threadIdx.x; k < size; k += gridDim.x * threads)
    own += findings[k] == SOLVERBENCH_ZERO_PIVOT ? 1 : 0;
  if (own > 0) atomicAdd(&count, own);
  __syncthreads();
  if (threadIdx.x == 0) counts[blockIdx.x] = count;
}

}  // namespace

cudaError_t launch_count_of_zero_pivots(const std::int32_t* findings, std::size_t size,
                                        std::int32_t* counts, std::size_t shares,
                                        cudaStream_t stream) {
  count_zero_pivots<<<shares, threads, 0, stream>>>(findings, size, counts);
  return cudaGetLastError();
}

}  // namespace solverbench::python
