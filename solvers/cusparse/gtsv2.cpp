// One tridiagonal matrix with many right-hand sides, with and without pivoting. A packed strided
// batch whose unused ends are zero is also one long system, which is the "joined" route.
#include "solvers/cusparse/faults.hpp"
#include "solvers/cusparse/library.hpp"

namespace solverbench {
namespace {

template <class T>
class Gtsv2;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class Gtsv2 final : public CusparseSolver {
 public:
  Gtsv2(const Operands& operands, bool pivots) : CusparseSolver(operands), pivots_(pivots) {
    std::size_t bytes = 0;
    call(pivots_ ? NVIDIA_ROUTINE(T, cusparse, gtsv2_bufferSizeExt)
                 : NVIDIA_ROUTINE(T, cusparse, gtsv2_nopivot_bufferSizeExt),
         &bytes);
    workspace(bytes);
  }

  void solve() override {
    call(pivots_ ? NVIDIA_ROUTINE(T, cusparse, gtsv2) : NVIDIA_ROUTINE(T, cusparse, gtsv2_nopivot),
         workspace());
  }

 private:
  void call(auto routine, auto last) {
    check(routine(handle, to_int(rows_), to_int(in.rhs), arrays_.diagonal(-1), arrays_.diagonal(0),
                  arrays_.diagonal(1), arrays_.b(),
                  to_int(std::max(rows_, in.layout.column_stride)), last),
          pivots_ ? "gtsv2" : "gtsv2_nopivot");
  }

  CudaArrays<T> arrays_{in};
  bool pivots_;
  Index rows_ = in.n * in.batch;
};
#endif

Description describe_gtsv2(const char* name, bool pivots, bool joined) {
  std::vector<KnownFault> faults{unstable_cyclic_reduction(), squares_out_of_range()};
  if (pivots) faults = {singular_partitions()};
  if (pivots && joined) faults.insert(faults.begin(), singular_partitions_of_a_batch());
  if (joined) faults.push_back(nan_spreads_through_a_batch());
  return {.name = name,
          .routine = pivots ? "cusparse<t>gtsv2" : "cusparse<t>gtsv2_nopivot",
          .example = "examples/calls/gtsv2.cpp",
          .library = Library::cusparse,
          .family = Family::gtsv,
          .takes = joined ? Interface{.layout = Layout::strided, .packed = true}
                          : Interface{.many_rhs = true},
          .pivots = pivots,
          .needs = {.dominant = !pivots},
          .limits = {.min_n = 3, .max_unknowns = Limits::int_max},
          .overwrites = {Input::b},
          .faults = faults,
          .make = factory<Gtsv2, SOLVERBENCH_HAS_CUDA>(pivots)};
}

}  // namespace

Catalog cusparse_gtsv2() {
  return {describe_gtsv2("cusparse_gtsv2", true, false),
          describe_gtsv2("cusparse_gtsv2_nopivot", false, false),
          describe_gtsv2("cusparse_gtsv2_joined", true, true),
          describe_gtsv2("cusparse_gtsv2_joined_nopivot", false, true)};
}

}  // namespace solverbench
