// A batch of pentadiagonal systems with the same row of each side by side, by QR.
#include "solvers/cusparse/faults.hpp"
#include "solvers/cusparse/library.hpp"

namespace solverbench {
namespace {

template <class T>
class Gpsv;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class Gpsv final : public CusparseSolver {
 public:
  explicit Gpsv(const Operands& operands) : CusparseSolver(operands) {
    std::size_t bytes = 0;
    call(NVIDIA_ROUTINE(T, cusparse, gpsvInterleavedBatch_bufferSizeExt), &bytes);
    workspace(bytes);
  }

  void solve() override { call(NVIDIA_ROUTINE(T, cusparse, gpsvInterleavedBatch), workspace()); }

 private:
  void call(auto routine, auto last) {
    constexpr int qr = 0;
    check(routine(handle, qr, to_int(in.n), arrays_.diagonal(-2), arrays_.diagonal(-1),
                  arrays_.diagonal(0), arrays_.diagonal(1), arrays_.diagonal(2), arrays_.b(),
                  to_int(in.batch), last),
          "gpsvInterleavedBatch");
  }

  CudaArrays<T> arrays_{in};
};
#endif

}  // namespace

Catalog cusparse_gpsv_interleaved_batch() {
  return {{.name = "cusparse_gpsv_interleaved_qr",
           .routine = "cusparse<t>gpsvInterleavedBatch",
           .example = "examples/calls/gpsv_interleaved.cpp",
           .library = Library::cusparse,
           .family = Family::gpsv,
           .takes = {.layout = Layout::interleaved, .packed = true},
           .pivots = true,
           .limits = {.max_n = Index{1} << 20, .max_unknowns = Limits::int_max},
           .overwrites = {Input::d, Input::du, Input::dw, Input::b},
           .faults = {stray_write_for_three_rows(), squares_out_of_range(),
                      qr_loses_small_rows(cusparse_12)},
           .make = factory<Gpsv, SOLVERBENCH_HAS_CUDA>()}};
}

}  // namespace solverbench
