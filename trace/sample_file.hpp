// Moves a call's arrays from the GPU into a file.
#pragma once

#include "trace/observation.hpp"

namespace solverbench::trace {

/// Settles the spans of b, x and the diagonals, and the sample's sizes. Of a band it takes only as
/// many systems as fit in `most_bytes` an array, from a place that `turn` chooses. Returns the
/// bytes of all the arrays.
std::int64_t choose_spans(Call& call, std::int64_t most_bytes, std::int64_t turn);

/// Appends the array, once the stream's earlier work is done.
Obstacle append_array(int file, const Span& span, void* stream);

bool read_from_gpu(void* to, const void* from, std::int64_t bytes, void* stream);

}  // namespace solverbench::trace
