#include <utility>

#include "kernels/banded/job.hpp"
#include "kernels/banded/overlap.hpp"
#include "kernels/number.cuh"

namespace solverbench::kernels {
namespace {

Index run(solverbench_banded systems, bool launches, void* workspace, void* stream) {
  require_argument((systems.diagonal_count == 3 || systems.diagonal_count == 5) && systems.n >= 1 &&
                   systems.inner >= 0 && systems.outer >= 0);
  if (systems.inner == 0 || systems.outer == 0) return 0;
  constexpr Index most_unknowns = Index{1} << 48;
  require_argument(systems.n <= most_unknowns / systems.inner / systems.outer);
  require_argument(!launches || !unknowns_overlap(systems));
  // Threads spread along the inner axis.
  if (systems.inner == 1) {
    std::swap(systems.inner, systems.outer);
    for (auto* strides : {&systems.matrix, &systems.vectors})
      std::swap(strides->inner, strides->outer);
  }
  for (auto* strides : {&systems.matrix, &systems.vectors}) {
    if (systems.outer == 1) strides->outer = 0;
  }
  Index bytes = 0;
  with_type(systems.type, [&](auto value) {
    for (int k = 0; launches && k < systems.diagonal_count; ++k)
      require_aligned(systems.diagonals[k], sizeof value);
    if (launches) require_aligned(systems.b, sizeof value);
    if (launches) require_aligned(systems.x, sizeof value);
    if (workspace != nullptr) require_aligned(workspace, sizeof value);
    bytes = run_banded<decltype(value)>({systems, launches, workspace, stream});
  });
  return bytes;
}

}  // namespace
}  // namespace solverbench::kernels

using namespace solverbench::kernels;

int solverbench_banded_workspace(const solverbench_banded* systems, size_t* bytes) {
  return status_of([&] {
    require_argument(systems != nullptr && bytes != nullptr);
    *bytes = run(*systems, false, nullptr, nullptr);
  });
}

int solverbench_banded_solve(const solverbench_banded* systems, void* workspace, size_t bytes,
                             void* stream) {
  return status_of([&] {
    require_argument(systems != nullptr);
    const size_t needed = run(*systems, false, nullptr, nullptr);
    require_argument(needed == 0 || (workspace != nullptr && needed <= bytes));
    run(*systems, true, needed == 0 ? nullptr : workspace, stream);
  });
}
