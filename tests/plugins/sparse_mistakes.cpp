// Sparse solvers, each right but for one mistake that people make.
#include <complex>
#include <csignal>

#include "sparse.hpp"

namespace {

using Complex = std::complex<float>;

template <int64_t Call::*option, int64_t value>
int assuming(Call* given) {
  Call call = *given;
  call.*option = value;
  return substitute<double>(call);
}

/// A fixed number of Gauss–Seidel sweeps, with no look at the residual.
int sweep_five_times(Call* call) {
  auto* x = static_cast<double*>(call->x);
  std::fill_n(x, call->n, 0);
  for (call->iterations = 0; call->iterations < 5; ++call->iterations) {
    for (int64_t row = 0; row < call->n; ++row) {
      double residual = static_cast<const double*>(call->b)[row];
      double diagonal = 1;
      for_each_entry<double>(*call, row, [&](int64_t column, double value) {
        residual -= value * x[column];
        if (column == row) diagonal = value;
      });
      x[row] += residual / diagonal;
    }
  }
  return 0;
}

int multiply_untransposed(Call* call) {
  for (int64_t row = 0; row < call->n; ++row) {
    double& x = static_cast<double*>(call->x)[row] *= call->beta[0];
    for_each_entry<double>(*call, row, [&](int64_t column, double value) {
      x += call->alpha[0] * value * static_cast<const double*>(call->b)[column];
    });
  }
  return 0;
}

int skip_the_place_of_a_unit_diagonal(Call* call) {
  return substitute_by(*call, call->unit_diagonal != 0 ? by_position : right_role);
}

int take_the_wrong_fill_mode(Call* given) {
  Call call = *given;
  call.upper = 1 - call.upper;
  return substitute<double>(call);
}

int crash_on_one_based_indices(Call* call) {
  return call->base == 1 ? std::raise(SIGSEGV) : substitute<double>(*call);
}

/// Solves each column of b, read and written as if the columns were side by side.
int take_b_for_row_major(Call* given) {
  for (int64_t k = 0; k < given->rhs; ++k) {
    auto* x = static_cast<double*>(given->x);
    std::vector<double> column(given->n);
    for (int64_t row = 0; row < given->n; ++row) column[row] = x[row * given->rhs + k];
    Call call = *given;
    call.x = column.data();
    substitute<double>(call);
    for (int64_t row = 0; row < given->n; ++row) x[row * given->rhs + k] = column[row];
  }
  return 0;
}

solverbench_solver with_a_few_columns(solverbench_solver solver) {
  solver.flags |= SOLVERBENCH_MANY_RHS | SOLVERBENCH_PACKED;
  solver.accepts = [](const Call* call) { return call->rhs <= 33 ? 1 : 0; };
  return solver;
}

constexpr int64_t f64 = SOLVERBENCH_F64, one = SOLVERBENCH_ONE_MATRIX,
                  in_place = SOLVERBENCH_IN_PLACE;

const solverbench_solver solvers[] = {
    {"lower_only", SOLVERBENCH_GENERAL, f64, one, in_place, assuming<&Call::upper, 0>},
    {"upper_only", SOLVERBENCH_GENERAL, f64, one, in_place, assuming<&Call::upper, 1>},
    {"reads_unit_diagonal", SOLVERBENCH_TRSV, f64, one, in_place,
     assuming<&Call::unit_diagonal, 0>},
    {"no_conjugate", SOLVERBENCH_TRSV, SOLVERBENCH_C64, one, in_place,
     [](Call* call) { return substitute<Complex>(*call); }},
    {"false_convergence", SOLVERBENCH_GENERAL, f64, one,
     SOLVERBENCH_ITERATIVE | SOLVERBENCH_NEEDS_DEFINITE, sweep_five_times},
    {"ignored_operation", SOLVERBENCH_SPMV, f64, one, 0, multiply_untransposed},
    triangular("always_unit", assuming<&Call::unit_diagonal, 1>),
    triangular("needs_stored_diagonal", skip_the_place_of_a_unit_diagonal),
    triangular("wrong_fill_mode", take_the_wrong_fill_mode),
    triangular("zero_based_only", crash_on_one_based_indices),
    with_a_few_columns(triangular("row_major", take_b_for_row_major)),
    dense_lu("no_exchanges",
             [](Call* call) { return eliminate(*call, [](int64_t k, int64_t) { return k; }); }),
    dense_lu("mirrors", [](Call* call) { return eliminate(*call, largest_pivot, true); }),
};

}  // namespace

SOLVERBENCH_PLUGIN(solvers)
