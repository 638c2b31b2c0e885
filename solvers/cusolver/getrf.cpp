// Dense LU: the baseline that a sparse solver must beat on a small matrix.
#include "solvers/cusolver/library.hpp"

#if SOLVERBENCH_HAS_CUDA
#include <cusolverDn.h>
#endif

namespace solverbench {
namespace {

template <class T>
class Getrf;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class Getrf final : public GpuSolver {
 public:
  explicit Getrf(const Operands& operands) : GpuSolver(operands) {
    check(cusolverDnCreate(handle_.out()), "cusolverDnCreate");
    check(cusolverDnSetStream(handle_, stream), "cusolverDnSetStream");
    int count = 0;
    check(NVIDIA_ROUTINE(T, cusolverDn, getrf_bufferSize)(handle_, n_, n_, arrays_.values(), n_,
                                                          &count),
          "getrf_bufferSize");
    work_ = allocate<CudaValue<T>>(count);
  }

  void factor() override {
    check(NVIDIA_ROUTINE(T, cusolverDn, getrf)(handle_, n_, n_, arrays_.values(), n_, work_,
                                               pivots_, info_),
          "getrf");
  }

  void solve() override {
    check(NVIDIA_ROUTINE(T, cusolverDn, getrs)(handle_, CUBLAS_OP_N, n_, to_int(in.rhs),
                                               arrays_.values(), n_, pivots_, arrays_.b(),
                                               to_int(in.layout.column_stride), info_ + 1),
          "getrs");
  }

  Outcome outcome() override {
    const std::vector<int> info = download<int>(info_, 2);
    if (info[0] < 0 || info[1] < 0) check(CUSOLVER_STATUS_INVALID_VALUE, "getrf or getrs");
    return info[0] == 0 ? Outcome{} : Outcome{info[0] - 1};
  }

 private:
  CudaArrays<T> arrays_{in};
  int n_ = to_int(in.n);
  Owned<cusolverDnHandle_t, cusolverDnDestroy> handle_;
  CudaValue<T>* work_ = nullptr;
  int* pivots_ = allocate<int>(in.n);
  int* info_ = on_device(std::vector<int>(2));
};
#endif

}  // namespace

Catalog cusolver_getrf() {
  return {{.name = "cusolver_getrf",
           .routine = "cusolverDn<t>getrf, cusolverDn<t>getrs",
           .example = "examples/calls/getrf.cpp",
           .library = Library::cusolver,
           .family = Family::general,
           .takes = {.format = Format::dense, .many_rhs = true},
           .pivots = true,
           .reports_zero_column = true,
           .limits = {.max_n = most_dense_rows},
           .phases = {Phase::factor, Phase::solve},
           .overwrites = {Input::values, Input::b},
           .make = factory<Getrf, SOLVERBENCH_HAS_CUDA>()}};
}

}  // namespace solverbench
