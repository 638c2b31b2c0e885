// The count of the systems that have no answer, for a host that should not read a finding for each.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace solverbench::python {

/// Each of the `shares` counts gets the number of zero pivots in its share of the findings.
cudaError_t launch_count_of_zero_pivots(const std::int32_t* findings, std::size_t size,
                                        std::int32_t* counts, std::size_t shares,
                                        cudaStream_t stream);

}  // namespace solverbench::python
