// The parts of the module _solverbench, which needs no CUDA.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace solverbench::python {

namespace nb = nanobind;

void bind_banded(nb::module_& module);
void bind_check(nb::module_& module);
void bind_reports(nb::module_& module);
void bind_worker(nb::module_& module);

}  // namespace solverbench::python
