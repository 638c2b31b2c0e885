// Dense LU in a narrow type, refined until the answer is as good as double precision gives.
#include "solvers/cusolver/library.hpp"

#if SOLVERBENCH_HAS_CUDA
#include <cusolverDn.h>
#endif

namespace solverbench {
namespace {

template <class T>
class Gesv;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class Gesv final : public GpuSolver {
 public:
  Gesv(const Operands& operands, NarrowType factors)
      : GpuSolver(operands), in_half_(factors == NarrowType::f16) {
    check(cusolverDnCreate(handle_.out()), "cusolverDnCreate");
    check(cusolverDnSetStream(handle_, stream), "cusolverDnSetStream");
    if constexpr (is_complex<T>) {
      call(in_half_ ? cusolverDnZKgesv_bufferSize : cusolverDnZCgesv_bufferSize, &bytes_);
    } else {
      call(in_half_ ? cusolverDnDHgesv_bufferSize : cusolverDnDSgesv_bufferSize, &bytes_);
    }
    workspace(bytes_);
  }

  void solve() override {
    if constexpr (is_complex<T>) {
      call(in_half_ ? cusolverDnZKgesv : cusolverDnZCgesv, bytes_, &iterations_, info_);
    } else {
      call(in_half_ ? cusolverDnDHgesv : cusolverDnDSgesv, bytes_, &iterations_, info_);
    }
  }

  Outcome outcome() override {
    const int info = download<int>(info_, 1)[0];
    if (info < 0) check(CUSOLVER_STATUS_INVALID_VALUE, "gesv");
    if (info > 0) return {.singular_row = info - 1};
    // A negative count says that it gave up, and factored in double precision.
    return {.iterations = iterations_ >= 0 ? std::optional<Index>(iterations_) : std::nullopt};
  }

 private:
  void call(auto routine, auto... rest) {
    const CudaArrays<Double<T>> arrays(in);
    const int n = to_int(in.n);
    const int stride = to_int(in.layout.column_stride);
    check(routine(handle_, n, to_int(in.rhs), arrays.values(), n, pivots_, arrays.b(), stride,
                  arrays.x(), stride, workspace(), rest...),
          "gesv");
  }

  bool in_half_;
  Owned<cusolverDnHandle_t, cusolverDnDestroy> handle_;
  std::size_t bytes_ = 0;
  int iterations_ = 0;
  int* pivots_ = allocate<int>(in.n);
  int* info_ = on_device(std::vector<int>(1));
};
#endif

KnownFault refinement_ignores_small_rows() {
  return {"its refinement stops when the large rows are solved, and leaves the small ones inexact",
          {"cusolver", {11, 0}, {13, 0}},
          [](const ProblemKey&, const Traits& traits) { return traits.uneven_rows; },
          [](const ProblemKey&, const Verdict& verdict) {
            constexpr double half_precision = 0x1p-11;
            return verdict.symptom == Symptom::large_residual && !verdict.cause() &&
                   verdict.forward_error.value_or(1) < half_precision;
          }};
}

Description describe_gesv(NarrowType factors) {
  const bool in_half = factors == NarrowType::f16;
  return {.name = "cusolver_gesv_" + std::string(name_of(factors)),
          .routine =
              in_half ? "cusolverDnDHgesv, cusolverDnZKgesv" : "cusolverDnDSgesv, cusolverDnZCgesv",
          .example = "solvers/cusolver/gesv.cpp",
          .library = Library::cusolver,
          .family = Family::general,
          .takes = {.format = Format::dense, .many_rhs = true},
          .pivots = true,
          .limits = {.types = {ValueType::f64, ValueType::c128}, .max_n = most_dense_rows},
          .blocking = {Phase::solve},
          .overwrites = {Input::values},
          .faults = {refinement_ignores_small_rows()},
          .make = factory<Gesv, SOLVERBENCH_HAS_CUDA>(factors)};
}

}  // namespace

Catalog cusolver_gesv() { return {describe_gesv(NarrowType::f32), describe_gesv(NarrowType::f16)}; }

}  // namespace solverbench
