// This project's banded kernels.
#include <fmt/format.h>

#include "core/description.hpp"
#include "solvers/available.hpp"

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
    const auto strides_of = [](const ArrayLayout& layout) {
      return solverbench_strides{layout.row_stride, layout.column_stride, layout.group_stride};
    };
    systems_ = {.type = kernels::type_code<T>(),
                .lower = to_int(in.band.lower),
                .upper = to_int(in.band.upper),
                .options = (variant.pivots ? 0 : SOLVERBENCH_WITHOUT_PIVOTING) |
                           (in.band.periodic ? SOLVERBENCH_WITH_CORNERS : 0),
                .n = in.n,
                .inner = in.layout.group,
                .outer = in.layout.columns / in.layout.group,
                .matrix = strides_of(in.diagonal_layout),
                .b = in.b,
                .x = in.x,
                .vectors = strides_of(in.layout),
                .zero_pivot = allocate<std::int32_t>(in.batch * in.rhs)};
    std::copy(in.diagonals.begin(), in.diagonals.end(), systems_.diagonals);
    if (in.rhs > 1) systems_.matrix = {in.diagonal_layout.row_stride, 0, 0};
    if (in.rhs > 1 && in.batch > 1) {
      systems_.inner = in.rhs;
      systems_.outer = in.batch;
      systems_.matrix.outer = in.diagonal_layout.column_stride;
      systems_.vectors.outer = in.layout.offset(in.rhs, 0);
    }
    check_kernel(solverbench_systems_workspace(&systems_, &bytes_));
    workspace(bytes_);
  }

  void factor() override { call(solverbench_systems_factor); }

  void solve() override {
    call(variant_.keeps_factors ? solverbench_systems_solve_factored : solverbench_systems_solve);
  }

  Outcome outcome() override {
    const auto flags = download<std::int32_t>(systems_.zero_pivot, in.batch * in.rhs);
    const Index column =
        std::find(flags.begin(), flags.end(), SOLVERBENCH_ZERO_PIVOT) - flags.begin();
    if (column == std::ssize(flags)) {
      const bool cancelled =
          std::count(flags.begin(), flags.end(), SOLVERBENCH_CANCELLED_PIVOT) > 0;
      return {.remark = cancelled ? "it did say that a last pivot cancelled to zero" : ""};
    }
    return {
        .singular_row = 0,
        .remark = fmt::format("in system {}; the kernel does not say which row", column / in.rhs)};
  }

 private:
  void call(auto routine) { check_kernel(routine(&systems_, workspace(), bytes_, in.stream)); }

  BandedVariant variant_;
  solverbench_systems systems_{};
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
