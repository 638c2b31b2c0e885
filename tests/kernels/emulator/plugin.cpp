// The emulated kernels as a plug-in, so that the validate suite judges them with no GPU.
#include <solverbench/kernels.h>
#include <solverbench/plugin.h>

#include <algorithm>
#include <bit>
#include <vector>

namespace {

using Call = solverbench_call;

int32_t type_of(const Call& call) { return std::countr_zero(static_cast<uint64_t>(call.type)); }

template <bool Stable>
solverbench_systems systems_of(const Call& call) {
  const int options = (Stable ? 0 : SOLVERBENCH_WITHOUT_PIVOTING) |
                      (call.periodic != 0 ? SOLVERBENCH_WITH_CORNERS : 0);
  solverbench_systems systems{.type = type_of(call),
                              .lower = static_cast<int32_t>(call.kl),
                              .upper = static_cast<int32_t>(call.ku),
                              .options = options,
                              .n = call.n,
                              .inner = call.group,
                              .outer = call.batch * call.rhs / call.group,
                              .matrix = {call.row_stride, call.stride, call.matrix_group_stride},
                              .b = call.b,
                              .x = call.x,
                              .vectors = {call.x_row_stride, call.x_stride, call.x_group_stride}};
  if (call.diagonals != nullptr)
    std::copy_n(call.diagonals, call.kl + 1 + call.ku, systems.diagonals);
  if (call.rhs > 1) systems.matrix = {call.row_stride, 0, call.batch > 1 ? call.stride : 0};
  if (call.rhs > 1 && call.batch > 1 && systems.outer == 1) {
    systems.inner = call.rhs;
    systems.outer = call.batch;
    systems.vectors.outer = call.rhs * call.x_stride;
  }
  return systems;
}

template <bool Stable>
int64_t banded_workspace(const Call* call) {
  const solverbench_systems systems = systems_of<Stable>(*call);
  size_t bytes = 0;
  return solverbench_systems_workspace(&systems, &bytes) == 0 ? static_cast<int64_t>(bytes) : -1;
}

template <bool Stable, auto Solve>
int solve_banded(Call* call) {
  std::vector<int32_t> zero_pivot(call->batch * call->rhs, -1);
  solverbench_systems systems = systems_of<Stable>(*call);
  systems.zero_pivot = zero_pivot.data();
  const int status = Solve(&systems, call->workspace, banded_workspace<Stable>(call), nullptr);
  if (std::count(zero_pivot.begin(), zero_pivot.end(), SOLVERBENCH_ZERO_PIVOT) > 0)
    call->singular_row = 0;
  return status;
}

template <bool Stable>
int factor_banded(Call* call) {
  const solverbench_systems systems = systems_of<Stable>(*call);
  return solverbench_systems_factor(&systems, call->workspace, banded_workspace<Stable>(call),
                                    nullptr);
}

template <bool Stable>
solverbench_solver banded_solver(const char* name, int64_t family, int64_t layout) {
  const int64_t flags = SOLVERBENCH_IN_PLACE | SOLVERBENCH_REPORTS_SINGULAR | SOLVERBENCH_MANY_RHS |
                        SOLVERBENCH_ANY_STRIDES | (Stable ? SOLVERBENCH_PIVOTS : 0) |
                        (family == SOLVERBENCH_GBSV ? 0 : SOLVERBENCH_PERIODIC);
  return {name,
          family,
          15,
          layout,
          flags,
          solve_banded<Stable, solverbench_systems_solve>,
          banded_workspace<Stable>};
}

template <bool Stable>
solverbench_solver factored_solver(const char* name, int64_t family, int64_t layout) {
  solverbench_solver solver = banded_solver<Stable>(name, family, layout);
  solver.factor = factor_banded<Stable>;
  solver.solve = solve_banded<Stable, solverbench_systems_solve_factored>;
  solver.accepts = [](const Call* call) { return call->batch == 1 ? 1 : 0; };
  return solver;
}

solverbench_analysis* analysis_of(const Call* call) {
  return static_cast<solverbench_analysis*>(call->state);
}

void release(Call* call) { solverbench_triangle_free(analysis_of(call)); }

int analyze(Call* call) {
  const auto narrow = [](int64_t value) { return static_cast<int32_t>(value); };
  const solverbench_triangle triangle{
      type_of(*call),          narrow(call->upper), narrow(call->unit_diagonal),
      narrow(call->operation), narrow(call->base),  call->n,
      call->entries,           call->row_start,     call->column};
  release(call);
  solverbench_analysis* analysis = nullptr;
  const int status = solverbench_triangle_analyze(&triangle, &analysis, nullptr);
  call->state = analysis;
  return status;
}

int update(Call* call) {
  return solverbench_triangle_update(analysis_of(call), call->values, nullptr);
}

int solve_triangle(Call* call) {
  size_t bytes = 0;
  solverbench_triangle_facts facts{};
  int status = solverbench_triangle_workspace(analysis_of(call), call->rhs, &bytes);
  std::vector<long double> workspace(bytes / sizeof(long double) + 1);
  status |= solverbench_triangle_solve(analysis_of(call), call->b, call->x, call->rhs, call->stride,
                                       workspace.data(), bytes, nullptr);
  status |= solverbench_triangle_inspect(analysis_of(call), &facts, nullptr);
  call->singular_row = facts.zero_diagonal;
  return status;
}

const solverbench_solver solvers[] = {
    banded_solver<false>("emulated_strided", SOLVERBENCH_GTSV, SOLVERBENCH_STRIDED),
    banded_solver<true>("emulated_stable_strided", SOLVERBENCH_GTSV, SOLVERBENCH_STRIDED),
    factored_solver<true>("emulated_stable_factored_strided", SOLVERBENCH_GTSV,
                          SOLVERBENCH_STRIDED),
    factored_solver<false>("emulated_factored_strided", SOLVERBENCH_GTSV, SOLVERBENCH_STRIDED),
    banded_solver<false>("emulated_interleaved", SOLVERBENCH_GTSV, SOLVERBENCH_INTERLEAVED),
    banded_solver<true>("emulated_stable_interleaved", SOLVERBENCH_GTSV, SOLVERBENCH_INTERLEAVED),
    banded_solver<false>("emulated_strided", SOLVERBENCH_GPSV, SOLVERBENCH_STRIDED),
    banded_solver<true>("emulated_stable_strided", SOLVERBENCH_GPSV, SOLVERBENCH_STRIDED),
    banded_solver<false>("emulated_interleaved", SOLVERBENCH_GPSV, SOLVERBENCH_INTERLEAVED),
    banded_solver<true>("emulated_stable_interleaved", SOLVERBENCH_GPSV, SOLVERBENCH_INTERLEAVED),
    factored_solver<true>("emulated_stable_factored_interleaved", SOLVERBENCH_GPSV,
                          SOLVERBENCH_INTERLEAVED),
    factored_solver<false>("emulated_factored_interleaved", SOLVERBENCH_GPSV,
                           SOLVERBENCH_INTERLEAVED),
    banded_solver<false>("emulated_strided", SOLVERBENCH_GBSV, SOLVERBENCH_STRIDED),
    banded_solver<true>("emulated_stable_interleaved", SOLVERBENCH_GBSV, SOLVERBENCH_INTERLEAVED),
    {"emulated_triangular", SOLVERBENCH_TRSV, 15, SOLVERBENCH_ONE_MATRIX,
     SOLVERBENCH_MANY_RHS | SOLVERBENCH_REPORTS_SINGULAR, solve_triangle, nullptr, analyze, update,
     release},
};

}  // namespace

SOLVERBENCH_PLUGIN(solvers)
