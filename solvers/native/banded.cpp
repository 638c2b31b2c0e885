// This project's banded kernels.
#include <fmt/format.h>

#include "core/description.hpp"
#include "solvers/available.hpp"
#include "solvers/native/systems.hpp"

#if SOLVERBENCH_HAS_CUDA
#include "solvers/native/library.hpp"
#endif

namespace solverbench {
namespace {

struct BandedVariant {
  bool pivots;  ///< Where it is needed, as the default call does.
  bool keeps_factors;
};

template <class T>
class Banded;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class Banded final : public GpuSolver {
 public:
  Banded(const Operands& operands, BandedVariant variant) : GpuSolver(operands), variant_(variant) {
    if (!variant.pivots) systems_.options |= SOLVERBENCH_WITHOUT_PIVOTING;
    systems_.zero_pivot = allocate<std::int32_t>(in.batch * in.rhs);
    check_kernel(solverbench_systems_workspace(&systems_, &bytes_));
    workspace(bytes_);
  }

  void factor() override { call(solverbench_systems_factor); }

  void solve() override {
    call(variant_.keeps_factors ? solverbench_systems_solve_factored : solverbench_systems_solve);
  }

  Outcome outcome() override {
    return outcome_of(download<std::int32_t>(systems_.zero_pivot, in.batch * in.rhs), in);
  }

 private:
  void call(auto routine) { check_kernel(routine(&systems_, workspace(), bytes_, in.stream)); }

  BandedVariant variant_;
  solverbench_systems systems_ = systems_of(in);
  std::size_t bytes_ = 0;
};
#endif

Description describe_banded(Family family, BandedVariant variant, Layout layout) {
  constexpr Index any = std::numeric_limits<Index>::max();
  const bool pivots = variant.pivots;
  const char* const factored = variant.keeps_factors ? "_factored" : "";
  Description solver{.name = fmt::format("native_{}{}{}_{}", name_of(family),
                                         pivots ? "_stable" : "", factored, name_of(layout)),
                     .routine = fmt::format("solverbench_systems_solve{}{}", factored,
                                            pivots ? "" : " with SOLVERBENCH_WITHOUT_PIVOTING"),
                     .example = "docs/kernels.md#using-them",
                     .library = Library::native,
                     .family = family,
                     .takes = {.layout = layout,
                               .many_rhs = true,
                               .corners = has_fixed_width(family) ? Corners::too : Corners::never,
                               .shifts = Shifts::too,
                               .any_strides = true},
                     .pivots = pivots,
                     .needs = {.dominant = !pivots},
                     .reports_zero_column = true,
                     .limits = {.max_n = any, .max_columns = any},
                     .overwrites = {Input::b},
                     .make = factory<Banded, SOLVERBENCH_HAS_CUDA>(variant)};
  if (!variant.keeps_factors) return solver;
  solver.example = "docs/grid.md#the-call";
  solver.phases = {Phase::factor, Phase::solve};
  // Beyond these, no type keeps its factors, and it is the plain variant under another name.
  solver.limits.max_n = 2048;
  solver.limits.takes_batch = false;
  return solver;
}

}  // namespace

Catalog native_banded() {
  Catalog variants;
  for (const Family family : families_where(is_banded)) {
    for (const Layout layout : {Layout::strided, Layout::middle, Layout::interleaved}) {
      for (const bool keeps_factors : {false, true}) {
        for (const bool pivots : {false, true}) {
          if (!keeps_factors || has_fixed_width(family))
            variants.push_back(describe_banded(family, {pivots, keeps_factors}, layout));
        }
      }
    }
  }
  return variants;
}

}  // namespace solverbench
