// This project's tridiagonal and pentadiagonal kernels.
#include <fmt/format.h>

#include "core/description.hpp"
#include "solvers/available.hpp"

#if SOLVERBENCH_HAS_CUDA
#include "solvers/native/library.hpp"
#endif

namespace solverbench {
namespace {

template <class T>
class Banded;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class Banded final : public GpuSolver {
 public:
  Banded(const Operands& operands, bool stable) : GpuSolver(operands) {
    systems_ = {.type = kernels::type_code<T>(),
                .diagonal_count = to_int(in.band.diagonals()),
                .stable = stable ? 1 : 0,
                .n = in.n,
                .inner = in.layout.group,
                .outer = in.batch / in.layout.group,
                .matrix = {in.layout.row_stride, in.layout.column_stride, in.layout.group_stride},
                .b = in.b,
                .x = in.x,
                .vectors = {in.layout.row_stride, in.layout.column_stride, in.layout.group_stride},
                .zero_pivot = allocate<std::int32_t>(in.batch * in.rhs)};
    std::copy(in.diagonals.begin(), in.diagonals.end(), systems_.diagonals);
    if (in.rhs > 1) {
      systems_.inner = in.rhs;
      systems_.outer = in.batch;
      systems_.matrix = {in.layout.row_stride, 0, in.layout.column_stride};
      systems_.vectors.outer = in.rhs * in.layout.column_stride;
    }
    check_kernel(solverbench_banded_workspace(&systems_, &bytes_));
    workspace(bytes_);
  }

  void solve() override {
    check_kernel(solverbench_banded_solve(&systems_, workspace(), bytes_, in.stream));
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
  solverbench_banded systems_{};
  std::size_t bytes_ = 0;
};
#endif

Description describe_banded(Family family, bool stable, Layout layout) {
  constexpr Index any = std::numeric_limits<Index>::max();
  return {.name = fmt::format("native_{}{}_{}", name_of(family), stable ? "_stable" : "",
                              name_of(layout)),
          .routine = "solverbench_banded_solve",
          .example = "docs/kernels.md#using-them",
          .library = Library::native,
          .family = family,
          .takes = {.layout = layout, .many_rhs = layout == Layout::strided},
          .pivots = stable,
          .needs = {.dominant = !stable},
          .reports_zero_column = true,
          .limits = {.max_n = any, .max_columns = any},
          .overwrites = {Input::b},
          .make = factory<Banded, SOLVERBENCH_HAS_CUDA>(stable)};
}

}  // namespace

Catalog native_banded() {
  Catalog variants;
  for (const Family family : {Family::gtsv, Family::gpsv}) {
    for (const Layout layout : {Layout::strided, Layout::middle, Layout::interleaved}) {
      for (const bool stable : {false, true})
        variants.push_back(describe_banded(family, stable, layout));
    }
  }
  return variants;
}

}  // namespace solverbench
