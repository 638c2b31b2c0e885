// This project's sparse triangular solver.
#include "core/description.hpp"
#include "solvers/available.hpp"

#if SOLVERBENCH_HAS_CUDA
#include "solvers/native/library.hpp"
#endif

namespace solverbench {
namespace {

template <class T>
class Triangular;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class Triangular final : public GpuSolver {
 public:
  using GpuSolver::GpuSolver;

  void analyze() override {
    const Options& options = in.options;
    solver_.emplace(
        solverbench_triangle{.upper = options.triangle == Triangle::upper ? 1 : 0,
                             .unit_diagonal = options.diagonal == Diagonal::unit ? 1 : 0,
                             .operation = static_cast<std::int32_t>(options.operation),
                             .base = static_cast<std::int32_t>(options.base),
                             .n = in.n,
                             .entries = in.matrix.entries,
                             .row_start = in.matrix.row_start,
                             .column = in.matrix.column},
        stream);
    workspace(bytes_ = solver_->workspace_bytes(in.rhs));
  }

  void factor() override { solver_->update(arrays_.values(), stream); }

  void solve() override {
    solver_->solve(arrays_.b(), arrays_.x(), workspace(), bytes_, stream, in.rhs,
                   in.layout.column_stride);
  }

  Outcome outcome() override {
    const Index row = solver_->facts(stream).zero_diagonal;
    return row < 0 ? Outcome{} : Outcome{row};
  }

 private:
  Arrays<T> arrays_{in};
  std::optional<kernels::Triangular<T>> solver_;
  std::size_t bytes_ = 0;
};
#endif

}  // namespace

Description describe_native_trsv() {
  return {.name = "native_trsv",
          .routine = "solverbench_triangle_solve",
          .example = "docs/kernels.md#using-them",
          .library = Library::native,
          .family = Family::trsv,
          .takes = {.format = Format::csr, .many_rhs = true},
          .pivots = true,
          .reports_zero_column = true,
          .limits = {.max_n = Index{1} << 28},
          .phases = three_phases,
          .blocking = {Phase::analyze},
          .make = factory<Triangular, SOLVERBENCH_HAS_CUDA>()};
}

Catalog native_triangular() { return {describe_native_trsv()}; }

}  // namespace solverbench
