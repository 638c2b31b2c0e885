// The way in for three and five diagonals.
#include "kernels/banded/job.hpp"
#include "kernels/number.cuh"
#include "kernels/systems/job.hpp"

namespace solverbench::kernels {
namespace {

/// A thread for each row. `folded` is the diagonals of a strided batch, one after another.
template <class T>
__global__ void fold_corners(const NarrowSystems in, T* folded) {
  const Index size = in.n * in.inner * in.outer;
  const Index at = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (at >= size) return;
  const Index row = at % in.n;
  const Index given = start_of(at / in.n, in.inner, in.matrix) + row * in.matrix.row;
  const int width = in.lower;
  for (int k = 0; k <= 2 * width; ++k) folded[k * size + at] = {};
  for (int k = 0; k <= 2 * width; ++k) {
    const Index column = (row + k - width + width * in.n) % in.n;
    T& entry = folded[(width + column - row) * size + at];
    entry = entry + entry_of<T>(in, at / in.n, k, given);
  }
}

/// A periodic system with fewer rows than a seam has no ring to close. Its corners lie inside its
/// band, and are added to the entries there.
template <class T>
Index solve_folded(BandedJob job) {
  NarrowSystems& systems = job.systems;
  const Index size = systems.n * systems.inner * systems.outer;
  const int count = 2 * systems.lower + 1;
  if (job.launches) {
    constexpr int threads = 128;
    T* const folded = static_cast<T*>(job.workspace);
    launch(fold_corners<T>, {divide_up(size, threads), threads}, job.stream, systems, folded);
    for (int k = 0; k < count; ++k) systems.diagonals[k] = folded + k * size;
    job.workspace = folded + count * size;
  }
  systems.matrix = {1, systems.n, systems.n * systems.inner};
  systems.shift = nullptr;
  systems.options &= ~SOLVERBENCH_WITH_CORNERS;
  return count * size * sizeof(T) + run_banded<T>(job);
}

}  // namespace

Index solve_narrow(const Job& job) {
  const solverbench_systems& in = job.systems;
  const BandedJob narrow{as_narrow(in), job.pivoting, job.launches,
                         job.workspace, job.stream,   job.pending};
  const bool folds = job.is_periodic() && in.n < in.lower + in.upper;
  Index bytes = 0;
  with_type(in.type, [&](auto value) {
    using T = decltype(value);
    bytes = folds ? solve_folded<T>(narrow) : run_banded<T>(narrow);
  });
  return bytes;
}

}  // namespace solverbench::kernels
