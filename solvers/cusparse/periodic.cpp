// A batch of periodic bands by the Sherman-Morrison formula over cuSPARSE's batched routines. The
// factor phase solves for Z, so each new b costs one call and the correction.
#include "solvers/cusparse/faults.hpp"
#include "solvers/cusparse/library.hpp"

#if SOLVERBENCH_HAS_CUDA
#include "solvers/cusparse/corner_kernels.hpp"
#endif

namespace solverbench {
namespace {

template <class T>
class OverCusparse;

#if SOLVERBENCH_HAS_CUDA
template <class T>
class OverCusparse final : public CusparseSolver {
 public:
  OverCusparse(const Operands& operands, Layout layout) : CusparseSolver(operands) {
    batch_ = {to_int(in.band.lower), to_int(in.n), to_int(in.batch), layout == Layout::interleaved};
    batch_.scratch = allocate(Kernels::scratch_bytes(batch_.batch));
    std::copy(in.diagonals.begin(), in.diagonals.end(), batch_.diagonals);
    for (int j = 0; j < batch_.k; ++j) batch_.columns[j] = allocate(bytes_);
    batch_.columns[batch_.k] = in.b;
    // The interleaved routines destroy du, and for five diagonals d and dw too.
    const int first_destroyed = batch_.interleaved ? 2 : 3;
    for (int k = 0; k < in.band.diagonals(); ++k)
      given_.at(k) = static_cast<Value*>(k < first_destroyed ? in.diagonals[k] : allocate(bytes_));
    std::size_t bytes = 0;
    call(NVIDIA_ROUTINE(T, cusparse, gtsv2StridedBatch_bufferSizeExt),
         NVIDIA_ROUTINE(T, cusparse, gtsvInterleavedBatch_bufferSizeExt),
         NVIDIA_ROUTINE(T, cusparse, gpsvInterleavedBatch_bufferSizeExt), in.b, &bytes);
    workspace(bytes);
  }

  void factor() override {
    for (int j = 0; j < batch_.k; ++j)
      check(cudaMemsetAsync(batch_.columns[j], 0, bytes_, stream), "cudaMemsetAsync");
    check(Kernels::split(batch_, stream), "the kernel that removes the corners");
    for (int j = 0; j < batch_.k; ++j) solve_plain_band(batch_.columns[j]);
  }

  void solve() override {
    solve_plain_band(in.b);
    check(Kernels::correct(batch_, stream), "the kernels that correct for the corners");
  }

 private:
  using Value = CudaValue<T>;
  using Kernels = CornerKernels<Value>;

  void solve_plain_band(void* column) {
    for (int k = 0; k < in.band.diagonals(); ++k) {
      if (given_.at(k) != in.diagonals[k]) copy(given_.at(k), in.diagonals[k], bytes_);
    }
    call(NVIDIA_ROUTINE(T, cusparse, gtsv2StridedBatch),
         NVIDIA_ROUTINE(T, cusparse, gtsvInterleavedBatch),
         NVIDIA_ROUTINE(T, cusparse, gpsvInterleavedBatch), column, workspace());
  }

  void call(auto strided, auto interleaved, auto pentadiagonal, void* column, auto last) {
    constexpr int thomas = 0;
    constexpr int qr = 0;
    const int n = batch_.n;
    const int count = batch_.batch;
    const auto& a = given_;
    auto* const b = static_cast<Value*>(column);
    if (batch_.k == 2) {
      check(pentadiagonal(handle, qr, n, a[0], a[1], a[2], a[3], a[4], b, count, last),
            "gpsvInterleavedBatch");
    } else if (batch_.interleaved) {
      check(interleaved(handle, thomas, n, a[0], a[1], a[2], b, count, last),
            "gtsvInterleavedBatch");
    } else {
      check(strided(handle, n, a[0], a[1], a[2], b, count, n, last), "gtsv2StridedBatch");
    }
  }

  Index bytes_ = in.n * in.batch * Index{sizeof(T)};
  PeriodicBatch batch_{};
  std::array<Value*, 5> given_{};  // What the routine gets: each diagonal, or a copy of it.
};
#endif

/// Each keeps the limits and the faults of its routine.
Description over_cusparse(Family family, Layout layout, const std::string& routine,
                          std::vector<KnownFault> faults) {
  const Index k = band_of(family).lower;
  std::set<Input> overwrites{Input::b};
  for (Index offset = -k; offset <= k; ++offset) overwrites.insert(Input::diagonal(offset));
  const bool strided = layout == Layout::strided;
  return {.name = "cusparse_sherman_morrison_" + std::string(name_of(layout)),
          .routine = "Sherman-Morrison over cusparse<t>" + routine,
          .example = "solvers/cusparse/periodic.cpp",
          .library = Library::cusparse,
          .family = family,
          .takes = {.layout = layout, .packed = true, .corners = Corners::always},
          .needs = {.dominant = true, .by_rows = true},
          .limits = Limits{.min_n = 2 * k + 1,
                           .max_n = strided ? Limits::int_max : Index{1} << 20,
                           .max_unknowns = strided ? (Index{1} << 28) - 1 : Limits::int_max},
          .phases = {Phase::factor, Phase::solve},
          .overwrites = std::move(overwrites),
          .faults = std::move(faults),
          .make = factory<OverCusparse, SOLVERBENCH_HAS_CUDA>(layout)};
}

}  // namespace

Catalog cusparse_periodic() {
  return {over_cusparse(Family::gtsv, Layout::strided, "gtsv2StridedBatch",
                        {unstable_cyclic_reduction(), squares_out_of_range()}),
          over_cusparse(Family::gtsv, Layout::interleaved, "gtsvInterleavedBatch", {}),
          over_cusparse(
              Family::gpsv, Layout::interleaved, "gpsvInterleavedBatch",
              {correction_after_qr(), squares_out_of_range(), qr_loses_small_rows(cusparse_12)})};
}

}  // namespace solverbench
