// The C interface's solve on the CPU.
#include "kernels/host/batch.hpp"

int solverbench_systems_solve_on_host(const solverbench_systems* systems) {
  using namespace solverbench::kernels;
  return status_of([&] {
    const solverbench_systems in = checked_systems(systems);
    if (in.inner * in.outer == 0) return;
    require_diagonals(in);
    require_vectors(in);
    with_type(in.type, [&]<class T>(T) {
      if (!is_narrow(in) || is_periodic(in)) return host::Batch<T, 0>(in).solve();
      in.lower == 1 ? host::Batch<T, 1>(in).solve() : host::Batch<T, 2>(in).solve();
    });
  });
}

#ifdef SOLVERBENCH_HOST_ONLY
// Fortran's solverbench_solve refers to it, wherever its arrays are.
int solverbench_systems_solve_allocating(const solverbench_systems* /*systems*/, void* /*stream*/) {
  using namespace solverbench::kernels;
  return status_of([] {
    require_argument(false, "this library was built without CUDA; solve on the host instead");
  });
}

const char* solverbench_error_message(int status) {
  using solverbench::kernels::last_failure;
  return status == last_failure.status && status != 0 ? last_failure.message : "no error is known";
}
#endif
