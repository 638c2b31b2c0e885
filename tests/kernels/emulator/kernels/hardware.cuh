// Stands in for kernels/hardware.cuh, so that the kernels' own source runs on a CPU. Each thread of
// a block is a fiber, and gives way to the others at a barrier, a shuffle or a pause.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <utility>

#include "kernels/launch.hpp"
#include "tests/kernels/emulator/troubles.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are CUDA's.
#define __global__
#define __device__
#define __host__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)

namespace solverbench::kernels {

namespace emulator {
struct Dimension {
  unsigned x;
};
void run(const Grid& grid, const std::function<void()>& kernel);
void give_way();
void wait_for_block();
int count_in_block(bool holds);
void wait_for_cluster();
void* shared_memory_of(int block_in_cluster = -1);
void wait_for_warp();
double shuffle(double value, unsigned lane);
int largest(int value);
}  // namespace emulator

inline emulator::Dimension threadIdx, blockIdx, blockDim, gridDim;
using std::fabs, std::fma, std::max, std::min;

inline void __syncthreads() { emulator::wait_for_block(); }
inline int __syncthreads_count(bool holds) { return emulator::count_in_block(holds); }
inline int __syncthreads_or(bool holds) { return __syncthreads_count(holds) != 0 ? 1 : 0; }
inline int __syncthreads_and(bool holds) { return __syncthreads_count(!holds) == 0 ? 1 : 0; }
inline void __syncwarp() { emulator::wait_for_warp(); }
inline void __nanosleep(unsigned /*time*/) { emulator::give_way(); }
inline int __clz(int value) { return __builtin_clz(value); }
inline int atomicAdd(int* sum, int more) { return (*sum += more) - more; }
inline void atomicAdd(unsigned* sum, unsigned more) { *sum += more; }
inline int atomicExch(int* held, int value) { return std::exchange(*held, value); }
inline void atomicMax(int* most, int value) { *most = max(*most, value); }
inline void atomicMin(unsigned* least, unsigned value) { *least = min(*least, value); }

template <class T>
T __shfl_sync(unsigned /*lanes*/, T value, int lane) {
  return static_cast<T>(emulator::shuffle(value, lane % warp_size));
}

template <class T>
T __shfl_down_sync(unsigned /*lanes*/, T value, int distance) {
  return static_cast<T>(emulator::shuffle(value, threadIdx.x % warp_size + distance));
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

/// An H100's, or with EMULATE_TURING set the least that the library supports.
template <class Kernel>
Capacity capacity_for(Kernel /*kernel*/) {
  static const bool is_turing = std::getenv("EMULATE_TURING") != nullptr;
  return {is_turing ? 75 : 90, 4, is_turing ? 64 << 10 : 227 << 10, !is_turing};
}

template <class Kernel>
Index resident_blocks(Kernel /*kernel*/, const Grid& grid) {
  return grid.cluster > 1 ? grid.cluster : 4;
}

template <class Kernel>
void leave_room_for_l1(Kernel /*kernel*/, const Grid& /*grid*/) {}

inline const char* error_text(int /*status*/) { return "an error of the emulator"; }

template <class Kernel, class... Arguments>
void launch(Kernel kernel, const Grid& grid, void* /*stream*/, const Arguments&... arguments) {
  require_argument(grid.threads <= 1024 && grid.cluster <= 8 &&
                       grid.shared_bytes <= capacity_for(kernel).shared_bytes,
                   "a GPU would refuse this launch");
  if (grid.cluster > 1 && refuses_clusters) throw Failure{cluster_refused};
  emulator::run(grid, [&] { kernel(arguments...); });
}

inline void* allocate(Index bytes) { return std::aligned_alloc(256, bytes); }
inline void release(void* data) { std::free(data); }
inline std::shared_ptr<void> allocate_in_order(size_t bytes, void* /*stream*/) {
  return {std::malloc(bytes), std::free};
}
inline void fill_bytes(void* to, int byte, Index bytes, void* /*stream*/) {
  std::memset(to, byte, bytes);
}
inline void download(void* to, const void* from, Index bytes, void* /*stream*/) {
  std::memcpy(to, from, bytes);
}

template <class T>
T* shared_memory() {
  return static_cast<T*>(emulator::shared_memory_of());
}

template <class T>
void start_copy(T* to_shared, const T* from, bool /*through_l1*/) {
  *to_shared = *from;
}

template <class T>
void start_copy_or_zero(T* to_shared, const T* from, bool exists) {
  *to_shared = exists ? *from : T{};
}

inline void finish_copies() { __syncthreads(); }
inline void prefetch_to_l2(const void* /*address*/) {}
template <class T>
T computed_now(T value) {
  return value;
}
template <Reach reach, class Word>
Word load_relaxed(const Word* from) {
  Word word;
  std::memcpy(&word, from, sizeof word);
  return word;
}
template <Reach reach, class Word>
void store_relaxed(Word* to, Word word) {
  std::memcpy(to, &word, sizeof word);
}
inline bool all_in_warp(bool holds) { return emulator::largest(holds ? 0 : 1) == 0; }
inline int largest_in_warp(int value) { return emulator::largest(value); }
inline constexpr int polls_for_neighbour = 16;
inline void let_others_run() { emulator::give_way(); }
inline float rough_reciprocal(float value) { return 1 / value; }
inline double rough_reciprocal(double value) {
  return std::isnormal(value) && !std::isnormal(1 / value) ? 0 : (1 + 0x1p-20) / value;
}
inline void let_next_launch_start() {}
inline void wait_for_earlier_launch() {}
inline void sync_cluster() { emulator::wait_for_cluster(); }
inline void arrive_in_cluster() {}
inline void wait_for_arrivals() { emulator::wait_for_cluster(); }

template <class T>
T* in_block(T* address, int block) {
  return static_cast<T*>(emulator::shared_memory_of(block)) + (address - shared_memory<T>());
}

}  // namespace solverbench::kernels
