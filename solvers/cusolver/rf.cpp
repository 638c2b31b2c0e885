// LU again on the GPU for new values, in the pivot order of the first matrix.
#include "solvers/cusolver/sparse_library.hpp"

#if SOLVERBENCH_HAS_CUSOLVER_RF
#include <cusolverRf.h>

#include "solvers/cusolver/host_lu.hpp"
#endif

namespace solverbench {
namespace {

template <class T>
class Refactor;

#if SOLVERBENCH_HAS_CUSOLVER_RF
template <class T>
class Refactor final : public CusolverSpSolver {
 public:
  using CusolverSpSolver::CusolverSpSolver;

  void analyze() override {
    HostCsr a{download<int>(in.matrix.row_start, n + 1), download<int>(in.matrix.column, entries),
              download<double>(arrays_.values(), entries)};
    HostLu lu(handle, a);
    if (lu.singularity >= 0) outcome_ = {lu.singularity};
    if (outcome_.singular_row) return;
    upload(p_, lu.p);
    upload(q_, lu.q);
    check(cusolverRfCreate(rf_.out()), "cusolverRfCreate");
    check(cusolverRfSetMatrixFormat(rf_, CUSOLVERRF_MATRIX_FORMAT_CSR,
                                    CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_L),
          "cusolverRfSetMatrixFormat");
    check(cusolverRfSetResetValuesFastMode(rf_, CUSOLVERRF_RESET_VALUES_FAST_MODE_ON),
          "cusolverRfSetResetValuesFastMode");
    check(
        cusolverRfSetupHost(n, entries, a.row_start.data(), a.column.data(), a.values.data(),
                            lu.l.entries(), lu.l.row_start.data(), lu.l.column.data(),
                            lu.l.values.data(), lu.u.entries(), lu.u.row_start.data(),
                            lu.u.column.data(), lu.u.values.data(), lu.p.data(), lu.q.data(), rf_),
        "cusolverRfSetupHost");
    check(cusolverRfAnalyze(rf_), "cusolverRfAnalyze");
  }

  void factor() override {
    if (outcome_.singular_row) return;
    check(cusolverRfResetValues(n, entries, in.matrix.row_start, in.matrix.column, arrays_.values(),
                                p_, q_, rf_),
          "cusolverRfResetValues");
    const cusolverStatus_t status = cusolverRfRefactor(rf_);
    if (status != CUSOLVER_STATUS_ZERO_PIVOT) return check(status, "cusolverRfRefactor");
    outcome_ = {.singular_row = 0, .remark = "cusolverRf does not say which row"};
  }

  void solve() override {
    if (outcome_.singular_row) return;
    check(cusolverRfSolve(rf_, p_, q_, 1, scratch_, n, arrays_.b(), n), "cusolverRfSolve");
  }

  Outcome outcome() override { return outcome_; }

 private:
  Arrays<double> arrays_{in};
  int *p_ = allocate<int>(n), *q_ = allocate<int>(n);
  double* scratch_ = allocate<double>(n);
  Owned<cusolverRfHandle_t, cusolverRfDestroy> rf_;
  Outcome outcome_;
};
#endif

}  // namespace

Catalog cusolver_rf() {
  return {{.name = "cusolver_rf",
           .routine = "cusolverRfRefactor, cusolverRfSolve",
           .example = "solvers/cusolver/rf.cpp",
           .library = Library::cusolver,
           .family = Family::general,
           .takes = {.format = Format::csr},
           .pivots = true,
           .algorithm = {Factorization::lu, Ordering::minimum_degree},
           .limits = {.types = {ValueType::f64},
                      .max_n = most_cusolver_rows,
                      .fill_in =
                          FillInLimit{Factorization::lu, Ordering::minimum_degree, Index{1} << 28}},
           .phases = three_phases,
           .blocking = three_phases,
           .overwrites = {Input::b},
           .make = factory<Refactor, SOLVERBENCH_HAS_CUSOLVER_RF>()}};
}

}  // namespace solverbench
