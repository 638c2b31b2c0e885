// Cholesky or LU without fill, on a copy of the matrix's values.
#pragma once

#include "solvers/cusparse/library.hpp"

namespace solverbench {

template <class T>
class IncompleteFactors final : public CusparseSolver {
 public:
  IncompleteFactors(const Operands& operands, bool cholesky)
      : CusparseSolver(operands), cholesky_(cholesky) {}

  /// The two triangular systems to solve. Each ignores what is stored of the other.
  Operands first_triangle() const {
    return triangle({Triangle::lower, cholesky_ ? Diagonal::stored : Diagonal::unit});
  }
  Operands second_triangle() const {
    return triangle(cholesky_ ? Options{.operation = Operation::c} : Options{Triangle::upper});
  }

  void analyze() override {
    copy(factors_, in.matrix.values, in.matrix.entries * Index{sizeof(T)});
    int bytes = 0;
    if (cholesky_) {
      check(cusparseCreateCsric02Info(ic_.out()), "cusparseCreateCsric02Info");
      call(NVIDIA_ROUTINE(T, cusparse, csric02_bufferSize), ic_, &bytes);
      call(NVIDIA_ROUTINE(T, cusparse, csric02_analysis), ic_, policy, workspace(bytes));
    } else {
      check(cusparseCreateCsrilu02Info(ilu_.out()), "cusparseCreateCsrilu02Info");
      call(NVIDIA_ROUTINE(T, cusparse, csrilu02_bufferSize), ilu_, &bytes);
      call(NVIDIA_ROUTINE(T, cusparse, csrilu02_analysis), ilu_, policy, workspace(bytes));
    }
  }

  void factor() override {
    copy(factors_, in.matrix.values, in.matrix.entries * Index{sizeof(T)});
    if (cholesky_) {
      call(NVIDIA_ROUTINE(T, cusparse, csric02), ic_, policy, workspace());
    } else {
      call(NVIDIA_ROUTINE(T, cusparse, csrilu02), ilu_, policy, workspace());
    }
  }

  void solve() override { throw std::logic_error("the triangles are solved by others"); }

  Outcome outcome() override {
    return {cholesky_ ? zero_pivot(cusparseXcsric02_zeroPivot, handle, ic_)
                      : zero_pivot(cusparseXcsrilu02_zeroPivot, handle, ilu_)};
  }

 private:
  static constexpr auto policy = CUSPARSE_SOLVE_POLICY_USE_LEVEL;

  Operands triangle(const Options& options) const {
    Operands part = in;
    part.options = options;
    part.matrix.values = factors_;
    return part;
  }

  void call(auto routine, auto& info, auto... last) {
    check(routine(handle, to_int(in.n), to_int(in.matrix.entries), properties_, factors_,
                  in.matrix.row_start, in.matrix.column, info, last...),
          cholesky_ ? "csric02" : "csrilu02");
  }

  bool cholesky_;
  CudaValue<T>* factors_ = allocate<CudaValue<T>>(in.matrix.entries);
  MatrixProperties properties_;
  Owned<csric02Info_t, cusparseDestroyCsric02Info> ic_;
  Owned<csrilu02Info_t, cusparseDestroyCsrilu02Info> ilu_;
};

}  // namespace solverbench
