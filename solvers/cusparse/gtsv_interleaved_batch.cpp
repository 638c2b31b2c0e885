// A batch of tridiagonal systems with the same row of each side by side, by three algorithms.
#include "solvers/cusparse/faults.hpp"
#include "solvers/cusparse/library.hpp"

namespace solverbench {
namespace {

enum Algorithm { thomas = 0, lu = 1, qr = 2 };

template <class T>
class InterleavedBatch;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class InterleavedBatch final : public CusparseSolver {
 public:
  InterleavedBatch(const Operands& operands, Algorithm algorithm)
      : CusparseSolver(operands), algorithm_(algorithm) {
    std::size_t bytes = 0;
    call(NVIDIA_ROUTINE(T, cusparse, gtsvInterleavedBatch_bufferSizeExt), &bytes);
    workspace(bytes);
  }

  void solve() override { call(NVIDIA_ROUTINE(T, cusparse, gtsvInterleavedBatch), workspace()); }

 private:
  void call(auto routine, auto last) {
    check(
        routine(handle, algorithm_, to_int(in.n), in.dl, in.d, in.du, in.b, to_int(in.batch), last),
        "gtsvInterleavedBatch");
  }

  Algorithm algorithm_;
};
#endif

Description describe_interleaved(const char* name, Algorithm algorithm, std::set<Input> overwrites,
                                 std::vector<KnownFault> faults = {}) {
  return {.name = name,
          .routine = "cusparse<t>gtsvInterleavedBatch",
          .family = Family::gtsv,
          .layout = Layout::interleaved,
          .packed = true,
          .pivots = algorithm != thomas,
          .needs = {.dominant = algorithm == thomas},
          // One thread walks a whole system, at about a microsecond a row. Past 2³¹ unknowns the
          // last systems are wrong, with a success status.
          .limits = {.max_n = Index{1} << 20, .max_unknowns = Limits::int_max},
          .overwrites = std::move(overwrites),
          .faults = std::move(faults),
          .make = factory<InterleavedBatch>(algorithm)};
}

}  // namespace

Catalog cusparse_gtsv_interleaved_batch() {
  return {describe_interleaved("cusparse_gtsv_interleaved_thomas", thomas, {Input::du, Input::b}),
          // It writes du only where it exchanges rows, so dominant matrices hide that.
          describe_interleaved("cusparse_gtsv_interleaved_lu", lu, {Input::d, Input::du, Input::b},
                               {stray_write_for_three_rows()}),
          describe_interleaved("cusparse_gtsv_interleaved_qr", qr, {Input::d, Input::du, Input::b},
                               {stray_write_for_three_rows(), squares_out_of_range()})};
}

}  // namespace solverbench
