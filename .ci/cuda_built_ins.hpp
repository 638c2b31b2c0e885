// Declares what nvcc builds in, so that clang-tidy can read a .cu file as C++.
#pragma once
#pragma clang system_header

#include <cuda_runtime.h>

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;

void launch_with(dim3 blocks, dim3 threads, size_t shared_bytes = 0, cudaStream_t stream = nullptr);
template <class... Arguments>
void launched_with(const Arguments&...);

void __syncthreads();
void __syncwarp();
long long clock64();
void __nanosleep(unsigned);
unsigned min(unsigned, unsigned);
int __syncthreads_or(int);
void __threadfence();
double __shfl_down_sync(unsigned, double, unsigned);
int atomicAdd(int*, int);
unsigned atomicInc(unsigned*, unsigned);
#define __launch_bounds__(...)
#define __grid_constant__
int __popc(unsigned);
