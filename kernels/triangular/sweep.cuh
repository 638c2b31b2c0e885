// The solve: a block takes a chunk, and its warps take the chunk's tasks in turn. There is no
// barrier between levels. A warp waits for just the unknowns that it needs, in shared memory if
// they are of its own chunk, and otherwise in L2.
#pragma once

#include "kernels/flagged.cuh"
#include "kernels/triangular/schedule.cuh"

namespace solverbench::kernels {

/// The right-hand sides are solved in groups of `Columns`.
template <class T, int Columns>
struct Vectors {
  const T* b;
  T* x;
  Index columns, stride;
  int groups;
  Flagged<T, Columns>* unknowns;  ///< For each group, by place.
  int* last_ticket;
};

template <class T>
__device__ T from_lane_above(T value, int distance) {
  if constexpr (is_complex<T>) {
    return {from_lane_above(value.re, distance), from_lane_above(value.im, distance)};
  } else {
    return __shfl_down_sync(~0U, value, distance);
  }
}

template <class T, int Depth, int Columns>
class Sweep {
 public:
  using Unknown = Flagged<T, Columns>;

  __device__ Sweep(const Schedule& in, const Vectors<T, Columns>& vectors, int chunk, int group)
      : in_(in),
        chunk_(in.chunk[chunk]),
        end_(in.chunk[chunk + 1]),
        b_(vectors.b + group * Columns * vectors.stride),
        x_(vectors.x + group * Columns * vectors.stride),
        stride_(vectors.stride),
        columns_(static_cast<int>(vectors.columns) - group * Columns),
        unknowns_(vectors.unknowns + group * in.n) {}

  /// A warp is several levels early for its task, so memory's latency is off the path from level to
  /// level.
  __device__ __forceinline__ void run() const {
    const int warps = blockDim.x / warp_size;
    // Through a shuffle, so that the compiler knows that a warp stays together.
    int number = chunk_.first_task + __shfl_sync(~0U, static_cast<int>(threadIdx.x) / warp_size, 0);
    Task task = task_at(number);
    Task next = task_at(number + warps);
    prepare_chunk();
    for (; number < end_.first_task; number += warps) {
      const Task later = task_at(number + 2 * warps);
      Unknown sum{};
#pragma unroll 1
      for (; task.lanes > warp_size; task = task.rest()) {
        prefetch(task.rest().rest());
        Entries entries = load_entries(task);
        wait_for_other_chunks(entries);
        wait_for_own_chunk(entries, 0);
        entries.subtract_from(sum);
      }
      prefetch(next);
      finish_rows(task, sum);
      task = next;
      next = later;
    }
  }

 private:
  static constexpr int gate_tasks = triangle_tuning.gate_tasks;
  using Needs = Pack<int, Depth>;
  using Values = Pack<T, Depth>;

  /// A lane's entries, and the unknowns that they multiply.
  struct Entries {
    Needs needs;
    Values values;
    Unknown x[Depth];

    __device__ __forceinline__ void subtract_from(Unknown& sum) const {
#pragma unroll
      for (int k = 0; k < Depth; ++k) {
#pragma unroll
        for (int column = 0; column < Columns; ++column)
          sum.at[column] = less_product(sum.at[column], values.at[k], x[k].at[column]);
      }
    }
  };

  __device__ static int lane() { return threadIdx.x % warp_size; }
  __device__ Task task_at(int number) const { return in_.task[min(number, end_.first_task - 1)]; }
  __device__ Unknown* own(int place) const {
    return shared_memory<Unknown>() + (place - chunk_.first_place);
  }
  __device__ bool has_column(int column) const { return column == 0 || column < columns_; }
  __device__ const Needs* needs_of(int lane) const {
    return reinterpret_cast<const Needs*>(in_.needs) + lane;
  }
  __device__ const Values* values_of(int lane) const {
    return static_cast<const Values*>(in_.value) + lane;
  }
  __device__ const T* inverse_diagonal_at(int place) const {
    return static_cast<const T*>(in_.inverse_diagonal) + place;
  }

  __device__ __forceinline__ void prepare_chunk() const {
#pragma unroll 1
    for (int place = chunk_.first_place + threadIdx.x; place < end_.first_place;
         place += blockDim.x) {
      *own(place) = Unknown::unposted();
      const Index row = in_.is_lower ? place : in_.n - 1 - place;
      if (has_column(place % Columns)) prefetch_to_l2(b_ + place % Columns * stride_ + row);
    }
    __syncthreads();
  }

  __device__ __forceinline__ void prefetch(const Task& task) const {
    if (lane() >= task.lanes) return;
    prefetch_to_l2(needs_of(task.first_lane + lane()));
    prefetch_to_l2(values_of(task.first_lane + lane()));
    prefetch_to_l2(in_.row_at + task.place_of(lane()));
    prefetch_to_l2(inverse_diagonal_at(task.place_of(lane())));
  }

  __device__ __forceinline__ Entries load_entries(const Task& task) const {
    // A lane past the task's last repeats it, which is cheaper than standing aside.
    const int at = task.first_lane + min(lane(), task.lanes - 1);
    Entries entries{*needs_of(at), *values_of(at)};
#pragma unroll
    for (int k = 0; k < Depth; ++k)
      entries.x[k] = entries.needs.at[k] == none ? Unknown{} : Unknown::unposted();
    return entries;
  }

  /// For a task of up to a warp of lanes. What follows the last wait sets the pace, so all that can
  /// comes before it.
  __device__ __forceinline__ void finish_rows(const Task& task, Unknown& sum) const {
    const int lanes_a_row = 1 << task.log_lanes_a_row;
    const bool leads_row = lane() < task.lanes && (lane() & (lanes_a_row - 1)) == 0;
    const int place = task.place_of(lane());
    const int row = leads_row ? in_.row_at[place] : none;
    const T inverse_diagonal = leads_row ? *inverse_diagonal_at(place) : T{};
    Unknown* const own_place = computed_now(own(place));
    Entries entries = load_entries(task);
    T b[Columns] = {};
#pragma unroll
    for (int column = 0; column < Columns; ++column) {
      if (leads_row && has_column(column)) b[column] = b_[column * stride_ + row];
    }
    wait_for_other_chunks(entries);
#pragma unroll
    for (int column = 0; column < Columns; ++column)
      sum.at[column] = sum.at[column] + b[column] * inverse_diagonal;
    wait_for_own_chunk(entries, gate_tasks * (task.lanes >> task.log_lanes_a_row));
    entries.subtract_from(sum);
#pragma unroll
    for (int distance = 1; distance < warp_size; distance *= 2) {
      if (distance >= lanes_a_row) break;
#pragma unroll
      for (T& part : sum.at) part = part + from_lane_above(part, distance);
    }
    const Unknown unknown = sum.fit_to_post();
    if (leads_row) unknown.template post<Reach::block>(own_place);
    __syncwarp();  // Or the compiler would put the work on the other stores before it.
    if (!leads_row) return;
    unknown.template post<Reach::device>(unknowns_ + place);
#pragma unroll
    for (int column = 0; column < Columns; ++column) {
      if (has_column(column)) x_[column * stride_ + row] = unknown.at[column];
    }
  }

  /// A warp watches only the latest of its missing unknowns and their neighbours, or the polls of
  /// all that are early would crowd out the work. A wait that runs out leaves NaN, and a mark.
  __device__ __forceinline__ void wait_for_other_chunks(Entries& entries) const {
    constexpr int neighbours =
        Columns == 1 ? triangle_tuning.watched_places : triangle_tuning.watched_in_group;
    int missing[Depth];
#pragma unroll
    for (int k = 0; k < Depth; ++k)
      missing[k] = entries.needs.at[k] < chunk_.first_place ? entries.needs.at[k] : none;
#pragma unroll 1
    for (int polls = 0, first = 0; polls < polls_for_unknown; ++polls) {
#pragma unroll
      for (int k = 0; k < Depth; ++k) {
        if (missing[k] >= first)
          entries.x[k] = Unknown::template peek<Reach::device>(unknowns_ + missing[k]);
      }
      int latest = none;
#pragma unroll
      for (int k = 0; k < Depth; ++k) {
        if (entries.x[k].is_posted()) missing[k] = none;
        latest = max(latest, missing[k]);
      }
      latest = largest_in_warp(latest);
      if (latest == none) return;
      first = latest < first ? 0 : max(0, latest - neighbours);
    }
    in_.tally->gave_up = 1;
  }

  /// Polls slow the warp that is at work, so one that is early watches a single gate: the unknown
  /// `lead` places before its latest. Pauses make sure that no warp starves.
  __device__ __forceinline__ void wait_for_own_chunk(Entries& entries, int lead) const {
    constexpr int gate_polls = 256, close_polls = 24;
    const Unknown* places[Depth];
#pragma unroll
    for (int k = 0; k < Depth; ++k) places[k] = computed_now(own(entries.needs.at[k]));
#pragma unroll 1
    for (int round = 0; round < polls_for_unknown / 16; ++round) {
      int latest = none;
#pragma unroll
      for (int k = 0; k < Depth; ++k)
        latest = entries.x[k].is_posted() ? latest : max(latest, entries.needs.at[k]);
      latest = largest_in_warp(latest);
      if (latest < chunk_.first_place) return;
      const Unknown* const gate = own(max(chunk_.first_place, latest - lead));
#pragma unroll 1
      for (int polls = 0; polls < gate_polls; ++polls) {
        if (all_in_warp(Unknown::template peek<Reach::block>(gate).is_posted())) break;
      }
#pragma unroll 1
      for (int polls = 0; polls < close_polls; ++polls) {
        bool all = true;
#pragma unroll
        for (int k = 0; k < Depth; ++k) {
          if (entries.needs.at[k] >= chunk_.first_place)
            entries.x[k] = Unknown::template peek<Reach::block>(places[k]);
          all &= entries.x[k].is_posted();
        }
        if (all_in_warp(all)) return;
      }
      __nanosleep(20);
    }
    in_.tally->gave_up = 1;
  }

  const Schedule& in_;
  Chunk chunk_, end_;
  const T* b_;
  T* x_;
  Index stride_;
  int columns_;  // From the group's first on.
  Unknown* unknowns_;
};

/// Blocks take their chunks by ticket, so each waits only for blocks that have started. A lone
/// right-hand side has a kernel of its own, which needs no registers for the group's addresses.
template <class T, int Depth, int Columns, bool IsLone>
__global__ void __launch_bounds__(triangle_tuning.threads, Columns == 1 ? 2 : 1)
    sweep_chunks(const Schedule in, const Vectors<T, Columns> vectors) {
  int& ticket = *reinterpret_cast<int*>(shared_memory<Flagged<T, Columns>>() + in.largest_chunk);
  if (threadIdx.x == 0) ticket = atomicAdd(vectors.last_ticket, 1) + 1;
  __syncthreads();
  const int groups = IsLone ? 1 : vectors.groups;
  Sweep<T, Depth, Columns>(in, vectors, ticket / groups, ticket % groups).run();
}

}  // namespace solverbench::kernels
