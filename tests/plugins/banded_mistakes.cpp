// Tridiagonal solvers, each right but for one mistake that people make.
#include <algorithm>
#include <bit>
#include <cmath>

#include "tridiagonal.hpp"

namespace {

template <void (*method)(System&)>
int each(Call* call) {
  return solve_each(*call, method);
}

template <void (*misread)(Call&)>
int misreading(Call* given) {
  Call call = *given;
  misread(call);
  return solve_each(call);
}

void launch_one_block(Call& call) { call.batch = call.n > 1024 ? 0 : call.batch; }
void clamp_the_grid(Call& call) { call.batch = std::min<int64_t>(call.batch, 65535); }
void clamp_blocks_of_eight(Call& call) { call.batch = std::min<int64_t>(call.batch, 8 * 65535); }
void ignore_the_stride(Call& call) { call.stride = call.n; }
void swap_diagonals(Call& call) { std::swap(call.dl, call.du); }

void take_for_interleaved(Call& call) {
  call.stride = 1;
  call.row_stride = call.batch;
}

void take_for_strided(Call& call) {
  call.stride = call.n;
  call.row_stride = 1;
}

void drop_the_tail_block(System& s) {
  thomas(s);
  s.x.resize(s.x.size() < 32 ? s.x.size() : s.x.size() / 32 * 32);
}

void assume_a_power_of_two(System& s) {
  s.x.resize(std::bit_floor(s.x.size()));
  thomas(s);
}

/// LAPACK's subdiagonal begins at row 1.
void index_like_lapack(System& s) {
  s.dl.insert(s.dl.begin(), 0);
  thomas(s);
}

void transpose(System& s) {
  std::swap(s.dl, s.du);
  s.dl.insert(s.dl.begin(), 0);
  std::rotate(s.du.begin(), s.du.begin() + 1, s.du.end());
  thomas(s);
}

void negate(System& s) {
  thomas(s);
  for (double& value : s.x) value = -value;
}

int negate_in_single_precision(Call* call) {
  const auto column = [&](void* array) {
    return Vector(static_cast<float*>(array), static_cast<float*>(array) + call->n);
  };
  System s{column(call->dl), column(call->d), column(call->du), column(call->b)};
  negate(s);
  std::copy(s.x.begin(), s.x.end(), static_cast<float*>(call->x));
  return 0;
}

/// Parallel cyclic reduction, which loses accuracy on a barely dominant matrix.
void reduce_cyclically(System& s) {
  const auto n = std::ssize(s.x);
  for (int64_t step = 1; step < n; step *= 2) {
    const System old = s;
    for (int64_t i = 0; i < n; ++i) {
      const int64_t above = std::max<int64_t>(i - step, 0);
      const int64_t below = std::min(i + step, n - 1);
      const double up = i < step ? 0 : old.dl[i] / old.d[above];
      const double down = i + step >= n ? 0 : old.du[i] / old.d[below];
      s.dl[i] = -up * old.dl[above];
      s.du[i] = -down * old.du[below];
      s.d[i] -= up * old.du[above] + down * old.dl[below];
      s.x[i] -= up * old.x[above] + down * old.x[below];
    }
  }
  for (int64_t i = 0; i < n; ++i) s.x[i] /= s.d[i];
}

void also_fail_on_two_rows(System& s) {
  reduce_cyclically(s);
  if (s.x.size() == 2) s.x[0] = std::nan("");
}

int write_past_the_end(Call* call) {
  doubles(call->x)[call->batch * call->stride] = 0;
  return solve_each(*call);
}

int assume_a_clean_workspace(Call* call) {
  solve_each(*call);
  doubles(call->x)[0] += *doubles(call->workspace);
  return 0;
}

int clobber_the_diagonal(Call* call) {
  solve_each(*call);
  doubles(call->d)[0] = 1 / doubles(call->d)[0];
  return 0;
}

int solve_the_first_column(Call* call) { return solve_each(*call); }

/// Keeps a copy of an array in the workspace, on the first call alone.
template <void* Call::*array>
void* first_seen(Call& call, int place) {
  const int64_t size = call.batch * call.stride;
  double* copy = doubles(call.workspace) + place * size;
  if (call.state == nullptr) std::copy_n(doubles(call.*array), size, copy);
  return copy;
}

int keep_stale_factors(Call* given) {
  Call call = *given;
  call.dl = first_seen<&Call::dl>(call, 0);
  call.d = first_seen<&Call::d>(call, 1);
  call.du = first_seen<&Call::du>(call, 2);
  given->state = given;
  return solve_each(call);
}

int keep_the_first_b(Call* given) {
  Call call = *given;
  call.b = first_seen<&Call::b>(call, 0);
  given->state = given;
  return solve_each(call);
}

solverbench_solver with_workspace(solverbench_solver solver) {
  solver.workspace_bytes = [](const Call* call) { return 3 * call->batch * call->stride * 8; };
  return solver;
}

const solverbench_solver solvers[] = {
    tridiagonal("one_block", misreading<launch_one_block>),
    tridiagonal("short_grid", misreading<clamp_the_grid>),
    tridiagonal("short_grid_of_eights", misreading<clamp_blocks_of_eight>),
    tridiagonal("negated", each<negate>),
    {"negated_single", SOLVERBENCH_GTSV, SOLVERBENCH_F32, SOLVERBENCH_ONE_MATRIX, 0,
     negate_in_single_precision},
    tridiagonal("two_faults", each<also_fail_on_two_rows>),
    tridiagonal("unstable_reduction", each<reduce_cyclically>, SOLVERBENCH_PIVOTS),
    tridiagonal("dropped_tail", each<drop_the_tail_block>),
    tridiagonal("power_of_two", each<assume_a_power_of_two>),
    tridiagonal("ignored_stride", misreading<ignore_the_stride>),
    tridiagonal("reads_interleaved", misreading<take_for_interleaved>, SOLVERBENCH_PACKED),
    tridiagonal("reads_strided", misreading<take_for_strided>, SOLVERBENCH_PACKED,
                SOLVERBENCH_INTERLEAVED),
    tridiagonal("swapped", misreading<swap_diagonals>),
    tridiagonal("shifted", each<index_like_lapack>),
    tridiagonal("transposed", each<transpose>),
    tridiagonal("overrun", write_past_the_end),
    with_workspace(tridiagonal("dirty_workspace", assume_a_clean_workspace)),
    tridiagonal("clobber", clobber_the_diagonal),
    with_workspace(tridiagonal("stale_factors", keep_stale_factors)),
    with_workspace(tridiagonal("stale_b", keep_the_first_b)),
    tridiagonal("float_temporary", each<thomas<float>>),
    tridiagonal("claims_to_pivot", each<thomas<>>, SOLVERBENCH_PIVOTS),
    tridiagonal("silent_on_singular", each<thomas<>>, SOLVERBENCH_REPORTS_SINGULAR),
    tridiagonal(
        "no_work", [](Call*) { return 0; }, SOLVERBENCH_PIVOTS),
    tridiagonal(
        "no_work_in_place", [](Call*) { return 0; }, SOLVERBENCH_IN_PLACE),
    tridiagonal("first_column", solve_the_first_column, SOLVERBENCH_MANY_RHS,
                SOLVERBENCH_ONE_MATRIX),
};

}  // namespace

SOLVERBENCH_PLUGIN(solvers)
