#include <omp.h>
#include <pthread.h>

#include "core/errors.hpp"
#include "python/host/bindings.hpp"

NB_MODULE(_solverbench, module) {
  using namespace solverbench::python;
  // GNU OpenMP hangs in the child of a fork, unless its threads were ended first.
  pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
  module.attr("version") = SOLVERBENCH_VERSION;
  const nb::exception<solverbench::InputError> refusal(module, "InputError", PyExc_ValueError);
  bind_banded(module);
  bind_check(module);
  bind_reports(module);
  bind_worker(module);
}
