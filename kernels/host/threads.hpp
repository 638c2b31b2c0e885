#pragma once

#include <omp.h>

#include <algorithm>
#include <exception>

#include "kernels/launch.hpp"

namespace solverbench::kernels::host {

/// For so many rows of a tridiagonal solve. OpenMP wakes all its threads or none.
inline Index threads_for(Index rows) {
  constexpr Index least_to_repay_waking = 16384;
  return rows < least_to_repay_waking ? 1 : omp_get_max_threads();
}

/// Calls `body(first, end)` in each thread, for its share of the jobs.
void share_out(Index jobs, Index rows_each, const auto& body) {
  const Index threads = std::min(jobs, threads_for(jobs * rows_each));
  if (threads <= 1) return body(0, jobs);
  std::exception_ptr error;  // One that left the parallel region would end the process.
#pragma omp parallel for
  for (Index thread = 0; thread < threads; ++thread) {
    try {
      body(jobs * thread / threads, jobs * (thread + 1) / threads);
    } catch (...) {
#pragma omp critical
      error = std::current_exception();
    }
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace solverbench::kernels::host
