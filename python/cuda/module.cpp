// _solverbench_cuda: the kernels on DLPack capsules. Only solverbench._kernels calls it.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "python/cuda/banded.hpp"
#include "python/cuda/triangle.hpp"

NB_MODULE(_solverbench_cuda, module) {
  using namespace solverbench::python;
  module.def("solve_banded", solve_banded);
  nb::class_<Triangle>(module, "Triangle")
      .def(nb::init<const Array&, const Array&, const Array&, bool, bool, std::uintptr_t>())
      .def("update", &Triangle::update)
      .def("solve", &Triangle::solve);
}
