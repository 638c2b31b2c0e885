// A batch of tridiagonal systems with the same row of each side by side, by three algorithms.
#include "solvers/cusparse/faults.hpp"
#include "solvers/cusparse/library.hpp"

namespace solverbench {
namespace {

enum BatchAlgorithm { thomas = 0, lu = 1, qr = 2 };

template <class T>
class InterleavedBatch;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class InterleavedBatch final : public CusparseSolver {
 public:
  InterleavedBatch(const Operands& operands, BatchAlgorithm algorithm)
      : CusparseSolver(operands), algorithm_(algorithm) {
    std::size_t bytes = 0;
    call(NVIDIA_ROUTINE(T, cusparse, gtsvInterleavedBatch_bufferSizeExt), &bytes);
    workspace(bytes);
  }

  void solve() override { call(NVIDIA_ROUTINE(T, cusparse, gtsvInterleavedBatch), workspace()); }

 private:
  void call(auto routine, auto last) {
    check(routine(handle, algorithm_, to_int(in.n), arrays_.diagonal(-1), arrays_.diagonal(0),
                  arrays_.diagonal(1), arrays_.b(), to_int(in.batch), last),
          "gtsvInterleavedBatch");
  }

  CudaArrays<T> arrays_{in};
  BatchAlgorithm algorithm_;
};
#endif

Description describe_interleaved(const char* name, BatchAlgorithm algorithm,
                                 std::set<Input> overwrites, std::vector<KnownFault> faults = {}) {
  return {.name = name,
          .routine = "cusparse<t>gtsvInterleavedBatch",
          .example = "examples/calls/gtsv_interleaved.cpp",
          .library = Library::cusparse,
          .family = Family::gtsv,
          .takes = {.layout = Layout::interleaved, .packed = true},
          .pivots = algorithm != thomas,
          .needs = {.dominant = algorithm == thomas},
          // One thread walks a whole system, at about a microsecond a row. Past 2³¹ unknowns the
          // last systems are wrong, with a success status.
          .limits = {.max_n = Index{1} << 20, .max_unknowns = Limits::int_max},
          .overwrites = std::move(overwrites),
          .faults = std::move(faults),
          .make = factory<InterleavedBatch, SOLVERBENCH_HAS_CUDA>(algorithm)};
}

}  // namespace

Catalog cusparse_gtsv_interleaved_batch() {
  return {describe_interleaved("cusparse_gtsv_interleaved_thomas", thomas, {Input::du, Input::b}),
          // It writes du only where it exchanges rows, so dominant matrices hide that.
          describe_interleaved("cusparse_gtsv_interleaved_lu", lu, {Input::d, Input::du, Input::b},
                               {stray_write_for_three_rows()}),
          describe_interleaved("cusparse_gtsv_interleaved_qr", qr, {Input::d, Input::du, Input::b},
                               {stray_write_for_three_rows(), squares_out_of_range(),
                                qr_loses_small_rows(cusparse_12)})};
}

}  // namespace solverbench
