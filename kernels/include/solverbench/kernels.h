/* Banded and sparse triangular solvers for NVIDIA GPUs, from sm_75 on, and a banded one for CPUs.
 *
 * Each function returns a cudaError_t, which solverbench_error_message explains, and works on the
 * current device. Arrays are in device memory, aligned to the size of their element. `stream` is a
 * cudaStream_t. Unless its comment says so, no function allocates or waits, so each can be captured
 * in a CUDA graph. */
#ifndef SOLVERBENCH_KERNELS_H
#define SOLVERBENCH_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It rises with each change to this interface. */
#define SOLVERBENCH_KERNELS_VERSION 5

enum solverbench_type {
  SOLVERBENCH_FLOAT,
  SOLVERBENCH_DOUBLE,
  SOLVERBENCH_COMPLEX_FLOAT,
  SOLVERBENCH_COMPLEX_DOUBLE
};

enum solverbench_finding {
  SOLVERBENCH_SOUND,
  /* The system has no solution, a pivot was zero, or a value was not finite. x is no answer. */
  SOLVERBENCH_ZERO_PIVOT,
  /* A last pivot cancelled, so the matrix is singular to working precision, but b is consistent.
   * x is one of the solutions. */
  SOLVERBENCH_CANCELLED_PIVOT
};

/* Row i of system (j, k) is element i * row + j * inner + k * outer. */
struct solverbench_strides {
  int64_t row, inner, outer;
};

/* The Fortran module's default. It is refused where the stride matters. */
#define SOLVERBENCH_UNSET_STRIDE (-INT64_MAX)

/* With no option, a solve pivots where that is needed. */
enum solverbench_option {
  SOLVERBENCH_WITH_PIVOTING = 1, /* Always pivot. */
  /* Periodic systems, of three or five diagonals: element i of the diagonal k places above the
   * main one is A(i, (i + k) mod n). */
  SOLVERBENCH_WITH_CORNERS = 2,
  /* Faster, but x may be wrong unless the matrix is diagonally dominant or positive definite. */
  SOLVERBENCH_WITHOUT_PIVOTING = 4,
  /* For a complex type: only b and x are complex. The diagonals and the shifts are real numbers of
   * the same precision, and `matrix` counts in those. */
  SOLVERBENCH_REAL_MATRIX = 8
};

enum { SOLVERBENCH_WIDEST_BAND = 32 };

/* A grid of inner * outer banded systems, each of n rows. */
struct solverbench_systems {
  int32_t type;
  int32_t lower, upper; /* The numbers of sub- and superdiagonals, up to the widest band each. */
  int32_t options;      /* A sum of solverbench_option values. */
  int64_t n, inner, outer;
  /* From the lowest up, and left unchanged. Element i of each lies in row i. Without corners, the
   * ends outside the matrix may hold anything. */
  const void* diagonals[2 * SOLVERBENCH_WIDEST_BAND + 1];
  struct solverbench_strides matrix; /* A batch stride of 0 shares one matrix. */
  const void* b;
  void* x;                            /* May be b, but may not overlap it in part. */
  struct solverbench_strides vectors; /* Refused if they give two unknowns one address. */
  /* Null, or gets at j + k * inner that system's solverbench_finding. */
  int32_t* zero_pivot;
  /* Null, or holds at j + k * inner a number that is added to that system's main diagonal. */
  const void* shift;
};

/* Explains a status. If this thread's last call returned it, the text names the argument and the
 * remedy. The text is never freed. */
const char* solverbench_error_message(int status);

/* Enough for each call below that takes a workspace. It does not depend on where the arrays
 * lie, but does on whether there is a shift. */
int solverbench_systems_workspace(const struct solverbench_systems* systems, size_t* bytes);

/* Queues the solve of every system. */
int solverbench_systems_solve(const struct solverbench_systems* systems, void* workspace,
                              size_t bytes, void* stream);

/* The same, with a workspace that it allocates in the stream's order. It does not wait. Each host
 * thread keeps that memory for its next call, until the thread ends. */
int solverbench_systems_solve_allocating(const struct solverbench_systems* systems, void* stream);

/* The same solve on the CPU's cores, for arrays in host memory. It needs no GPU, allocates what it
 * needs, and returns when x is there. It pivots where that is needed under every option. */
int solverbench_systems_solve_on_host(const struct solverbench_systems* systems);

/* For many solves with the same matrix: factor once, and then call solve_factored with the same
 * systems and workspace; only b, x and zero_pivot may differ. The diagonals must stay in place.
 * docs/kernels.md says which systems gain by it. */
int solverbench_systems_factor(const struct solverbench_systems* systems, void* workspace,
                               size_t bytes, void* stream);

/* Queues a solve with the factors in the workspace. If that does not hold the factors of these
 * diagonals, it makes them first. */
int solverbench_systems_solve_factored(const struct solverbench_systems* systems, void* workspace,
                                       size_t bytes, void* stream);

enum solverbench_operation {
  SOLVERBENCH_AS_IT_IS,
  SOLVERBENCH_TRANSPOSED,
  SOLVERBENCH_CONJUGATE_TRANSPOSED
};

/* One triangle of a CSR pattern. Columns may be in any order, and duplicate entries are summed. */
struct solverbench_triangle {
  int32_t type;
  int32_t upper;
  int32_t unit_diagonal;
  int32_t operation; /* A solverbench_operation. */
  int32_t base;      /* Of the indices: 0 or 1. */
  int64_t n, entries;
  const int32_t *row_start, *column;
};

struct solverbench_triangle_facts {
  int64_t levels;
  int64_t ignored_entries;  /* Those of the other triangle. */
  int64_t missing_diagonal; /* The first such row, from 0, or -1. */
  int64_t zero_diagonal;    /* The same, after the last update. A missing entry is zero too. */
};

struct solverbench_analysis;

/* Allocates and waits. The pattern's arrays are not needed afterwards. */
int solverbench_triangle_analyze(const struct solverbench_triangle* triangle,
                                 struct solverbench_analysis** analysis, void* stream);

/* Copies the values. It must come before the first solve, and after each change of them. */
int solverbench_triangle_update(struct solverbench_analysis* analysis, const void* values,
                                void* stream);

/* Enough for a solve with that many right-hand sides. */
int solverbench_triangle_workspace(const struct solverbench_analysis* analysis, int64_t columns,
                                   size_t* bytes);

/* b and x hold columns that lie `stride` apart. x may be b, but may not overlap it in part. */
int solverbench_triangle_solve(const struct solverbench_analysis* analysis, const void* b, void* x,
                               int64_t columns, int64_t stride, void* workspace, size_t bytes,
                               void* stream);

/* Says what the analysis and the last update found. It waits for the stream. A solve that waits
 * some seconds for an unknown gives up and leaves NaN; until the next update, this call then
 * returns cudaErrorLaunchTimeout. */
int solverbench_triangle_inspect(const struct solverbench_analysis* analysis,
                                 struct solverbench_triangle_facts* facts, void* stream);

/* Waits for the device. Null is allowed. */
void solverbench_triangle_free(struct solverbench_analysis* analysis);

#ifdef __cplusplus
}
#endif

#endif
