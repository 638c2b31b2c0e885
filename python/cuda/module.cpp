// _solverbench_cuda: the GPU's kernels on DLPack capsules, and for XLA.
#include "python/cuda/banded.hpp"
#include "python/cuda/gradient.hpp"
#include "python/cuda/triangle.hpp"
#include "python/xla.hpp"

namespace solverbench::python {
namespace {

/// y and x have three axes, and `sums` four; see BandGradient.
void band_gradient(const Array& y, const Array& x, const Array& sums, int lower, bool periodic,
                   std::uintptr_t stream) {
  const std::vector<int64_t> whole = view_of(x).shape;
  const std::vector<int64_t> parts = view_of(sums).shape;
  const OnDevice on_device(x.device_id());
  check(launch_band_gradient(
      {type_of(x, "x"), lower, static_cast<int>(parts.at(0)), periodic, whole.at(0), whole.at(1),
       whole.at(2), y.data(), x.data(), parts.at(1), parts.at(3), writable(sums)},
      stream_from(stream)));
}

#if SOLVERBENCH_HAS_XLA
ffi::Error solve_for_xla(cudaStream_t stream, ffi::RemainingArgs arrays, Result x, Result workspace,
                         int lower, int axis, int options) {
  return with_systems(arrays, *x, lower, axis, options, [&](const solverbench_systems* systems) {
    return solverbench_systems_solve(systems, workspace->untyped_data(), workspace->size_bytes(),
                                     stream);
  });
}

XLA_FFI_DEFINE_HANDLER(xla_handler, solve_for_xla,
                       with_operands(ffi::Ffi::Bind().Ctx<ffi::PlatformStream<cudaStream_t>>()),
                       {ffi::Traits::kCmdBufferCompatible});
#endif

}  // namespace
}  // namespace solverbench::python

NB_MODULE(_solverbench_cuda, module) {
  using namespace solverbench::python;
  module.def("solve_banded", solve_banded);
  module.def("band_gradient", band_gradient);
  nb::class_<Triangle>(module, "Triangle")
      .def(nb::init<const Array&, const Array&, const Array&, bool, bool, bool, std::uintptr_t>())
      .def("update", &Triangle::update)
      .def("solve", &Triangle::solve);
#if SOLVERBENCH_HAS_XLA
  bind_xla(module, xla_handler, solverbench_systems_workspace);
#endif
}
