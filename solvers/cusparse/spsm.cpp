// A sparse triangular solve with many right-hand sides.
#include "solvers/cusparse/generic.hpp"

namespace solverbench {
namespace {

template <class T>
class Spsm;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class Spsm final : public CusparseSolver {
 public:
  using CusparseSolver::CusparseSolver;

  void analyze() override {
    check(cusparseSpSM_createDescr(analysis_.out()), "cusparseSpSM_createDescr");
    std::size_t bytes = 0;
    call(cusparseSpSM_bufferSize, &bytes);
    call(cusparseSpSM_analysis, workspace(bytes));
  }

  void factor() override {
#if SOLVERBENCH_HAS_SPSM_UPDATE
    check(cusparseSpSM_updateMatrix(handle, analysis_, in.matrix.values,
                                    CUSPARSE_SPSM_UPDATE_GENERAL),
          "cusparseSpSM_updateMatrix");
#else
    analyze();  // Before CUDA 12.4, new values need a new analysis.
#endif
  }

  void solve() override { call(cusparseSpSM_solve); }

 private:
  void call(auto routine, auto... last) {
    check(routine(handle, operation_of(in), CUSPARSE_OPERATION_NON_TRANSPOSE, alpha.address(), a_,
                  b_, x_, data_type(in.type), CUSPARSE_SPSM_ALG_DEFAULT, analysis_, last...),
          "cusparseSpSM");
  }

  SparseDescriptor a_{in};
  DenseDescriptor b_{in, in.b, in.rhs, in.layout.column_stride},
      x_{in, in.x, in.rhs, in.layout.column_stride};
  Owned<cusparseSpSMDescr_t, cusparseSpSM_destroyDescr> analysis_;
};
#endif

}  // namespace

Catalog cusparse_spsm() {
  constexpr bool can_update = is_described(SOLVERBENCH_HAS_SPSM_UPDATE);
  return {{.name = "cusparse_spsm_csr",
           .routine = "cusparseSpSM",
           .example = "examples/calls/spsm.cpp",
           .library = Library::cusparse,
           .family = Family::trsv,
           .takes = {.format = Format::csr, .many_rhs = true},
           .pivots = true,
           .needs = {.full_diagonal = true},
           .limits = {.max_unknowns = Limits::int_max},
           .phases = can_update ? three_phases : std::set{Phase::factor, Phase::solve},
           .blocking = {can_update ? Phase::analyze : Phase::factor},
           .make = factory<Spsm, SOLVERBENCH_HAS_CUDA>()}};
}

}  // namespace solverbench
