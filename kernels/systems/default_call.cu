// The default call: an attempt without pivoting that tests every step, and then pivoting for the
// systems that it leaves.
#include <algorithm>

#include "kernels/number.cuh"
#include "kernels/systems/job.hpp"
#include "kernels/systems/pivots.hpp"

namespace solverbench::kernels {
namespace {

constexpr int sampled_rows = 256;

/// Calls the attempt off if it would fail at many rows. Each thread takes one step of elimination.
/// A wrong guess costs only time.
template <class T>
__global__ void sample_growth(const __grid_constant__ solverbench_systems in,
                              const Pending pending) {
  let_next_launch_start();
  const Index system = in.inner * in.outer * threadIdx.x / sampled_rows;
  const Index row = threadIdx.x * Index{2654435761} % (in.n - 1);
  const Index at = start_of(system, in.inner, in.matrix) + row * in.matrix.row;
  const auto entry = [&](int offset, int rows_down) {
    return static_cast<const T*>(in.diagonals[in.lower + offset])[at + rows_down * in.matrix.row];
  };
  // The solve waits for this kernel, so no branch may come between the loads.
  const T main = entry(0, 0), next_main = entry(0, 1), under = entry(in.lower == 0 ? 0 : -1, 1);
  RealOf<T> beside = 0;
#pragma unroll 4
  for (int k = 1; k <= min(Index{in.upper}, in.n - 1 - row); ++k) beside += magnitude(entry(k, 0));
  const T shift = diagonal_shift<T>(in, system);
  const auto pivot = magnitude(main + shift), next_pivot = magnitude(next_main + shift);
  const auto below = in.lower == 0 ? 0 : magnitude(under);
  const int failures =
      __syncthreads_count(!(below * (beside * reciprocal(pivot)) <= most_growth * next_pivot));
  if (threadIdx.x == 0) pending.announce(failures > sampled_rows / 16);
}

Index solve_without_pivoting(const Job& job) {
  if (!job.is_narrow()) {
    const Bytes bytes = solve_wide_shared(job);
    return bytes ? *bytes : solve_wide(job);
  }
  for (const auto method : {solve_short, solve_shifted}) {
    if (const Bytes bytes = method(job)) return *bytes;
  }
  return solve_narrow(job);
}

Index solve_where_needed(const Job& job, bool is_small) {
  const Index bytes = Pending::bytes_for(job.count());
  Job rest = job.after(bytes);
  if (job.launches && is_small && job.is_narrow()) {
    rest.pending = Pending::flags_in(job.workspace);
  } else if (job.launches) {
    rest.pending = Pending::in(job.workspace);
    with_type(job.systems.type, [&](auto value) {
      launch(sample_growth<decltype(value)>, {1, sampled_rows}, job.stream, job.systems,
             rest.pending);
    });
  }
  const Index attempt_bytes = solve_without_pivoting(rest);
  return bytes + std::max(attempt_bytes, solve_with_pivoting(rest));
}

}  // namespace

Index solve(const Job& job) {
  const solverbench_systems& in = job.systems;
  if (has_real_matrix(in)) return solve_real_parts(job);
  for (const auto method : {solve_in_segments, solve_in_parts}) {
    if (const Bytes bytes = job.is_narrow() ? Bytes{} : method(job)) return *bytes;
  }
  // With nothing below the diagonal, pivoting exchanges nothing.
  if (job.pivoting == Pivoting::always || (in.lower == 0 && !job.is_narrow()))
    return solve_with_pivoting(job);
  const Index values = in.n * job.count() * (in.lower + in.upper + 1);
  const bool is_small =
      in.n < 8192 && values < Index{10'000} * capacity_for(sample_growth<float>).processors;
  if (const Bytes bytes = is_small || in.n < (job.is_periodic() ? 8 : 16)
                              ? Bytes{}
                              : run_factored(job, FactorUse::fresh))
    return *bytes;
  if (job.pivoting == Pivoting::never) return solve_without_pivoting(job);
  // Where a call is little more than its launches, one that pivots beats two that may not.
  const bool is_tridiagonal = in.lower == 1 && in.upper == 1;
  if (in.n == 1 || (!job.is_narrow() && in.n <= in.lower) ||
      (is_small && (is_tridiagonal || in.n < 32)))
    return solve_with_pivoting(job);
  return solve_where_needed(job, is_small);
}

/// The unknowns of a triangle may differ so widely in size that a tree would take it for singular.
Index solve_with_pivoting(Job job) {
  job.pivoting = Pivoting::always;
  const bool is_triangle = job.systems.lower == 0 || job.systems.upper == 0;
  if (job.is_narrow() && !is_triangle) return solve_narrow(job);
  const Bytes bytes = solve_in_parts(job);
  return bytes ? *bytes : solve_wide(job);
}

}  // namespace solverbench::kernels
