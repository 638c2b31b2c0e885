// The C interface's solve on the CPU.
#include "kernels/host/batch.hpp"
#include "kernels/systems/real_parts.hpp"

namespace solverbench::kernels::host {
namespace {

void solve(const solverbench_systems& in) {
  with_type(in.type, [&]<class T>(T) {
    if (!is_narrow(in) || is_periodic(in)) return Batch<T, 0>(in).solve();
    in.lower == 1 ? Batch<T, 1>(in).solve() : Batch<T, 2>(in).solve();
  });
}

void solve_real_parts(const solverbench_systems& in) {
  const RealParts parts(in);
  const Index reported = in.zero_pivot == nullptr ? 0 : in.inner * in.outer;
  std::vector<std::int32_t> findings(2 * reported);
  for (int pass = 0; pass < parts.passes(); ++pass)
    solve(parts.pass(pass, reported == 0 ? nullptr : findings.data()));
  for (Index system = 0; system < reported; ++system)
    in.zero_pivot[system] = parts.finding(findings.data(), system);
}

}  // namespace
}  // namespace solverbench::kernels::host

int solverbench_systems_solve_on_host(const solverbench_systems* systems) {
  using namespace solverbench::kernels;
  return status_of([&] {
    const solverbench_systems in = checked_systems(systems);
    if (in.inner * in.outer == 0) return;
    require_matrices(in);
    require_vectors(in);
    has_real_matrix(in) ? host::solve_real_parts(in) : host::solve(in);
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
