// A matrix of square blocks times a vector: whole, and through a mask of block rows.
#include <numeric>

#include "solvers/cusparse/library.hpp"

namespace solverbench {
namespace {

template <class T>
class Bsrmv;

#if SOLVERBENCH_HAS_BSRMV
template <class T>
class Bsrmv final : public CusparseSolver {
 public:
  Bsrmv(const Operands& operands, bool masked) : CusparseSolver(operands) {
    if (!masked) return;
    std::vector<int> every_row(rows_);
    std::iota(every_row.begin(), every_row.end(), to_int(in.options.base));
    mask_ = on_device(every_row);
  }

  void solve() override {
    if (mask_ == nullptr) {
      check(NVIDIA_ROUTINE(T, cusparse, bsrmv)(
                handle, direction_of(in.matrix.block), operation_of(in), rows_, rows_,
                to_int(in.matrix.entries), &alpha_, properties_, arrays_.values(),
                in.matrix.row_start, in.matrix.column, to_int(in.matrix.block.size), arrays_.b(),
                &beta_, arrays_.x()),
            "bsrmv");
      return;
    }
    const int* starts = in.matrix.row_start;
    check(NVIDIA_ROUTINE(T, cusparse, bsrxmv)(
              handle, direction_of(in.matrix.block), operation_of(in), rows_, rows_, rows_,
              to_int(in.matrix.entries), &alpha_, properties_, arrays_.values(), mask_, starts,
              starts + 1, in.matrix.column, to_int(in.matrix.block.size), arrays_.b(), &beta_,
              arrays_.x()),
          "bsrxmv");
  }

 private:
  CudaArrays<T> arrays_{in};
  CudaValue<T> alpha_ = cuda_value<T>(in.product.alpha), beta_ = cuda_value<T>(in.product.beta);
  int rows_ = block_rows(in);
  const int* mask_ = nullptr;
  MatrixProperties properties_{in.options};
};
#endif

Description describe_bsrmv(const std::string& routine, Block block) {
  return {.name = "cusparse_" + routine + "_" + std::to_string(block.size) +
                  (block.by_columns ? "_column" : "_row"),
          .routine = "cusparse<t>" + routine,
          .example = "solvers/cusparse/bsrmv.cpp",
          .library = Library::cusparse,
          .family = Family::spmv,
          .takes = {.format = Format::bsr, .block = block},
          .pivots = true,
          .limits = {.operations = {Operation::n}},
          .make = factory<Bsrmv, SOLVERBENCH_HAS_BSRMV>(routine == "bsrxmv")};
}

}  // namespace

Catalog cusparse_bsrmv() {
  return {describe_bsrmv("bsrmv", {2, false}), describe_bsrmv("bsrxmv", {2, false}),
          describe_bsrmv("bsrmv", {3, true}), describe_bsrmv("bsrxmv", {3, true})};
}

}  // namespace solverbench
