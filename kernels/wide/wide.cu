// The launch for any band but those of three and five diagonals.
#include "kernels/wide/chunks.cuh"

namespace solverbench::kernels {
namespace {

/// Memory is slow in short pieces, so a chunk holds a line of the cache of each contiguous system,
/// and a block enough interleaved systems. Blocks are otherwise small, since all of one waits while
/// its first warp substitutes.
template <class W>
Index run_window(const Job& job) {
  const bool interleaved = job.systems.vectors.row != 1;
  const int warps = interleaved ? 4 : 2;
  const bool is_single = sizeof(typename W::Value) == 4;
  int log_rows = interleaved && W::teams > 1 ? 3 : is_single || W::teams == 1 ? 5 : 4;
  const int room = capacity_for(solve_windows<W>).shared_bytes;
  while (Chunks<W>(job, warps, log_rows).grid().shared_bytes > room) --log_rows;
  const Chunks<W> chunks(job, warps, log_rows);
  if (job.launches) launch(solve_windows<W>, chunks.grid(), job.stream, chunks);
  return chunks.workspace_bytes();
}

/// Each class is the widest band of which a warp holds 8, 4, 3, 2 or 1.
template <class T, Pivoting Choice>
Index run_class(const Job& job) {
  const int width = std::max(job.systems.lower, job.systems.upper);
  if (width <= 4) return run_window<Window<T, 4, Choice>>(job);
  if (width <= 8) return run_window<Window<T, 8, Choice>>(job);
  if (width <= 10) return run_window<Window<T, 10, Choice>>(job);
  if (width <= 16) return run_window<Window<T, 16, Choice>>(job);
  return run_window<Window<T, SOLVERBENCH_WIDEST_BAND, Choice>>(job);
}

}  // namespace

Index solve_wide(const Job& job) {
  Index bytes = 0;
  with_type(job.systems.type, [&](auto value) {
    using T = decltype(value);
    // With nothing below the diagonal, pivoting exchanges nothing.
    if (job.pivoting == Pivoting::always || job.systems.lower == 0)
      bytes = run_class<T, Pivoting::always>(job);
    else if (job.pivoting == Pivoting::checked)
      bytes = run_class<T, Pivoting::checked>(job);
    else
      bytes = run_class<T, Pivoting::never>(job);
  });
  return bytes;
}

}  // namespace solverbench::kernels
