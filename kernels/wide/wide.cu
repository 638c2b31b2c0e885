// The launch for any band but those of three and five diagonals.
#include "kernels/wide/chunks.cuh"

namespace solverbench::kernels {
namespace {

/// Memory is slow in short pieces, so a chunk holds a line of the cache of each contiguous system,
/// and a block enough interleaved systems. Blocks are otherwise small, since all of one waits while
/// its first warp substitutes.
template <class W>
Index run_window(const Job& job, const Segments& segments) {
  const bool interleaved = job.systems.vectors.row != 1;
  const int warps = interleaved ? 4 : 2;
  const bool is_single = sizeof(typename W::Value) == 4;
  int log_rows = interleaved && W::teams > 1 ? 3 : is_single || W::teams == 1 ? 5 : 4;
  const int room = capacity_for(solve_windows<W>).shared_bytes;
  while (Chunks<W>(job, segments, warps, log_rows).grid().shared_bytes > room) --log_rows;
  const Chunks<W> chunks(job, segments, warps, log_rows);
  if (job.launches) {
    leave_room_for_l1(solve_windows<W>, chunks.grid());
    launch(solve_windows<W>, chunks.grid(), job.stream, chunks);
  }
  return chunks.workspace_bytes();
}

/// Each class is the widest band of which a warp holds 8, 4, 3, 2 or 1. The usual call has two
/// more, and one for the largest values, whose widest rows do not fit the registers.
template <class T, Pivoting Choice>
Index run_class(const Job& job, const Segments& segments) {
  const int width = job.width();
  if (width <= 4) return run_window<Window<T, 4, Choice>>(job, segments);
  if constexpr (Choice != Pivoting::always) {
    if (width <= 6) return run_window<Window<T, 6, Choice>>(job, segments);
    if (width > 10 && width <= 12) return run_window<Window<T, 12, Choice>>(job, segments);
    if constexpr (sizeof(T) == 16) {
      if (width > 16 && width <= 24) return run_window<Window<T, 24, Choice>>(job, segments);
    }
  }
  if (width <= 8) return run_window<Window<T, 8, Choice>>(job, segments);
  if (width <= 10) return run_window<Window<T, 10, Choice>>(job, segments);
  if (width <= 16) return run_window<Window<T, 16, Choice>>(job, segments);
  return run_window<Window<T, SOLVERBENCH_WIDEST_BAND, Choice>>(job, segments);
}

}  // namespace

Index solve_wide(const Job& job, const Segments& segments) {
  Index bytes = 0;
  with_type(job.systems.type, [&](auto value) {
    using T = decltype(value);
    if (job.pivoting == Pivoting::always)
      bytes = run_class<T, Pivoting::always>(job, segments);
    else if (job.pivoting == Pivoting::checked)
      bytes = run_class<T, Pivoting::checked>(job, segments);
    else
      bytes = run_class<T, Pivoting::never>(job, segments);
  });
  return bytes;
}

Index solve_wide(const Job& job) { return solve_wide(job, {}); }

}  // namespace solverbench::kernels
