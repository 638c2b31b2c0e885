#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "bench/measure/device_kernels.hpp"

namespace solverbench::launch {
namespace {

using Word = std::uint32_t;
constexpr int threads = 256;

unsigned blocks_for(std::int64_t count) {
  return static_cast<unsigned>(std::clamp<std::int64_t>(count / threads, 1, 4096));
}

template <class Body>
__device__ void for_each_index(std::int64_t count, Body body) {
  const std::int64_t step = std::int64_t{gridDim.x} * threads;
  for (std::int64_t i = std::int64_t{blockIdx.x} * threads + threadIdx.x; i < count; i += step) {
    body(i);
  }
}

__device__ Word word_at(const Word* address, std::uint64_t pattern) {
  return static_cast<Word>(pattern >> reinterpret_cast<std::uintptr_t>(address) % 8 * 8);
}

__global__ void fill_kernel(Word* to, std::int64_t count, std::uint64_t pattern) {
  for_each_index(count, [&](std::int64_t i) { to[i] = word_at(to + i, pattern); });
}

template <class Real>
__device__ Real scaled(const Real* values, std::int64_t i, const Factors& factors) {
  const Real value = values[i];
  const bool negates =
      __popc(factors.masks[i % factors.period / factors.step] & factors.signs) % 2 != 0;
  return std::isnan(value) ? value : value * (negates ? -factors.scale : factors.scale);
}

template <class Real>
__device__ std::uint64_t bits_of(Real value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class Real>
__global__ void scale_kernel(Real* to, const Real* from, std::int64_t count, Factors factors) {
  for_each_index(count, [&](std::int64_t i) { to[i] = scaled(from, i, factors); });
}

__device__ bool finds_other_words(const MemoryCheck& check) {
  const auto* const data = static_cast<const Word*>(check.data);
  const auto* const other = static_cast<const Word*>(check.original);
  bool differs = false;
  for_each_index(check.bytes / std::int64_t{sizeof(Word)}, [&](std::int64_t i) {
    differs |= data[i] != (other != nullptr ? other[i] : word_at(data + i, check.pattern));
  });
  return differs;
}

template <class Real>
__device__ bool finds_other_numbers(const MemoryCheck& check) {
  bool differs = false;
  for_each_index(check.bytes / std::int64_t{sizeof(Real)}, [&](std::int64_t i) {
    const Real given = static_cast<const Real*>(check.data)[i];
    const Real wanted = scaled(static_cast<const Real*>(check.original), i, check.factors);
    differs |= given != wanted && bits_of(given) != bits_of(wanted);
  });
  return differs;
}

/// A launch for each check would be most of a small case's time.
__global__ void compare_kernel(const __grid_constant__ MemoryChecks checks, int* has_failed) {
  const MemoryCheck& check = checks.at[blockIdx.y];
  const Factors& factors = check.factors;
  const bool differs = factors.signs == 0 && factors.scale == 1 ? finds_other_words(check)
                       : factors.single                         ? finds_other_numbers<float>(check)
                                        : finds_other_numbers<double>(check);
  if (__syncthreads_or(differs ? 1 : 0) != 0 && threadIdx.x == 0) has_failed[blockIdx.y] = 1;
}

template <class Real>
__global__ void negate_kernel(const __grid_constant__ Addresses numbers) {
  if (auto* number = static_cast<Real*>(numbers.at[threadIdx.x])) *number = -*number;
}

/// Each block moves one square tile through shared memory.
template <class Element, int side>
__global__ void copy_box_kernel(Element* __restrict__ to, const Element* __restrict__ from, Box box,
                                unsigned tiles_along, unsigned tiles_across) {
  constexpr int lines_at_once = threads / side;
  constexpr int passes = side / lines_at_once;
  __shared__ Element tile[side][side + 1];  // The extra column spreads a column over the banks.
  const std::int64_t left = std::int64_t{blockIdx.x % tiles_along} * side;
  const std::int64_t top = std::int64_t{blockIdx.x / tiles_along % tiles_across} * side;
  const std::int64_t layer = blockIdx.x / tiles_along / tiles_across;
  from +=
      left * box.along.from_stride + top * box.across.from_stride + layer * box.layers.from_stride;
  to += left * box.along.to_stride + top * box.across.to_stride + layer * box.layers.to_stride;
  const auto is_inside = [&](int i, int j) {
    return i < box.along.length - left && j < box.across.length - top;
  };
  const int lane = static_cast<int>(threadIdx.x) % side;
  const int first_line = static_cast<int>(threadIdx.x) / side;
  // Into registers first, so that all of a thread's loads are in flight together.
  Element loaded[passes]{};
#pragma unroll
  for (int pass = 0; pass < passes; ++pass) {
    const int j = first_line + pass * lines_at_once;
    if (is_inside(lane, j))
      loaded[pass] = from[lane * box.along.from_stride + j * box.across.from_stride];
  }
#pragma unroll
  for (int pass = 0; pass < passes; ++pass)
    tile[first_line + pass * lines_at_once][lane] = loaded[pass];
  __syncthreads();
#pragma unroll
  for (int pass = 0; pass < passes; ++pass) {
    const int line = first_line + pass * lines_at_once;
    const int i = box.turns ? line : lane;
    const int j = box.turns ? lane : line;
    if (is_inside(i, j)) to[i * box.along.to_stride + j * box.across.to_stride] = tile[j][i];
  }
}

template <class Element, int side>
cudaError_t copy_tiles(void* to, const void* from, const Box& box, cudaStream_t stream) {
  const std::int64_t along = (box.along.length + side - 1) / side;
  const std::int64_t across = (box.across.length + side - 1) / side;
  const std::int64_t blocks = along * across * box.layers.length;
  if (blocks > std::numeric_limits<int>::max()) return cudaErrorInvalidConfiguration;
  copy_box_kernel<Element, side><<<static_cast<unsigned>(blocks), threads, 0, stream>>>(
      static_cast<Element*>(to), static_cast<const Element*>(from), box,
      static_cast<unsigned>(along), static_cast<unsigned>(across));
  return cudaGetLastError();
}

__global__ void read_and_wait_kernel(const uint4* zeros, std::int64_t count, int* unused,
                                     const volatile int* released) {
  Word bits = 0;
  for_each_index(count, [&](std::int64_t i) {
    const uint4 words = zeros[i];
    bits |= words.x | words.y | words.z | words.w;
  });
  if (bits != 0) *unused = 1;  // Never true, but it keeps the loads.
  if (blockIdx.x + 1 < gridDim.x || threadIdx.x > 0) return;
  constexpr int most_turns = 2500;  // About 5 ms.
  for (int turn = 0; turn < most_turns && *released == 0; ++turn) __nanosleep(500);
}

template <class IsDone>
__device__ void count_until(std::int64_t cycles, IsDone is_done) {
  const long long start = clock64();
  for (std::int64_t turn = 0; turn < cycles && clock64() - start < cycles && !is_done(); ++turn) {
  }
}

__global__ void count_kernel(std::int64_t cycles) {
  count_until(cycles, [] { return false; });
}

__global__ void hold_kernel(const volatile int* released) {
  constexpr std::int64_t a_microsecond = 2000;  // At 2 GHz.
  count_until(250 * a_microsecond, [&] { return *released != 0; });
  count_until(50 * a_microsecond, [] { return false; });
}

}  // namespace

cudaError_t fill(void* to, std::int64_t bytes, std::uint64_t pattern, cudaStream_t stream) {
  const std::int64_t count = bytes / std::int64_t{sizeof(Word)};
  fill_kernel<<<blocks_for(count), threads, 0, stream>>>(static_cast<Word*>(to), count, pattern);
  return cudaGetLastError();
}

cudaError_t compare(const MemoryChecks& checks, int* has_failed, cudaStream_t stream) {
  dim3 blocks;
  for (unsigned k = 0; k < MemoryChecks::most; ++k) {
    if (checks.at[k].bytes == 0) continue;
    blocks = {std::max(blocks.x, blocks_for(checks.at[k].bytes / 16)), k + 1};
  }
  compare_kernel<<<blocks, threads, 0, stream>>>(checks, has_failed);
  return cudaGetLastError();
}

cudaError_t scale(void* to, const void* from, std::int64_t bytes, const Factors& factors,
                  cudaStream_t stream) {
  const auto queue = [&](auto zero) {
    using Real = decltype(zero);
    const std::int64_t count = bytes / std::int64_t{sizeof(Real)};
    scale_kernel<Real><<<blocks_for(count), threads, 0, stream>>>(
        static_cast<Real*>(to), static_cast<const Real*>(from), count, factors);
  };
  factors.single ? queue(float{}) : queue(double{});
  return cudaGetLastError();
}

cudaError_t negate(const Addresses& numbers, bool single, cudaStream_t stream) {
  (single ? negate_kernel<float>
          : negate_kernel<double>)<<<1, Addresses::most, 0, stream>>>(numbers);
  return cudaGetLastError();
}

cudaError_t copy_box(void* to, const void* from, const Box& box, cudaStream_t stream) {
  // Each line of a tile has at least 256 bytes.
  if (box.element_bytes == 4) return copy_tiles<Word, 64>(to, from, box, stream);
  if (box.element_bytes == 8) return copy_tiles<std::uint64_t, 32>(to, from, box, stream);
  return copy_tiles<uint4, 32>(to, from, box, stream);
}

cudaError_t read_and_wait(const void* zeros, std::int64_t bytes, int* unused,
                          const volatile int* released, cudaStream_t stream) {
  const std::int64_t count = bytes / std::int64_t{sizeof(uint4)};
  read_and_wait_kernel<<<blocks_for(count), threads, 0, stream>>>(static_cast<const uint4*>(zeros),
                                                                  count, unused, released);
  return cudaGetLastError();
}

cudaError_t hold(const volatile int* released, cudaStream_t stream) {
  hold_kernel<<<1, 1, 0, stream>>>(released);
  return cudaGetLastError();
}

cudaError_t count_cycles(std::int64_t cycles, cudaStream_t stream) {
  count_kernel<<<1, 1, 0, stream>>>(cycles);
  return cudaGetLastError();
}

}  // namespace solverbench::launch
