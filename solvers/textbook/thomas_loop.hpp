#pragma once

#include <cuda_runtime_api.h>
#include <solverbench/kernels.h>

namespace solverbench {

/// Queues the solve in place of one real tridiagonal matrix with a shift for each line. `ratios`
/// has room for a real number for each unknown.
cudaError_t queue_thomas_loop(const solverbench_systems& systems, void* ratios,
                              cudaStream_t stream);

}  // namespace solverbench
