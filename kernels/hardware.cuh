// All that the kernels ask of CUDA beyond its built-ins. The emulator in tests/ has a twin.
#pragma once

#include <cuda_pipeline.h>
#include <cuda_runtime.h>

#include <cstring>
#include <limits>
#include <map>
#include <memory>
#include <type_traits>

#include "kernels/launch.hpp"

namespace solverbench::kernels {

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  // CUB would return it again later, and the caller cannot clear a private copy of the runtime.
  static_cast<void>(cudaGetLastError());
  throw Failure{status};
}

inline const char* error_text(int status) {
  return cudaGetErrorString(static_cast<cudaError_t>(status));
}

inline int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

/// It is remembered, since asking takes as long as a launch.
template <class Kernel>
Capacity capacity_for(Kernel kernel) {
  thread_local int known_device = -1;
  thread_local Capacity known{};
  int device = 0;
  check(cudaGetDevice(&device));
  if (device == known_device) return known;
  // A new GPU may be running code that was compiled for an old one.
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, kernel));
  known = {10 * device_attribute(cudaDevAttrComputeCapabilityMajor) +
               device_attribute(cudaDevAttrComputeCapabilityMinor),
           device_attribute(cudaDevAttrMultiProcessorCount),
           device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin),
           compiled.ptxVersion >= 90 && device_attribute(cudaDevAttrClusterLaunch) != 0};
  known_device = device;
  return known;
}

template <class Kernel>
void allow_shared_memory(Kernel kernel, Index bytes) {
  if (constexpr Index without_asking = 48 << 10; bytes > without_asking) {
    // Always the most, so that two host threads cannot undo each other's setting.
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin)));
  }
}

/// Calls `use(config)`, and checks the status that it returns.
template <class Kernel, class Use>
void with_config(Kernel kernel, const Grid& grid, void* stream, const Use& use) {
  require_argument(grid.blocks <= std::numeric_limits<int>::max(),
                   "the batch is too large for one launch; solve it in parts");
  allow_shared_memory(kernel, grid.shared_bytes);
  cudaLaunchAttribute attributes[2]{};
  unsigned count = 0;
  if (grid.cluster > 1) {
    attributes[count].id = cudaLaunchAttributeClusterDimension;
    attributes[count++].val.clusterDim = {static_cast<unsigned>(grid.cluster), 1, 1};
  }
  // It came with clusters, and a graph can capture it from CUDA 12.3 on.
  if (CUDART_VERSION >= 12030 && grid.starts_early && capacity_for(kernel).has_clusters) {
    attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[count++].val.programmaticStreamSerializationAllowed = 1;
  }
  check(use(cudaLaunchConfig_t{static_cast<unsigned>(grid.blocks),
                               static_cast<unsigned>(grid.threads),
                               static_cast<size_t>(grid.shared_bytes),
                               static_cast<cudaStream_t>(stream), attributes, count}));
}

/// How many blocks like those of `grid` can run at once. Clusters may leave some processors out.
template <class Kernel>
Index resident_blocks(Kernel kernel, Grid grid) {
  int count = 0;
  grid.blocks = grid.cluster;
  with_config(kernel, grid, nullptr, [&](const cudaLaunchConfig_t& config) {
    return grid.cluster > 1 ? cudaOccupancyMaxActiveClusters(&count, kernel, &config)
                            : cudaOccupancyMaxActiveBlocksPerMultiprocessor(
                                  &count, kernel, grid.threads, grid.shared_bytes);
  });
  return Index{count} *
         (grid.cluster > 1 ? grid.cluster : device_attribute(cudaDevAttrMultiProcessorCount));
}

/// L1 gets what shared memory leaves of a processor's memory, and copies into shared memory wait
/// there. So this asks only for as many resident blocks as finish the grid in about as few waves.
template <class Kernel>
void leave_room_for_l1(Kernel kernel, const Grid& grid) {
  const auto prefer = [&](Index percent) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                               static_cast<int>(percent)));
  };
  prefer(cudaSharedmemCarveoutDefault);
  const Index processors = capacity_for(kernel).processors;
  if (grid.blocks <= processors) return;
  const Index waves = divide_up(grid.blocks, resident_blocks(kernel, grid));
  const Index bytes =
      divide_up(grid.blocks, (waves + waves / 4) * processors) *
      (grid.shared_bytes + device_attribute(cudaDevAttrReservedSharedMemoryPerBlock));
  prefer(std::min<Index>(
      100, divide_up(100 * bytes, device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor))));
}

template <class Kernel, class... Arguments>
void launch(Kernel kernel, const Grid& grid, void* stream, const Arguments&... arguments) {
  with_config(kernel, grid, stream, [&](const cudaLaunchConfig_t& config) {
    return cudaLaunchKernelEx(&config, kernel, arguments...);
  });
}

inline void* allocate(Index bytes) {
  void* data = nullptr;
  check(cudaMalloc(&data, bytes));
  return data;
}

inline void release(void* data) { cudaFree(data); }

/// The device's own pool would give its memory back at every synchronisation, and take far longer
/// than a solve to get it again.
inline cudaMemPool_t pool_of_this_thread() {
  thread_local std::map<int, std::shared_ptr<CUmemPoolHandle_st>> pools;
  cudaMemPoolProps place{};
  place.allocType = cudaMemAllocationTypePinned;
  place.location.type = cudaMemLocationTypeDevice;
  check(cudaGetDevice(&place.location.id));
  auto& pool = pools[place.location.id];
  if (pool == nullptr) {
    cudaMemPool_t made = nullptr;
    check(cudaMemPoolCreate(&made, &place));
    pool.reset(made, cudaMemPoolDestroy);
    std::uint64_t keeps_all = std::numeric_limits<std::uint64_t>::max();
    check(cudaMemPoolSetAttribute(made, cudaMemPoolAttrReleaseThreshold, &keeps_all));
  }
  return pool.get();
}

/// It is allocated and freed in the stream's order.
inline std::shared_ptr<void> allocate_in_order(size_t bytes, void* stream) {
  auto* const queue = static_cast<cudaStream_t>(stream);
  cudaStreamCaptureStatus capture{};
  check(cudaStreamIsCapturing(queue, &capture));
  void* data = nullptr;
  // A capture forbids making a pool, and its graph owns the memory anyway.
  check(capture == cudaStreamCaptureStatusNone
            ? cudaMallocFromPoolAsync(&data, bytes, pool_of_this_thread(), queue)
            : cudaMallocAsync(&data, bytes, queue));
  return {data, [queue](void* owned) { cudaFreeAsync(owned, queue); }};
}

inline void fill_bytes(void* to, int byte, Index bytes, void* stream) {
  check(cudaMemsetAsync(to, byte, bytes, static_cast<cudaStream_t>(stream)));
}

/// Waits for the stream.
inline void download(void* to, const void* from, Index bytes, void* stream) {
  check(
      cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, static_cast<cudaStream_t>(stream)));
  check(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)));
}

template <class T>
__device__ T* shared_memory() {
  extern __shared__ uint4 dynamic_shared[];
  return reinterpret_cast<T*>(dynamic_shared);
}

/// What every block reads must pass through L1, or they all queue for the same lines of L2.
template <class T>
__device__ void start_copy(T* to_shared, const T* from, [[maybe_unused]] bool through_l1) {
#if __CUDA_ARCH__ >= 800
  if (through_l1) {
    const auto to = static_cast<unsigned>(__cvta_generic_to_shared(to_shared));
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to), "l"(from), "n"(sizeof(T))
                 : "memory");
    return;
  }
#endif
  __pipeline_memcpy_async(to_shared, from, sizeof(T));
}

/// `from` is not read unless it exists.
template <class T>
__device__ void start_copy_or_zero(T* to_shared, const T* from, bool exists) {
#if __CUDA_ARCH__ >= 800
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(to_shared));
  asm volatile(
      "{ .reg .pred absent; setp.eq.u32 absent, %3, 0;"
      "  cp.async.ca.shared.global [%0], [%1], %2, absent; }" ::"r"(to),
      "l"(from), "n"(sizeof(T)), "r"(exists ? 1 : 0)
      : "memory");
#else
  *to_shared = exists ? *from : T{};
#endif
}

/// Waits for the copies of the whole block.
__device__ inline void finish_copies() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
}

__device__ inline void prefetch_to_l2(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// For a word of 4, 8 or 16 bytes that another thread may be writing: in shared memory for the
/// block, and in global memory for the device.
template <Reach reach, class Word>
__device__ __forceinline__ Word load_relaxed(const Word* from) {
  if constexpr (sizeof(Word) < 16) {
    return *static_cast<const volatile Word*>(from);
  } else {
    Word word;
    if constexpr (reach == Reach::block) {
      asm volatile("ld.volatile.shared.v2.b64 {%0, %1}, [%2];"
                   : "=l"(word.first), "=l"(word.second)
                   : "l"(__cvta_generic_to_shared(from)));
    } else {
      asm volatile("ld.volatile.global.v2.b64 {%0, %1}, [%2];"
                   : "=l"(word.first), "=l"(word.second)
                   : "l"(from));
    }
    return word;
  }
}

template <Reach reach, class Word>
__device__ __forceinline__ void store_relaxed(Word* to, Word word) {
  if constexpr (reach == Reach::block) {
    // An exchange is as fast as a store, and racecheck knows that it is meant to race.
    using Part = std::conditional_t<sizeof(Word) == 4, unsigned, unsigned long long>;
    Part parts[sizeof(Word) / sizeof(Part)];
    memcpy(parts, &word, sizeof word);
#pragma unroll
    for (unsigned k = 0; k < sizeof(Word) / sizeof(Part); ++k)
      atomicExch(reinterpret_cast<Part*>(to) + k, parts[k]);
  } else if constexpr (sizeof(Word) < 16) {
    *static_cast<volatile Word*>(to) = word;
  } else {
    asm volatile("st.volatile.global.v2.b64 [%0], {%1, %2};" ::"l"(to), "l"(word.first),
                 "l"(word.second));
  }
}

__device__ inline bool all_in_warp(bool holds) { return __all_sync(~0U, holds) != 0; }

/// Every lane of the warp calls it.
__device__ inline int largest_in_warp(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(~0U, value);
#else
  for (int distance = 1; distance < warp_size; distance *= 2)
    value = max(value, __shfl_xor_sync(~0U, value, distance));
  return value;
#endif
}

/// These make the compiler work a value out here, not where it is used.
__device__ inline int computed_now(int value) {
  asm volatile("" : "+r"(value));
  return value;
}

template <class T>
__device__ T* computed_now(T* in_shared_memory) {
  const auto address = static_cast<int>(__cvta_generic_to_shared(in_shared_memory));
  return static_cast<T*>(__cvta_shared_to_generic(static_cast<unsigned>(computed_now(address))));
}

/// A few milliseconds' worth.
inline constexpr int polls_for_neighbour = 1 << 13;

/// For an unknown of a triangle: some seconds' worth.
inline constexpr int polls_for_unknown = 1 << 25;

/// Marks a loop that waits for another warp. A GPU schedules the others without being asked.
__device__ inline void let_others_run() {}

/// Within one unit of the last place.
__device__ inline float rough_reciprocal(float value) {
  asm("rcp.approx.f32 %0, %0;" : "+f"(value));
  return value;
}

/// Right to 20 bits. A subnormal value or result is taken as zero.
__device__ inline double rough_reciprocal(double value) {
  asm("rcp.approx.ftz.f64 %0, %0;" : "+d"(value));
  return value;
}

/// Once every block has called it, a launch that `starts_early` may take the processors' free room.
__device__ inline void let_next_launch_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// A kernel must call it even if it has nothing to do, since the next waits only for this one.
__device__ inline void wait_for_earlier_launch() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

__device__ inline void sync_cluster() {
#if __CUDA_ARCH__ >= 900
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
#endif
}

/// A barrier in two halves that orders no writes, and so need not wait for memory.
__device__ inline void arrive_in_cluster() {
#if __CUDA_ARCH__ >= 900
  asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory");
#endif
}

__device__ inline void wait_for_arrivals() {
#if __CUDA_ARCH__ >= 900
  asm volatile("barrier.cluster.wait;" ::: "memory");
#endif
}

/// The same address in the shared memory of another block of the cluster.
template <class T>
__device__ T* in_block(T* address, [[maybe_unused]] int block) {
#if __CUDA_ARCH__ >= 900
  asm("mapa.u64 %0, %0, %1;" : "+l"(address) : "r"(block));
#endif
  return address;
}

}  // namespace solverbench::kernels
