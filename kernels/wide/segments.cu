// The launches that solve long wide systems in segments, test that those agree, and join them.
#include "kernels/number.cuh"
#include "kernels/systems/pivots.hpp"
#include "kernels/wide/segments.cuh"

namespace solverbench::kernels {
namespace {

constexpr int threads = 256;

/// Each row of x comes from one segment, and is at least `overlap` rows from where that was cut
/// off.
template <class T>
struct Joining {
  solverbench_systems in;
  Segments segments;
  Index overlap;
  const std::int32_t* findings;  ///< By segment.
  Pending pending;

  /// As segment `number` of that system has it.
  __device__ T unknown(Index system, Index number, Index row) const {
    const Index first = min(number * segments.step, segments.last_first);
    return static_cast<const T*>(
        segments.x)[(system + number * segments.wholes) * segments.x_stride +
                    (row - first) * segments.x_row_stride];
  }
};

/// If two segments agree on the unknowns that the rows on both sides of their cut share, then those
/// rows hold for the joined x too. A thread takes the cut before one segment.
template <class T>
__global__ void compare_segments(const __grid_constant__ Joining<T> join) {
  const Segments& segments = join.segments;
  const Index segment = Index{blockIdx.x} * threads + threadIdx.x;
  if (segment >= segments.wholes * segments.each) return;
  const Index system = segment % segments.wholes, number = segment / segments.wholes;
  const Index cut = number * segments.step + join.overlap;
  RealOf<T> difference = 0, size = 0;
  for (Index row = cut - join.in.lower; number > 0 && row < cut + join.in.upper; ++row) {
    const T own = join.unknown(system, number, row);
    difference += magnitude(own - join.unknown(system, number - 1, row));
    size += magnitude(own);
  }
  if (join.findings[segment] != SOLVERBENCH_SOUND ||
      !(difference <= 4 * unit_roundoff<RealOf<T>> * size))
    join.pending.record(system, true);
}

/// A thread takes one unknown, and its neighbours those that are next to it in x.
template <class T>
__global__ void join_segments(const __grid_constant__ Joining<T> join) {
  const Segments& segments = join.segments;
  const solverbench_systems& in = join.in;
  const Index item = Index{blockIdx.x} * threads + threadIdx.x;
  if (item >= in.n * segments.wholes) return;
  const Index system = in.vectors.row == 1 ? item / in.n : item % segments.wholes;
  const Index row = in.vectors.row == 1 ? item % in.n : item / segments.wholes;
  if (join.pending.holds(system)) return;
  const Index number = min(max(Index{0}, row - join.overlap) / segments.step, segments.each - 1);
  static_cast<T*>(in.x)[start_of(system, in.inner, in.vectors) + row * in.vectors.row] =
      join.unknown(system, number, row);
  if (row == 0 && in.zero_pivot != nullptr) in.zero_pivot[system] = SOLVERBENCH_SOUND;
}

template <class T>
Bytes run_type(const Job& job) {
  const solverbench_systems& in = job.systems;
  // Enough for a rounding error to be left, where the diagonal is twice the rest of its row and
  // the two sides weigh alike.
  const Index overlap = 4 * Index{sizeof(RealOf<T>)} * job.width();
  const Index enough = Index{512} * capacity_for(join_segments<T>).processors / (job.width() + 1);
  if (in.n < 8 * overlap || 3 * job.count() > enough) return {};
  Segments segments{job.count()};
  segments.step = std::max(divide_up(in.n * job.count(), enough), overlap);
  const Index length = segments.step + 2 * overlap;
  segments.last_first = in.n - length;
  segments.each = 1 + divide_up(segments.last_first, segments.step);
  const Index count = segments.wholes * segments.each;
  const bool interleaved = in.vectors.row != 1;
  segments.x_row_stride = interleaved ? count : 1;
  segments.x_stride = interleaved ? 1 : length;

  const Index flags_bytes = Pending::bytes_for(job.count()),
              findings_bytes = Pending::bytes_for(count);
  const Index x_bytes = count * length * Index{sizeof(T)};
  Job rest = job.after(flags_bytes), cut = rest.after(findings_bytes + x_bytes);
  cut.systems.n = length;
  // With nothing below the diagonal, pivoting exchanges nothing.
  cut.pivoting = in.lower == 0 ? Pivoting::always : Pivoting::checked;
  if (job.launches) {
    rest.pending = Pending::in(job.workspace);
    rest.pending.clear(job.count(), job.stream);
    cut.systems.zero_pivot = static_cast<std::int32_t*>(rest.workspace);
    if (in.lower > 0) cut.pending = Pending::flags_in(rest.workspace);
    segments.x = rest.after(findings_bytes).workspace;
  }
  const Index own_bytes = findings_bytes + x_bytes + solve_wide(cut, segments);
  if (job.launches) {
    const Joining<T> join{in, segments, overlap, cut.systems.zero_pivot, rest.pending};
    launch(compare_segments<T>, {divide_up(count, threads), threads}, job.stream, join);
    launch(join_segments<T>, {divide_up(in.n * job.count(), threads), threads}, job.stream, join);
  }
  return flags_bytes + std::max(own_bytes, solve_with_pivoting(rest));
}

}  // namespace

Bytes solve_in_segments(const Job& job) {
  if (job.pivoting == Pivoting::always) return {};
  Bytes bytes;
  with_type(job.systems.type, [&](auto value) { bytes = run_type<decltype(value)>(job); });
  return bytes;
}

}  // namespace solverbench::kernels
