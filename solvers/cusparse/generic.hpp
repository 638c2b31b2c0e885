// The descriptors of cuSPARSE's generic interface.
#pragma once

#include "solvers/cusparse/library.hpp"

namespace solverbench {

/// Whether a description counts on an optional routine. With no toolkit, it describes the newest.
constexpr bool is_described(int has_routine) { return has_routine >= SOLVERBENCH_HAS_CUDA; }

/// A slice of sliced ELL has a warp's rows.
inline Block block_for(Format format) { return {format == Format::sliced_ell ? 32 : 1}; }

/// Sliced ELL came with CUDA 12.1.
inline Description::Factory if_supported(Format format, const Description::Factory& make) {
  return format != Format::sliced_ell || SOLVERBENCH_HAS_SLICED_ELL != 0 ? make : nullptr;
}

/// For adapters that are built from others.
Description describe_spsv(Format format);
Description describe_repeatable_spmv();
Description describe_native_trsv();

#if SOLVERBENCH_HAS_CUDA
struct SparseDescriptor : Owned<cusparseSpMatDescr_t, cusparseDestroySpMat> {
  explicit SparseDescriptor(const Operands& in) {
    check(create(in), "creating a sparse matrix");
    if (!is_triangular(in.family)) return;
    auto fill = fill_of(in.options);
    auto diagonal = diagonal_of(in.options);
    check(cusparseSpMatSetAttribute(*this, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill),
          "setting the fill mode");
    check(cusparseSpMatSetAttribute(*this, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal),
          "setting the diagonal type");
  }

 private:
  cusparseStatus_t create(const Operands& in) {
    constexpr auto index = CUSPARSE_INDEX_32I;
    const auto base = base_of(in.options);
    const auto type = data_type(in.type);
    if (in.matrix.format == Format::coo) {
      return cusparseCreateCoo(out(), in.n, in.n, in.matrix.entries, in.matrix.row,
                               in.matrix.column, in.matrix.values, index, base, type);
    }
#if SOLVERBENCH_HAS_SLICED_ELL
    if (in.matrix.format == Format::sliced_ell) {
      return cusparseCreateSlicedEll(out(), in.n, in.n, in.matrix.entries, in.matrix.stored,
                                     in.matrix.block.size, in.matrix.row_start, in.matrix.column,
                                     in.matrix.values, index, index, base, type);
    }
#endif
    return cusparseCreateCsr(out(), in.n, in.n, in.matrix.entries, in.matrix.row_start,
                             in.matrix.column, in.matrix.values, index, index, base, type);
  }
};

/// Follows an operand, which an enclosing solver may point elsewhere between calls.
class VectorDescriptor {
 public:
  VectorDescriptor(const Operands& in, void* const& values) : values_(values) {
    check(cusparseCreateDnVec(vector_.out(), in.n, values, data_type(in.type)),
          "cusparseCreateDnVec");
  }

  operator cusparseDnVecDescr_t() const {
    check(cusparseDnVecSetValues(vector_, values_), "cusparseDnVecSetValues");
    return vector_;
  }

 private:
  void* const& values_;
  Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec> vector_;
};

struct DenseDescriptor : Owned<cusparseDnMatDescr_t, cusparseDestroyDnMat> {
  DenseDescriptor(const Operands& in, void* values, Index columns, Index stride) {
    check(cusparseCreateDnMat(out(), in.n, columns, stride, values, data_type(in.type),
                              CUSPARSE_ORDER_COL),
          "cusparseCreateDnMat");
  }
};
#endif

}  // namespace solverbench
