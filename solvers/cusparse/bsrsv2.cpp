// A triangular solve on square blocks.
#include <fmt/format.h>

#include "solvers/cusparse/library.hpp"

namespace solverbench {
namespace {

template <class T>
class Bsrsv2;

#if SOLVERBENCH_HAS_BSRSV2
template <class T>
class Bsrsv2 final : public CusparseSolver {
 public:
  Bsrsv2(const Operands& operands, bool use_levels)
      : CusparseSolver(operands),
        policy_(use_levels ? CUSPARSE_SOLVE_POLICY_USE_LEVEL : CUSPARSE_SOLVE_POLICY_NO_LEVEL) {}

  void analyze() override {
    check(cusparseCreateBsrsv2Info(info_.out()), "cusparseCreateBsrsv2Info");
    int bytes = 0;
    call(NVIDIA_ROUTINE(T, cusparse, bsrsv2_bufferSize), &bytes);
    call(NVIDIA_ROUTINE(T, cusparse, bsrsv2_analysis), policy_, workspace(bytes));
    lacks_a_block_ = outcome().singular_row.has_value();
  }

  void solve() override {
    if (lacks_a_block_) return;
    check(NVIDIA_ROUTINE(T, cusparse, bsrsv2_solve)(
              handle, direction_of(in.matrix.block), operation_of(in), block_rows(in),
              to_int(in.matrix.entries), &alpha_, properties_, arrays_.values(),
              in.matrix.row_start, in.matrix.column, to_int(in.matrix.block.size), info_,
              arrays_.b(), arrays_.x(), policy_, workspace()),
          "bsrsv2_solve");
  }

  /// A missing block shows after the analysis, and a stored zero only after a solve.
  Outcome outcome() override {
    const auto block = zero_pivot(cusparseXbsrsv2_zeroPivot, handle, info_);
    if (!block) return {};
    return {.singular_row = (*block - in.options.base) * in.matrix.block.size};
  }

 private:
  void call(auto routine, auto... last) {
    check(routine(handle, direction_of(in.matrix.block), operation_of(in), block_rows(in),
                  to_int(in.matrix.entries), properties_, arrays_.values(), in.matrix.row_start,
                  in.matrix.column, to_int(in.matrix.block.size), info_, last...),
          "bsrsv2");
  }

  CudaArrays<T> arrays_{in};
  CudaValue<T> alpha_ = cuda_value<T>(in.product.alpha);
  cusparseSolvePolicy_t policy_;
  MatrixProperties properties_{in.options};
  Owned<bsrsv2Info_t, cusparseDestroyBsrsv2Info> info_;
  bool lacks_a_block_ = false;
};
#endif

Description describe_bsrsv2(Block block, bool use_levels) {
  return {
      .name = fmt::format("cusparse_bsrsv2_{}_{}_{}", block.size,
                          block.by_columns ? "column" : "row", use_levels ? "level" : "nolevel"),
      .routine = "cusparse<t>bsrsv2",
      .example = "solvers/cusparse/bsrsv2.cpp",
      .library = Library::cusparse,
      .family = Family::trsv,
      .takes = {.format = Format::bsr, .block = block},
      .pivots = true,
      .reports_zero_column = true,
      .algorithm = {.schedules_levels = use_levels},
      .phases = {Phase::analyze, Phase::solve},
      .blocking = {Phase::analyze},
      .make = factory<Bsrsv2, SOLVERBENCH_HAS_BSRSV2>(use_levels)};
}

}  // namespace

Catalog cusparse_bsrsv2() {
  Catalog variants;
  for (const Index size : {2, 3, 5}) {
    for (const bool by_columns : {false, true}) {
      for (const bool use_levels : {true, false}) {
        variants.push_back(describe_bsrsv2({size, by_columns}, use_levels));
      }
    }
  }
  return variants;
}

}  // namespace solverbench
