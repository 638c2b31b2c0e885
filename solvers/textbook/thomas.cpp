// The rival that people write themselves for one matrix with a shift for each line.
#include <fmt/format.h>

#include "core/description.hpp"
#include "solvers/available.hpp"
#include "solvers/native/systems.hpp"

#if SOLVERBENCH_HAS_CUDA
#include "solvers/cuda/gpu_solver.hpp"
#include "solvers/textbook/thomas_loop.hpp"
#endif

namespace solverbench {
namespace {

template <class T>
class ThomasLoop;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class ThomasLoop final : public GpuSolver {
 public:
  using GpuSolver::GpuSolver;

  void solve() override { check(queue_thomas_loop(systems_, ratios_, stream), "the Thomas loop"); }

 private:
  solverbench_systems systems_ = systems_of(in);
  void* ratios_ = allocate<Real<T>>(in.n * in.rhs);
};
#endif

}  // namespace

Catalog textbook_thomas() {
  Description thomas{.routine = "thomas_loop",
                     .example = "solvers/textbook/thomas_loop.cu",
                     .library = Library::textbook,
                     .family = Family::gtsv,
                     .takes = {.many_rhs = true, .shifts = Shifts::always, .any_strides = true},
                     .needs = {.dominant = true},
                     .overwrites = {Input::b},
                     .make = factory<ThomasLoop, SOLVERBENCH_HAS_CUDA>()};
  Catalog variants;
  for (const Layout layout : {Layout::strided, Layout::middle, Layout::interleaved}) {
    thomas.name = fmt::format("textbook_thomas_{}", name_of(layout));
    thomas.takes.layout = layout;
    variants.push_back(thomas);
  }
  return variants;
}

}  // namespace solverbench
