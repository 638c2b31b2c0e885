// A batch of tridiagonal systems, one after another in memory, without pivoting.
#include "solvers/cusparse/faults.hpp"
#include "solvers/cusparse/library.hpp"

namespace solverbench {
namespace {

template <class T>
class StridedBatch;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class StridedBatch final : public CusparseSolver {
 public:
  explicit StridedBatch(const Operands& operands) : CusparseSolver(operands) {
    std::size_t bytes = 0;
    call(NVIDIA_ROUTINE(T, cusparse, gtsv2StridedBatch_bufferSizeExt), &bytes);
    workspace(bytes);
  }

  void solve() override { call(NVIDIA_ROUTINE(T, cusparse, gtsv2StridedBatch), workspace()); }

 private:
  void call(auto routine, auto last) {
    check(routine(handle, to_int(in.n), arrays_.diagonal(-1), arrays_.diagonal(0),
                  arrays_.diagonal(1), arrays_.b(), to_int(in.batch),
                  to_int(in.layout.column_stride), last),
          "gtsv2StridedBatch");
  }

  CudaArrays<T> arrays_{in};
};
#endif

}  // namespace

Catalog cusparse_gtsv2_strided_batch() {
  return {{.name = "cusparse_gtsv2_strided_batch",
           .routine = "cusparse<t>gtsv2StridedBatch",
           .example = "examples/calls/strided_batch.cpp",
           .library = Library::cusparse,
           .family = Family::gtsv,
           .takes = {.layout = Layout::strided},
           .needs = {.dominant = true},
           // From 2²⁸ unknowns the workspace size overflows, with a success status.
           .limits = {.min_n = 3, .max_unknowns = (Index{1} << 28) - 1},
           .overwrites = {Input::b},
           .faults = {unstable_cyclic_reduction(), squares_out_of_range()},
           .make = factory<StridedBatch, SOLVERBENCH_HAS_CUDA>()}};
}

}  // namespace solverbench
