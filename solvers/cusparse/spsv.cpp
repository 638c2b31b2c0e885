// A sparse triangular solve with one right-hand side, in three formats.
#include "solvers/cusparse/generic.hpp"

namespace solverbench {
namespace {

/// On sliced ELL, cusparseSpSV_updateMatrix reads out of bounds and spoils the matrix.
bool can_update(Format format) {
  return is_described(SOLVERBENCH_HAS_SPSV_UPDATE) && format != Format::sliced_ell;
}

template <class T>
class Spsv;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class Spsv final : public CusparseSolver {
 public:
  using CusparseSolver::CusparseSolver;

  void analyze() override {
    check(cusparseSpSV_createDescr(analysis_.out()), "cusparseSpSV_createDescr");
    std::size_t bytes = 0;
    call(cusparseSpSV_bufferSize, &bytes);
    call(cusparseSpSV_analysis, workspace(bytes));
  }

  /// The analysis keeps a copy of the values, so without this a solve would use the old ones.
  void factor() override {
    if (!can_update(in.matrix.format)) return analyze();
#if SOLVERBENCH_HAS_SPSV_UPDATE
    check(cusparseSpSV_updateMatrix(handle, analysis_, in.matrix.values,
                                    CUSPARSE_SPSV_UPDATE_GENERAL),
          "cusparseSpSV_updateMatrix");
#endif
  }

  void solve() override { call(cusparseSpSV_solve); }

 private:
  void call(auto routine, auto... last) {
    check(routine(handle, operation_of(in), alpha.address(), a_, b_, x_, data_type(in.type),
                  CUSPARSE_SPSV_ALG_DEFAULT, analysis_, last...),
          "cusparseSpSV");
  }

  SparseDescriptor a_{in};
  VectorDescriptor b_{in, in.b}, x_{in, in.x};
  Owned<cusparseSpSVDescr_t, cusparseSpSV_destroyDescr> analysis_;
};
#endif

}  // namespace

Description describe_spsv(Format format) {
  return {.name = "cusparse_spsv_" + std::string(name_of(format)),
          .routine = "cusparseSpSV",
          .example = "examples/calls/spsv.cpp",
          .library = Library::cusparse,
          .family = Family::trsv,
          .takes = {.format = format, .block = block_for(format)},
          .pivots = true,
          // It takes a missing diagonal entry as 1, and divides by a zero, both in silence.
          .needs = {.full_diagonal = true},
          .phases = can_update(format) ? three_phases : std::set{Phase::factor, Phase::solve},
          .blocking = {can_update(format) ? Phase::analyze : Phase::factor},
          .make = if_supported(format, factory<Spsv, SOLVERBENCH_HAS_CUDA>())};
}

Catalog cusparse_spsv() {
  return {describe_spsv(Format::csr), describe_spsv(Format::coo),
          describe_spsv(Format::sliced_ell)};
}

}  // namespace solverbench
