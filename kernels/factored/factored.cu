// Which systems keep their factors, and the launches for those that do.
#include "kernels/factored/factor.cuh"
#include "kernels/factored/sweep.cuh"

namespace solverbench::kernels {
namespace {

/// Each thread adds up the carries of all the parts before its own, so there cannot be many.
constexpr Index most_parts = 64;

/// The logarithm of a block's lines, or −1 if not even one fits. Lines that lie side by side take
/// the larger block, since a halo wastes part of a sector on each side of it.
template <class T, int Width>
int choose_log_lines(const Job& job, const Factors<T, Width>& table) {
  using Sweep = LineSweep<T, Width>;
  const bool contiguous = job.systems.vectors.row == 1;
  const int threads = contiguous ? 256 : 512;
  const int least_lines = contiguous ? 8 : table.rows;
  int log = 0;
  while ((Index{1} << log) < job.count() &&
         (table.parts() << (log + 1) <= threads || 1 << log < least_lines))
    ++log;
  const int room = capacity_for(sweep_lines<T, Width>).shared_bytes;
  for (; log >= 0; --log) {
    const Grid grid = Sweep(job.systems, table, log).grid();
    if (grid.threads <= Sweep::most_threads && grid.shared_bytes <= room) break;
  }
  return log;
}

template <class T, int Width>
Index run_factored(const Job& job, bool solves) {
  using Table = Factors<T, Width>;
  const solverbench_systems& in = job.systems;
  const Index parts = divide_up(in.n, Table::rows);
  if (parts > most_parts || in.n < Width) return 0;
  const Table table(job.launches ? job.aligned_workspace<char>() : nullptr, static_cast<int>(parts),
                    job.is_periodic());
  const int log_lines = choose_log_lines(job, table);
  if (log_lines < 0) return 0;
  const bool may_pivot = job.pivoting == Pivoting::checked;
  const Index table_bytes = divide_up(table.bytes() + Job::alignment, 256) * 256;
  const Index bytes = table_bytes + (may_pivot ? Pending::bytes_for(job.count()) : 0);
  Job stable = job.after(bytes);
  stable.pivoting = Pivoting::always;
  if (job.launches) {
    if (may_pivot) stable.pending = Pending::in(job.after(table_bytes).workspace);
    SharedMatrix<T, Width> matrix{{}, in.matrix.row, static_cast<int>(in.n)};
    for (int k = 0; k <= 2 * Width; ++k)
      matrix.diagonals[k] = static_cast<const T*>(in.diagonals[k]);
    launch(factor_matrix<T, Width>, {1, 256, table.bytes()}, job.stream, matrix, table, solves,
           stable.pending);
  }
  if (job.launches && solves) {
    const LineSweep<T, Width> sweep(in, table, log_lines);
    launch(sweep_lines<T, Width>, sweep.grid(), job.stream, sweep, may_pivot);
  }
  return bytes + (solves && may_pivot ? solve(stable) : 0);
}

Index run_factored(const Job& job, bool solves) {
  const solverbench_systems& in = job.systems;
  if (!job.is_narrow() || job.pivoting == Pivoting::always || in.matrix.inner != 0 ||
      in.matrix.outer != 0)
    return 0;
  Index bytes = 0;
  with_type(in.type, [&](auto value) {
    using T = decltype(value);
    bytes = in.lower == 1 ? run_factored<T, 1>(job, solves) : run_factored<T, 2>(job, solves);
  });
  return bytes;
}

}  // namespace

Index factor_shared(const Job& job) { return run_factored(job, false); }
Index solve_factored(const Job& job) { return run_factored(job, true); }

}  // namespace solverbench::kernels
