// A banded solve on the CPU, on arrays of any shape.
#include "python/arrays.hpp"
#include "python/host/bindings.hpp"
#include "python/xla.hpp"

namespace solverbench::python {
namespace {

/// Returns the number of systems that have no answer, which is 0 unless it `checks`, or a Misfit.
std::int64_t solve_banded(const std::vector<Array>& diagonals, const Array& b, const Array& x,
                          int lower, int axis, int options, bool checks) {
  auto found = systems_of(diagonals, b, x, lower, axis, options);
  if (const auto* misfit = std::get_if<Misfit>(&found)) return *misfit;
  auto& systems = std::get<solverbench_systems>(found);
  if (device_of(b, "b") >= 0) refuse("b", "it is not on the CPU");
  std::vector<std::int32_t> findings(checks ? systems.inner * systems.outer : 0);
  if (checks) systems.zero_pivot = findings.data();
  const nb::gil_scoped_release others_may_run;
  check_status(solverbench_systems_solve_on_host(&systems));
  return std::ranges::count(findings, SOLVERBENCH_ZERO_PIVOT);
}

#if SOLVERBENCH_HAS_XLA
ffi::Error solve_for_xla(ffi::RemainingArgs arrays, Result x, Result /*workspace*/, int lower,
                         int axis, int options) {
  return with_systems(arrays, *x, lower, axis, options, solverbench_systems_solve_on_host);
}

XLA_FFI_DEFINE_HANDLER(xla_handler, solve_for_xla, with_operands(ffi::Ffi::Bind()));
#endif

}  // namespace

void bind_banded(nb::module_& module) {
  module.def("solve_banded", solve_banded);
#if SOLVERBENCH_HAS_XLA
  bind_xla(module, xla_handler, [](const solverbench_systems*, std::size_t*) { return 0; });
#endif
}

}  // namespace solverbench::python
