// Which systems keep their factors, and the launches for those that do.
#include "kernels/factored/factor.cuh"
#include "kernels/factored/sweep.cuh"

namespace solverbench::kernels {
namespace {

/// Each thread adds up the carries of all the parts before its own, so there cannot be many.
constexpr Index most_parts = 64;

template <class T, int Width>
Bytes run_width(const Job& job, FactorUse use) {
  using Table = Factors<T, Width>;
  const solverbench_systems& in = job.systems;
  const Index parts = divide_up(in.n, Table::rows);
  if (parts > most_parts || in.n < Width) return {};
  // The tree factors a long tridiagonal matrix sooner, and reads contiguous lines as fast.
  const bool suits_tree = Width == 1 && in.n > 1024 && in.vectors.row == 1 && !job.is_periodic();
  if (use == FactorUse::fresh && suits_tree) return {};
  const Index matrices = in.matrix.outer == 0 ? 1 : in.outer;
  // A block for each matrix must have enough lines to repay it.
  if (matrices > 1 &&
      (in.inner < 16 || in.n * in.inner < 128 * capacity_for(factor_matrix<T, Width>).processors))
    return {};
  const Table table(job.launches ? job.aligned_workspace<char>() : nullptr, static_cast<int>(parts),
                    job.is_periodic());
  const bool may_pivot = job.pivoting == Pivoting::checked;
  const Index table_bytes = divide_up(matrices * table.bytes() + Job::alignment, 256) * 256;
  const Index bytes = table_bytes + (may_pivot ? Pending::bytes_for(job.count()) : 0);
  Job stable = job.after(bytes);
  if (job.launches && may_pivot) stable.pending = Pending::in(job.after(table_bytes).workspace);
  const auto sweep = fit_lines<LineSweep<T, Width>>(256, in, table, stable.pending);
  if (!sweep) return {};
  if (job.launches) {
    if (may_pivot && matrices > 1) stable.pending.clear(0, job.stream);
    SharedMatrix<T, Width> matrix{{}, in.matrix.row, in.matrix.outer, static_cast<int>(in.n)};
    for (int k = 0; k <= in.lower + in.upper; ++k)
      matrix.diagonals[Width - in.lower + k] = static_cast<const T*>(in.diagonals[k]);
    launch(factor_matrix<T, Width>, {matrices, factoring_threads, factoring_bytes(table)},
           job.stream, matrix, table, use, stable.pending);
  }
  stable.launches &= use != FactorUse::only;
  if (stable.launches) launch(solve_lines<LineSweep<T, Width>>, sweep->grid(), job.stream, *sweep);
  return bytes + (may_pivot ? solve_with_pivoting(stable) : 0);
}

}  // namespace

Bytes run_factored(const Job& job, FactorUse use) {
  const solverbench_systems& in = job.systems;
  if (!job.is_narrow() || job.pivoting == Pivoting::always || in.matrix.inner != 0 ||
      in.shift != nullptr || has_real_matrix(in))
    return {};
  Bytes bytes;
  with_type(in.type, [&](auto value) {
    using T = decltype(value);
    bytes = job.width() < 2 ? run_width<T, 1>(job, use) : run_width<T, 2>(job, use);
  });
  return bytes;
}

}  // namespace solverbench::kernels
