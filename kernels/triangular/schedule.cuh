// A triangle as the solve wants it: cut into chunks of neighbouring rows, and each chunk sorted by
// level and cut into one warp's work at a time. A row's position in that order is its place.
//
// A row takes as many neighbouring lanes as its entries need: a power of two, or whole warps. Each
// lane holds a few entries, already divided by the diagonal.
#pragma once

#include <memory>

#include "kernels/number.cuh"
#include "kernels/triangular/tuning.hpp"

namespace solverbench::kernels {

/// Rows of one level that take the same number of lanes; or one row that takes more than a warp.
struct alignas(16) Task {
  int first_lane, lanes, first_place;
  int log_lanes_a_row;  ///< Up to that of a warp.

  __device__ int place_of(int lane) const { return first_place + (lane >> log_lanes_a_row); }
  /// What is left after one warp of lanes.
  __device__ Task rest() const {
    return {first_lane + warp_size, lanes - warp_size, first_place, log_lanes_a_row};
  }
};

/// It ends where the next begins.
struct alignas(8) Chunk {
  int first_task, first_place;
};

inline constexpr int none = -1;

/// What the device counts or finds.
struct Tally {
  unsigned missing_diagonal, zero_diagonal;  ///< Unsigned, so that `none` is above every row.
  int is_invalid, gave_up, ignored, levels, next_ticket, chunks, largest_chunk;
  int chunk_levels;  ///< The levels in which a chunk has rows, summed over the chunks.
  int repeats_a_diagonal;
};

/// Device arrays. Lanes are counted in 32 bits, as the entries are.
struct Schedule {
  Index n, lanes, tasks, chunks, levels, chunk_levels;
  int largest_chunk;  ///< In rows.
  int depth;          ///< The entries of a lane: 2 or 4.
  bool is_lower;
  Task* task;
  Chunk* chunk;
  int* row_at;            ///< By place.
  int* place_of_lane;     ///< `none` but for the first lane of each row.
  int* next_diagonal;     ///< By the caller's entries: the next of a row's diagonal. Null if none
                          ///< repeats.
  int* diagonal_of_lane;  ///< Where the caller's values hold the diagonal of the lane's row.
  int* source;            ///< The same for each entry of each lane; `none` where it is padding.
  int* needs;             ///< The place of the unknown that an entry multiplies, or `none`.
  void* value;
  void* inverse_diagonal;  ///< By place.
  Tally* tally;
};

/// The most that one row's unknowns take in a group of right-hand sides: a sector of the cache.
inline constexpr int sector = 32;

using DeviceMemory = std::unique_ptr<void, void (*)(void*)>;

inline constexpr int item_threads = 256;

template <class Body>
__global__ void item_kernel(Index count, Body body) {
  const Index item = Index{blockIdx.x} * item_threads + threadIdx.x;
  if (item < count) body(item);
}

/// Calls `body(item)` on the device for each item below `count`.
template <class Body>
void for_each_item(Index count, void* stream, const Body& body) {
  if (count > 0)
    launch(item_kernel<Body>, {divide_up(count, item_threads), item_threads}, stream, count, body);
}

}  // namespace solverbench::kernels

struct solverbench_analysis {
  solverbench_triangle triangle;
  solverbench::kernels::Schedule schedule;
  solverbench::kernels::DeviceMemory memory;
  bool has_values = false;
};
