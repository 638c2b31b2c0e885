/* What the recorder asks of the driver and of cuSPARSE, on host memory. The solves do nothing but
 * call the hook, so that a test decides what x is. */
/* NOLINTBEGIN(readability-identifier-naming,misc-unused-parameters): the names are NVIDIA's. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

int (*hook)(void);
int is_capturing;

#define SOLVE(name) \
  int name(void) { return hook != NULL ? hook() : 0; }

SOLVE(cusparseDgtsv2)
SOLVE(cusparseDgtsv2_nopivot)
SOLVE(cusparseSgtsv2StridedBatch)
SOLVE(cusparseDgtsv2StridedBatch)
SOLVE(cusparseCgtsv2StridedBatch)
SOLVE(cusparseZgtsv2StridedBatch)
SOLVE(cusparseDgtsvInterleavedBatch)
SOLVE(cusparseDgpsvInterleavedBatch)
SOLVE(cusparseSpSV_analysis)
SOLVE(cusparseSpSV_solve)
SOLVE(cusparseSpSV_updateMatrix)
SOLVE(cusparseSpSM_analysis)
SOLVE(cusparseSpSM_solve)
SOLVE(cusolverSpDcsrlsvchol)
SOLVE(cusolverSpDcsrlsvqr)

/* A descriptor is an array of 64-bit fields. */
enum { format, upper, unit, rows, entries, starts, columns, values, base };
enum { double_type = 1, indices_of_64_bits = 3 };

int cusparseSpMatGetFormat(const int64_t* a, int* found) { return *found = (int)a[format], 0; }

int cusparseSpMatGetAttribute(const int64_t* a, int which, int* found, size_t bytes) {
  return *found = (int)a[upper + which], 0;
}

int cusparseConstCooGet(const int64_t* a, int64_t* height, int64_t* width, int64_t* count,
                        int64_t* first, int64_t* second, int64_t* third, int* index_type,
                        int* index_base, int* type) {
  *height = *width = a[rows], *count = a[entries];
  *first = a[starts], *second = a[columns], *third = a[values];
  *index_type = indices_of_64_bits, *index_base = (int)a[base], *type = double_type;
  return 0;
}

int cusparseConstCsrGet(const int64_t* a, int64_t* height, int64_t* width, int64_t* count,
                        int64_t* first, int64_t* second, int64_t* third, int* start_type,
                        int* index_type, int* index_base, int* type) {
  *start_type = indices_of_64_bits;
  return cusparseConstCooGet(a, height, width, count, first, second, third, index_type, index_base,
                             type);
}

int cusparseConstDnVecGet(const int64_t* vector, int64_t* size, int64_t* address, int* type) {
  return *address = vector[0], 0;
}

int cusparseConstDnMatGet(const int64_t* matrix, int64_t* height, int64_t* width, int64_t* leading,
                          int64_t* address, int* type, int* order) {
  return *address = matrix[0], *width = matrix[1], *leading = matrix[2], *order = (int)matrix[3], 0;
}

int cusparseGetMatIndexBase(const void* properties) { return 1; }

int cuStreamIsCapturing(void* stream, int* status) { return *status = is_capturing, 0; }
int cuStreamSynchronize(void* stream) { return is_capturing ? (abort(), 1) : 0; }
int cuCtxGetId(void* context, unsigned long long* id) { return *id = 1, 0; }

int cuMemcpyDtoHAsync_v2(void* to, const void* from, size_t bytes, void* stream) {
  return memcpy(to, from, bytes), 0;
}

int cuEventCreate(struct timespec** event, unsigned flags) {
  return (*event = malloc(sizeof **event)) == NULL;
}
int cuEventRecord(struct timespec* event, void* stream) {
  return timespec_get(event, TIME_UTC) == 0;
}

int cuEventElapsedTime(float* milliseconds, const struct timespec* start,
                       const struct timespec* stop) {
  *milliseconds = 1e3F * (float)(stop->tv_sec - start->tv_sec) +
                  1e-6F * (float)(stop->tv_nsec - start->tv_nsec);
  return 0;
}
/* NOLINTEND(readability-identifier-naming,misc-unused-parameters) */
