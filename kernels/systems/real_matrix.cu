// A real matrix with a complex b, on the GPU.
#include "kernels/systems/job.hpp"
#include "kernels/systems/real_parts.hpp"

namespace solverbench::kernels {
namespace {

__global__ void join_findings(const RealParts parts, const std::int32_t* findings, Index count,
                              std::int32_t* joined) {
  const Index system = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (system < count) joined[system] = parts.finding(findings, system);
}

}  // namespace

Index solve_real_parts(const Job& job) {
  const RealParts parts(job.systems);
  const Index findings_bytes = Pending::bytes_for(2 * job.count());
  auto* const findings =
      job.systems.zero_pivot == nullptr ? nullptr : static_cast<std::int32_t*>(job.workspace);
  Job real = job.after(findings_bytes);
  Index bytes = 0;
  for (int pass = 0; pass < parts.passes(); ++pass) {
    real.systems = parts.pass(pass, findings);
    bytes = solve(real);
  }
  if (constexpr int threads = 256; job.launches && findings != nullptr) {
    launch(join_findings, {divide_up(job.count(), threads), threads}, job.stream, parts, findings,
           job.count(), job.systems.zero_pivot);
  }
  return findings_bytes + bytes;
}

}  // namespace solverbench::kernels
