#include "trace/sample_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <vector>

#include "trace/symbols.hpp"

namespace solverbench::trace {

std::int64_t choose_spans(Call& call, std::int64_t most_bytes, std::int64_t turn) {
  const CallKind& kind = call.kind;
  Sample& sample = call.sample;
  const std::int64_t size = bytes_of_value(kind.type);
  sample.columns = kind.columns;
  if (is_banded(kind.routine)) {
    const std::int64_t each = size * std::max(kind.n, sample.of_b.column);
    sample.columns = std::clamp<std::int64_t>(most_bytes / each, 1, kind.columns);
    // A launch that is too small leaves out the last systems, so they come up most often.
    const std::int64_t last = kind.columns - sample.columns;
    sample.first_column = turn % 2 == 1 ? last : turn * 2654435761 % (last + 1);
  }
  const bool has_one_matrix = kind.routine <= Routine::gtsv2_nopivot;
  const bool has_gaps = is_interleaved(kind.routine) && sample.columns < kind.columns;
  std::int64_t total = 0;
  for (int k = 0; k < array_count; ++k) {
    Span& span = call.arrays[k];
    if (span.first != nullptr && k < b && has_one_matrix) {
      span.bytes = kind.n * size;
    } else if (span.first != nullptr && (k >= b || is_banded(kind.routine))) {
      const auto [row, column] = k == x ? sample.of_x : sample.of_b;
      const void* const first =
          static_cast<const char*>(span.first) + sample.first_column * column * size;
      span = has_gaps
                 ? Span{first, sample.columns * size, kind.n, row * size}
                 : Span{first, ((kind.n - 1) * row + (sample.columns - 1) * column + 1) * size};
    }
    total += sample.bytes[k] = span.bytes * span.count;
  }
  if (has_gaps) sample.of_b.row = sample.of_x.row = sample.columns;
  return total;
}

bool read_from_gpu(void* to, const void* from, std::int64_t bytes, void* stream) {
  // Unlike a general copy, this one refuses an address that is not the GPU's.
  return CALL_REAL("cuMemcpyDtoHAsync_v2", to, from, bytes, stream) == 0 &&
         CALL_REAL("cuStreamSynchronize", stream) == 0;
}

Obstacle append_array(int file, const Span& span, void* stream) {
  constexpr std::int64_t longest_piece = 4 << 20;
  std::vector<char> piece(std::min(span.bytes, longest_piece));
  for (std::int64_t run = 0; run < span.count; ++run) {
    for (std::int64_t done = 0; done < span.bytes; done += longest_piece) {
      const std::int64_t bytes = std::min(longest_piece, span.bytes - done);
      if (!read_from_gpu(piece.data(),
                         static_cast<const char*>(span.first) + run * span.pitch + done, bytes,
                         stream))
        return Obstacle::unreadable;
      if (write(file, piece.data(), bytes) != bytes) return Obstacle::no_room;
    }
  }
  return Obstacle::none;
}

}  // namespace solverbench::trace
