/* A plug-in gives solverbench your own solvers, which it then plans, judges, times and ranks like
 * its own. Fill in an array of solverbench_solver, name it with SOLVERBENCH_PLUGIN, build a shared
 * library, and run: bench --plugin=./libmine.so --suite=validate
 *
 * A library works with the version of this header that it was built on. */
#ifndef SOLVERBENCH_PLUGIN_H
#define SOLVERBENCH_PLUGIN_H

#include <stdint.h>

#define SOLVERBENCH_PLUGIN_VERSION 3

enum {
  SOLVERBENCH_GTSV = 1,
  SOLVERBENCH_GPSV,
  SOLVERBENCH_TRSV,
  SOLVERBENCH_GENERAL,
  SOLVERBENCH_SPMV,
  SOLVERBENCH_GBSV /* Any band: see kl, ku and diagonals. */
};

/* A complex value is its real part and then its imaginary part. */
enum { SOLVERBENCH_F32 = 1, SOLVERBENCH_F64 = 2, SOLVERBENCH_C64 = 4, SOLVERBENCH_C128 = 8 };

/* How a solver takes a batch. The last three are the lines along x, z and y of a grid whose x
 * varies fastest, and SOLVERBENCH_MIDDLE needs SOLVERBENCH_ANY_STRIDES. */
enum { SOLVERBENCH_ONE_MATRIX, SOLVERBENCH_STRIDED, SOLVERBENCH_INTERLEAVED, SOLVERBENCH_MIDDLE };

/* What a solver promises. The harness acts on each, so it must be true. */
enum {
  SOLVERBENCH_ON_GPU = 1 << 0,            /* Its arrays are in device memory. */
  SOLVERBENCH_MANY_RHS = 1 << 1,          /* Else a batch repeats the matrix for each. */
  SOLVERBENCH_PIVOTS = 1 << 2,            /* Stable without dominance; trsv and spmv must be. */
  SOLVERBENCH_IN_PLACE = 1 << 3,          /* x is the buffer of b. */
  SOLVERBENCH_OVERWRITES_MATRIX = 1 << 4, /* Its values, but never its indices. */
  SOLVERBENCH_BLOCKS = 1 << 5,            /* It waits for the GPU, or ignores the stream. */
  SOLVERBENCH_PACKED = 1 << 6,            /* It takes no stride, so it is given no gaps. */
  SOLVERBENCH_REPORTS_SINGULAR = 1 << 7,  /* It sets singular_row for a zero column. */
  SOLVERBENCH_NEEDS_DEFINITE = 1 << 8,    /* It takes Hermitian positive definite matrices. */
  SOLVERBENCH_ITERATIVE = 1 << 9,         /* It is held to the tolerance. */
  SOLVERBENCH_PERIODIC = 1 << 10,         /* gtsv and gpsv: it takes periodic systems too. */
  /* A banded batch: it takes the groups at the end of solverbench_call, so it runs on a grid's own
   * array, along the axis of its layout. Any other solver may be charged for transposing a grid. */
  SOLVERBENCH_ANY_STRIDES = 1 << 11,
  /* It takes b's strides apart from x's, so unless it is in place, gaps make them differ. */
  SOLVERBENCH_B_STRIDES = 1 << 12
};

/* One case. Every phase gets the same one. */
struct solverbench_call {
  int64_t type;
  int64_t n, batch, rhs;
  /* Row i of system s of a diagonal is element i * row_stride + s * stride. The columns of b and x
   * lie in the same way, unless the solver asks for their own strides, which are further down.
   * Right-hand side r of system s is column s * rhs + r. */
  int64_t row_stride, stride;
  /* gtsv and gpsv: the diagonals from the lowest up. Element i of each lies in row i, and the ends
   * outside the matrix are zero, unless it is periodic. */
  void *ds, *dl, *d, *du, *dw;
  /* The other families: CSR with sorted columns. The values of system s begin at s * entries. */
  int64_t entries;
  const int32_t *row_start, *column;
  void* values;
  int64_t base;             /* trsv and spmv: of the indices, 0 or 1. */
  int64_t operation;        /* trsv and spmv: 0 as it is, 1 transposed, 2 also conjugated. */
  int64_t upper;            /* trsv: whether the stored triangle is the upper one. */
  int64_t unit_diagonal;    /* trsv: whether to take the diagonal as ones, stored or not. */
  void *b, *x;              /* b holds NaN until the solve. */
  double alpha[2], beta[2]; /* spmv: x = alpha * op(A) * b + beta * x. */
  double tolerance;         /* For |b - A x| / |b| in the 2-norm. */
  void* stream;             /* A cudaStream_t, which does not wait for the default stream. */
  void* workspace;          /* Starts as NaN, and lasts through all the phases. */

  /* The solver may set these. */
  void* state;
  int64_t singular_row; /* From 0; starts as -1. */
  int64_t iterations;
  int64_t not_converged;

  void* user_data; /* That of the solverbench_solver. */
  /* A phase that fails may point this at its reason, which is copied when the phase returns. */
  const char* error;
  /* Any band: kl subdiagonals and ku superdiagonals, and the kl + 1 + ku arrays from the lowest up.
   * If it is periodic, element i of the diagonal k places above the main one is in column
   * (i + k) mod n. */
  int64_t kl, ku, periodic;
  void* const* diagonals;
  /* Row i of column s of b is element i * b_row_stride + s * b_stride, and likewise for x. */
  int64_t b_row_stride, b_stride, x_row_stride, x_stride;

  /* With SOLVERBENCH_ANY_STRIDES, the columns lie in groups. Row i of column s of x is element
   *   i * x_row_stride + s % group * x_stride + s / group * x_group_stride,
   * and likewise for b. Row i of system s of a diagonal is
   *   i * row_stride + s % matrix_group * stride + s / matrix_group * matrix_group_stride.
   * On a grid, each array begins at its first interior cell. */
  int64_t group, b_group_stride, x_group_stride, matrix_group, matrix_group_stride;

  int64_t max_iterations; /* After so many, an iterative solver should set not_converged. */
};

/* Only name, family, types and solve are needed. Each phase returns 0 for success, and may be
 * called many times once those before it have been called. */
struct solverbench_solver {
  const char* name; /* Lower-case letters, digits and _ */
  int64_t family;
  int64_t types; /* Joined with |, like the flags. */
  int64_t layout;
  int64_t flags;
  int (*solve)(struct solverbench_call*);
  int64_t (*workspace_bytes)(const struct solverbench_call*);
  int (*analyze)(struct solverbench_call*); /* For a new pattern. */
  int (*factor)(struct solverbench_call*);  /* For new values. */
  void (*release)(struct solverbench_call*);
  /* Returns 0 for sizes or options that the solver does not take. The arrays are not yet set. */
  int (*accepts)(const struct solverbench_call*);
  void* user_data; /* Lets several solvers share their functions. */
};

struct solverbench_plugin {
  int64_t version;
  int64_t count;
  const struct solverbench_solver* solvers;
  /* Null, or says what launch has failed since it was last asked. */
  const char* (*launch_error)(void);
};

#ifdef __cplusplus
#define SOLVERBENCH_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define SOLVERBENCH_EXPORT __attribute__((visibility("default")))
#endif

/* The one symbol that the harness looks for. */
SOLVERBENCH_EXPORT const struct solverbench_plugin* solverbench_describe(void);

/* nvcc links a copy of the CUDA runtime into the plug-in, and only that copy knows of a failed
 * launch. With another compiler, include a CUDA header before this one. */
#ifdef CUDART_VERSION
static inline const char* solverbench_launch_error(void) {
  const cudaError_t status = cudaGetLastError();
  return status == cudaSuccess ? 0 : cudaGetErrorString(status); /* NOLINT(modernize-use-nullptr) */
}
#define SOLVERBENCH_LAUNCH_ERROR solverbench_launch_error
#else
#define SOLVERBENCH_LAUNCH_ERROR 0
#endif

#define SOLVERBENCH_PLUGIN(array)                                                                 \
  SOLVERBENCH_EXPORT const struct solverbench_plugin* solverbench_describe(void) {                \
    static const struct solverbench_plugin plugin = {SOLVERBENCH_PLUGIN_VERSION,                  \
                                                     sizeof(array) / sizeof((array)[0]), (array), \
                                                     SOLVERBENCH_LAUNCH_ERROR};                   \
    return &plugin;                                                                               \
  }

#endif
