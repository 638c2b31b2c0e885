// Dense LU on a batch of small matrices.
#include "solvers/cublas/library.hpp"

namespace solverbench {
namespace {

template <class T>
class GetrfBatched;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class GetrfBatched final : public GpuSolver {
 public:
  using GpuSolver::GpuSolver;

  void factor() override {
    check(NVIDIA_ROUTINE(T, cublas, getrfBatched)(handle_, n_, matrices_, n_, pivots_, info_,
                                                  to_int(in.batch)),
          "getrfBatched");
  }

  void solve() override {
    int bad_argument = 0;
    check(NVIDIA_ROUTINE(T, cublas, getrsBatched)(
              handle_, CUBLAS_OP_N, n_, to_int(in.rhs), matrices_, n_, pivots_, columns_,
              to_int(in.layout.column_stride), &bad_argument, to_int(in.batch)),
          "getrsBatched");
    if (bad_argument != 0) check(CUBLAS_STATUS_INVALID_VALUE, "getrsBatched");
  }

  Outcome outcome() override {
    for (const int info : download<int>(info_, in.batch)) {
      if (info > 0) return {.singular_row = info - 1};
    }
    return {};
  }

 private:
  CudaValue<T>** one_for_each_system(CudaValue<T>* first, Index step) const {
    std::vector<CudaValue<T>*> pointers(in.batch);
    for (Index system = 0; system < in.batch; ++system) pointers[system] = first + system * step;
    return on_device(pointers);
  }

  CudaArrays<T> arrays_{in};
  int n_ = to_int(in.n);
  CublasHandle handle_{stream};
  CudaValue<T>** matrices_ = one_for_each_system(arrays_.values(), in.matrix.stored);
  CudaValue<T>** columns_ = one_for_each_system(arrays_.b(), in.rhs* in.layout.column_stride);
  int *pivots_ = allocate<int>(in.n * in.batch), *info_ = allocate<int>(in.batch);
};
#endif

KnownFault underflowing_complex_pivot() {
  return {"it takes a complex pivot for zero when its square underflows",
          {"cublas", {12, 9}, {14, 0}},
          [](const ProblemKey& key, const Traits& traits) {
            return has_imaginary_part(key.type) && traits.extreme_scale && traits.largest_entry < 1;
          },
          [](const ProblemKey&, const Verdict& verdict) {
            return verdict.symptom == Symptom::reported_pivot;
          }};
}

}  // namespace

Catalog cublas_getrf_batched() {
  return {{.name = "cublas_getrf_batched",
           .routine = "cublas<t>getrfBatched, cublas<t>getrsBatched",
           .example = "examples/calls/getrf_batched.cpp",
           .library = Library::cublas,
           .family = Family::general,
           .takes = {.format = Format::dense, .layout = Layout::strided, .many_rhs = true},
           .pivots = true,
           .reports_zero_column = true,
           // One block works on a whole matrix.
           .limits = {.max_n = 1025},
           .phases = {Phase::factor, Phase::solve},
           .overwrites = {Input::values, Input::b},
           .faults = {underflowing_complex_pivot()},
           .make = factory<GetrfBatched, SOLVERBENCH_HAS_CUDA>()}};
}

}  // namespace solverbench
