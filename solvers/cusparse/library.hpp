// What every cuSPARSE adapter needs.
#pragma once

#include "core/description.hpp"
#include "solvers/available.hpp"
#include "solvers/typed.hpp"

#if SOLVERBENCH_HAS_CUDA
#include <cusparse.h>

#include "solvers/cuda/gpu_solver.hpp"

namespace solverbench {

inline void check(cusparseStatus_t status, std::string_view call) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  const bool cannot_run_here =
      status == CUSPARSE_STATUS_ALLOC_FAILED || status == CUSPARSE_STATUS_NOT_SUPPORTED;
  throw CaseStopped(cannot_run_here ? Status::skipped : Status::error,
                    fmt::format("{} returned {}", call, cusparseGetErrorName(status)));
}

/// Some routines refuse the conjugate transpose of a real matrix, which is its transpose.
inline cusparseOperation_t operation_of(const Operands& in) {
  if (in.options.operation == Operation::n) return CUSPARSE_OPERATION_NON_TRANSPOSE;
  return in.options.operation == Operation::c && has_imaginary_part(in.type)
             ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
             : CUSPARSE_OPERATION_TRANSPOSE;
}

inline cusparseIndexBase_t base_of(const Options& options) {
  return options.base == 0 ? CUSPARSE_INDEX_BASE_ZERO : CUSPARSE_INDEX_BASE_ONE;
}

inline cusparseFillMode_t fill_of(const Options& options) {
  return options.triangle == Triangle::lower ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER;
}

inline cusparseDiagType_t diagonal_of(const Options& options) {
  return options.diagonal == Diagonal::unit ? CUSPARSE_DIAG_TYPE_UNIT : CUSPARSE_DIAG_TYPE_NON_UNIT;
}

inline cusparseDirection_t direction_of(Block block) {
  return block.by_columns ? CUSPARSE_DIRECTION_COLUMN : CUSPARSE_DIRECTION_ROW;
}

inline int block_rows(const Operands& in) { return to_int((in.n - 1) / in.matrix.block.size + 1); }

/// How the older routines, and cuSOLVER's, are told of a matrix's options.
struct MatrixProperties : Owned<cusparseMatDescr_t, cusparseDestroyMatDescr> {
  explicit MatrixProperties(const Options& options = {}) {
    check(cusparseCreateMatDescr(out()), "cusparseCreateMatDescr");
    check(cusparseSetMatIndexBase(*this, base_of(options)), "cusparseSetMatIndexBase");
    check(cusparseSetMatFillMode(*this, fill_of(options)), "cusparseSetMatFillMode");
    check(cusparseSetMatDiagType(*this, diagonal_of(options)), "cusparseSetMatDiagType");
  }
};

/// The answer to a zero-pivot query, which waits for the device.
inline std::optional<Index> zero_pivot(auto query, cusparseHandle_t handle, auto& info) {
  int position = -1;
  const cusparseStatus_t status = query(handle, info, &position);
  if (status == CUSPARSE_STATUS_ZERO_PIVOT) return position;
  check(status, "the zero-pivot query");
  return std::nullopt;
}

/// A solver with a cuSPARSE handle of its own, on the harness's stream.
class CusparseSolver : public GpuSolver {
 public:
  explicit CusparseSolver(const Operands& operands) : GpuSolver(operands) {
    check(cusparseCreate(handle.out()), "cusparseCreate");
    check(cusparseSetStream(handle, stream), "cusparseSetStream");
  }

 protected:
  Owned<cusparseHandle_t, cusparseDestroy> handle;
  Scalar alpha{in.type, in.product.alpha}, beta{in.type, in.product.beta};
};

}  // namespace solverbench
#endif
