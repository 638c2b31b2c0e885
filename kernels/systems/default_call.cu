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
__global__ void sample_growth(const solverbench_systems in, const Pending pending) {
  let_next_launch_start();
  const Index system = in.inner * in.outer * threadIdx.x / sampled_rows;
  const Index row = threadIdx.x * Index{2654435761} % (in.n - 1);
  const Index at = start_of(system, in.inner, in.matrix) + row * in.matrix.row;
  const auto size_of = [&](int offset, int rows_down) {
    return magnitude(
        static_cast<const T*>(in.diagonals[in.lower + offset])[at + rows_down * in.matrix.row]);
  };
  const auto pivot = size_of(0, 0), below = size_of(-1, 1), next_pivot = size_of(0, 1);
  RealOf<T> beside = 0;
#pragma unroll 4
  for (int k = 1; k <= min(Index{in.upper}, in.n - 1 - row); ++k) beside += size_of(k, 0);
  const int failures =
      __syncthreads_count(!(below * (beside * reciprocal(pivot)) <= most_growth * next_pivot));
  if (threadIdx.x == 0) pending.announce(failures > sampled_rows / 16);
}

Index solve_with(Pivoting pivoting, Job job) {
  job.pivoting = pivoting;
  return job.is_narrow() ? solve_narrow(job) : solve_wide(job);
}

}  // namespace

Index solve(const Job& job) {
  const solverbench_systems& in = job.systems;
  if (job.pivoting != Pivoting::checked) return solve_with(job.pivoting, job);
  // Where a call is little more than its launches, one that pivots beats two that may not.
  const Index values = in.n * job.count() * (in.lower + in.upper + 1);
  const bool is_small =
      in.n < 8192 && values < Index{10'000} * capacity_for(sample_growth<float>).processors;
  const bool is_tridiagonal = in.lower == 1 && in.upper == 1;
  if (in.lower == 0 || in.n <= in.lower || (is_small && (is_tridiagonal || in.n < 32)))
    return solve_with(Pivoting::always, job);
  const Index bytes = Pending::bytes_for(job.count());
  Job rest = job.after(bytes);
  if (job.launches && is_small && job.is_narrow()) {
    rest.pending = Pending::flags_in(job.workspace);
  } else if (job.launches) {
    rest.pending = Pending::in(job.workspace);
    with_type(in.type, [&](auto value) {
      launch(sample_growth<decltype(value)>, {1, sampled_rows}, job.stream, in, rest.pending);
    });
  }
  const Index attempt_bytes = solve_with(Pivoting::checked, rest);
  return bytes + std::max(attempt_bytes, solve_with(Pivoting::always, rest));
}

}  // namespace solverbench::kernels
