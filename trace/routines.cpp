// The routines that stand in front of NVIDIA's. Handles and descriptors are only pointers here, so
// that this builds without CUDA.
#include <cerrno>
#include <map>
#include <mutex>
#include <utility>

#include "trace/observation.hpp"
#include "trace/symbols.hpp"

namespace solverbench::trace {
namespace {

using Pointer = const void*;

/// `describe()` gives the Call. A routine that another one calls is not the program's.
int observed(Pointer caller, const auto& describe, const auto& real) {
  thread_local bool is_inside = false;
  if (std::exchange(is_inside, true)) return real();
  const int programs_errno = errno;
  int status = 0;
  {
    Call call = describe();
    Observation observation(call, caller);
    status = real();
    observation.finish(status);
  }
  is_inside = false;
  errno = programs_errno;
  return status;
}

Call banded(Pointer handle, CallKind kind, std::initializer_list<Pointer> diagonals, Pointer sides,
            Strides strides) {
  Call call{kind};
  CALL_REAL("cusparseGetStream", handle, &call.stream);
  call.sample.of_b = call.sample.of_x = strides;
  for (int k = 0; const Pointer diagonal : diagonals) call.arrays[k++] = {diagonal};
  call.arrays[b] = call.arrays[x] = {sides};
  return call;
}

void set_pattern(Call& call, Pointer of_rows, Pointer of_columns, Pointer of_values) {
  const std::int64_t entries = call.kind.entries;
  call.arrays[rows] = {
      of_rows, (call.sample.is_coo != 0 ? entries : call.kind.n + 1) * call.sample.row_bytes};
  call.arrays[columns] = {of_columns, entries * call.sample.column_bytes};
  call.arrays[values] = {of_values, entries * bytes_of_value(call.kind.type)};
}

/// Ours for a cudaDataType, or −1.
std::int64_t type_from(int data_type) {
  return data_type == 0 || data_type == 1   ? data_type
         : data_type == 4 || data_type == 5 ? data_type - 2
                                            : -1;
}

Call triangle(Pointer handle, Routine routine, int operation, Pointer alpha, Pointer matrix,
              int type) {
  constexpr int csr = 1, coo = 3, indices_of_32_bits = 2, fill_mode = 0, diagonal_type = 1;
  Call call{{.routine = routine,
             .type = std::max<std::int64_t>(0, type_from(type)),
             .operation = operation}};
  CallKind& kind = call.kind;
  int format = 0, upper = 0, unit = 0, on_gpu = 0;
  int row_type = indices_of_32_bits, column_type = indices_of_32_bits, base = 0, value_type = -1;
  std::int64_t width = 0;
  Pointer of_rows = nullptr, of_columns = nullptr, of_values = nullptr;
  CALL_REAL("cusparseGetStream", handle, &call.stream);
  CALL_REAL("cusparseGetPointerMode", handle, &on_gpu);
  CALL_REAL("cusparseSpMatGetFormat", matrix, &format);
  CALL_REAL("cusparseSpMatGetAttribute", matrix, fill_mode, &upper, sizeof upper);
  CALL_REAL("cusparseSpMatGetAttribute", matrix, diagonal_type, &unit, sizeof unit);
  if (format == csr) {
    CALL_REAL("cusparseConstCsrGet", matrix, &kind.n, &width, &kind.entries, &of_rows, &of_columns,
              &of_values, &row_type, &column_type, &base, &value_type);
  } else if (format == coo) {
    CALL_REAL("cusparseConstCooGet", matrix, &kind.n, &width, &kind.entries, &of_rows, &of_columns,
              &of_values, &row_type, &base, &value_type);
    column_type = row_type;
  } else {
    CALL_REAL("cusparseSpMatGetSize", matrix, &kind.n, &width, &kind.entries);
  }
  if (value_type != type || type_from(type) < 0 || width != kind.n)
    call.obstacle = Obstacle::format;
  kind.upper = upper;
  kind.unit_diagonal = unit;
  call.sample.is_coo = format == coo ? 1 : 0;
  call.sample.base = base;
  call.sample.row_bytes = 1 << row_type;
  call.sample.column_bytes = 1 << column_type;
  call.alpha = alpha;
  call.alpha_is_on_gpu = on_gpu != 0;
  set_pattern(call, of_rows, of_columns, of_values);
  return call;
}

Call with_vectors(Call call, Pointer in, Pointer out) {
  for (const auto& [array, vector] : {std::pair(b, in), {x, out}}) {
    std::int64_t size = 0;
    int type = 0;
    if (CALL_REAL("cusparseConstDnVecGet", vector, &size, &call.arrays[array].first, &type) != 0)
      call.obstacle = Obstacle::format;
  }
  return call;
}

Call with_matrices(Call call, int operation, Pointer in, Pointer out) {
  constexpr int by_columns = 1, conjugate_transpose = 2;
  for (const auto& [array, matrix] : {std::pair(b, in), {x, out}}) {
    std::int64_t height = 0, leading = 0;
    int type = 0, order = 0;
    if (CALL_REAL("cusparseConstDnMatGet", matrix, &height, &call.kind.columns, &leading,
                  &call.arrays[array].first, &type, &order) != 0)
      call.obstacle = Obstacle::format;
    const bool is_transposed = array == b && operation != 0;
    (array == b ? call.sample.of_b : call.sample.of_x) =
        (order == by_columns) != is_transposed ? Strides{1, leading} : Strides{leading, 1};
  }
  call.sample.conjugates_b = operation == conjugate_transpose ? 1 : 0;
  return call;
}

/// The last analysis of each descriptor, and the updates since.
class Analyses {
 public:
  Call analysis(Pointer descriptor, Call call) {
    const std::lock_guard hold(lock_);
    constexpr std::size_t most = 1024;
    if (known_.size() == most) known_.clear();
    call.kind.step = Step::analysis;
    call.sample.generation = ++generations_;
    call.arrays[b] = call.arrays[x] = {};
    call.alpha = nullptr;
    call.alpha_is_on_gpu = false;
    return known_[descriptor] = call;
  }

  /// `part` is 0 if all the values are new.
  Call update(Pointer handle, Pointer descriptor, Routine routine, Pointer new_values, int part) {
    const std::lock_guard hold(lock_);
    const auto found = known_.find(descriptor);
    if (found == known_.end()) return {{.routine = routine, .step = Step::update}};
    Call& call = found->second;
    CALL_REAL("cusparseGetStream", handle, &call.stream);
    call.kind.step = Step::update;
    call.sample.generation = ++generations_;
    if (call.obstacle != Obstacle::format)
      call.obstacle = part == 0 && new_values == call.arrays[values].first ? Obstacle::none
                                                                           : Obstacle::other_values;
    return call;
  }

  Call solve(Pointer descriptor, Call call) {
    const std::lock_guard hold(lock_);
    if (const auto found = known_.find(descriptor); found != known_.end()) {
      call.sample.generation = found->second.sample.generation;
      if (call.obstacle == Obstacle::none) call.obstacle = found->second.obstacle;
    }
    return call;
  }

 private:
  std::mutex lock_;
  std::map<Pointer, Call> known_;
  std::int64_t generations_ = 0;
};

/// It is never destroyed, since a program may still solve while it exits.
Analyses& analyses() {
  static auto* const all = new Analyses;
  return *all;
}

Call general(Pointer handle, CallKind kind, Pointer properties, std::array<Pointer, 5> arrays,
             const int* singularity) {
  const auto [of_values, of_rows, of_columns, in, out] = arrays;
  Call call{.kind = kind, .singularity = singularity};
  CALL_REAL("cusolverSpGetStream", handle, &call.stream);
  call.sample.base = CALL_REAL("cusparseGetMatIndexBase", properties);
  set_pattern(call, of_rows, of_columns, of_values);
  call.arrays[b] = {in};
  call.arrays[x] = {out};
  return call;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,bugprone-macro-parentheses): the names are NVIDIA's.
#define WRAPPER(name, parameters, call, ...)                      \
  extern "C" [[gnu::visibility("default")]] int name parameters { \
    return observed(                                              \
        __builtin_return_address(0), [&] { return call; },        \
        [&] { return CALL_REAL(#name, __VA_ARGS__); });           \
  }

#define ONE_MATRIX(name, ours, code)                                                             \
  WRAPPER(name,                                                                                  \
          (Pointer handle, int n, int count, Pointer dl, Pointer d, Pointer du, Pointer sides,   \
           int leading, Pointer buffer),                                                         \
          banded(handle, {.routine = ours, .type = code, .n = n, .columns = count}, {dl, d, du}, \
                 sides, {1, leading}),                                                           \
          handle, n, count, dl, d, du, sides, leading, buffer)

#define GENERAL(name, ours, code, Real)                                                            \
  WRAPPER(                                                                                         \
      name,                                                                                        \
      (Pointer handle, int n, int entries, Pointer properties, Pointer of_values, Pointer of_rows, \
       Pointer of_columns, Pointer in, Real tolerance, int order, Pointer out, int* singularity),  \
      general(handle,                                                                              \
              {.routine = ours, .type = code, .algorithm = order, .n = n, .entries = entries},     \
              properties, {of_values, of_rows, of_columns, in, out}, singularity),                 \
      handle, n, entries, properties, of_values, of_rows, of_columns, in, tolerance, order, out,   \
      singularity)

#define IN_TYPE(letter, code, Real)                                                              \
  ONE_MATRIX(cusparse##letter##gtsv2, Routine::gtsv2, code)                                      \
  ONE_MATRIX(cusparse##letter##gtsv2_nopivot, Routine::gtsv2_nopivot, code)                      \
  WRAPPER(                                                                                       \
      cusparse##letter##gtsv2StridedBatch,                                                       \
      (Pointer handle, int n, Pointer dl, Pointer d, Pointer du, Pointer sides, int count,       \
       int stride, Pointer buffer),                                                              \
      banded(handle,                                                                             \
             {.routine = Routine::gtsv2_strided_batch, .type = code, .n = n, .columns = count},  \
             {dl, d, du}, sides, {1, stride}),                                                   \
      handle, n, dl, d, du, sides, count, stride, buffer)                                        \
  WRAPPER(cusparse##letter##gtsvInterleavedBatch,                                                \
          (Pointer handle, int method, int n, Pointer dl, Pointer d, Pointer du, Pointer sides,  \
           int count, Pointer buffer),                                                           \
          banded(handle,                                                                         \
                 {.routine = Routine::gtsv_interleaved,                                          \
                  .type = code,                                                                  \
                  .algorithm = method,                                                           \
                  .n = n,                                                                        \
                  .columns = count},                                                             \
                 {dl, d, du}, sides, {count, 1}),                                                \
          handle, method, n, dl, d, du, sides, count, buffer)                                    \
  WRAPPER(cusparse##letter##gpsvInterleavedBatch,                                                \
          (Pointer handle, int method, int n, Pointer ds, Pointer dl, Pointer d, Pointer du,     \
           Pointer dw, Pointer sides, int count, Pointer buffer),                                \
          banded(handle,                                                                         \
                 {.routine = Routine::gpsv_interleaved, .type = code, .n = n, .columns = count}, \
                 {ds, dl, d, du, dw}, sides, {count, 1}),                                        \
          handle, method, n, ds, dl, d, du, dw, sides, count, buffer)                            \
  GENERAL(cusolverSp##letter##csrlsvchol, Routine::csrlsvchol, code, Real)                       \
  GENERAL(cusolverSp##letter##csrlsvqr, Routine::csrlsvqr, code, Real)

IN_TYPE(S, 0, float)
IN_TYPE(D, 1, double)
IN_TYPE(C, 2, float)
IN_TYPE(Z, 3, double)

WRAPPER(cusparseSpSV_analysis,
        (Pointer handle, int operation, Pointer alpha, Pointer matrix, Pointer in, Pointer out,
         int type, int method, Pointer descriptor, Pointer buffer),
        analyses().analysis(descriptor,
                            triangle(handle, Routine::spsv, operation, alpha, matrix, type)),
        handle, operation, alpha, matrix, in, out, type, method, descriptor, buffer)
WRAPPER(cusparseSpSV_solve,
        (Pointer handle, int operation, Pointer alpha, Pointer matrix, Pointer in, Pointer out,
         int type, int method, Pointer descriptor),
        analyses().solve(descriptor, with_vectors(triangle(handle, Routine::spsv, operation, alpha,
                                                           matrix, type),
                                                  in, out)),
        handle, operation, alpha, matrix, in, out, type, method, descriptor)
WRAPPER(cusparseSpSV_updateMatrix,
        (Pointer handle, Pointer descriptor, Pointer new_values, int part),
        analyses().update(handle, descriptor, Routine::spsv, new_values, part), handle, descriptor,
        new_values, part)
WRAPPER(cusparseSpSM_analysis,
        (Pointer handle, int operation, int on_b, Pointer alpha, Pointer matrix, Pointer in,
         Pointer out, int type, int method, Pointer descriptor, Pointer buffer),
        analyses().analysis(descriptor, with_matrices(triangle(handle, Routine::spsm, operation,
                                                               alpha, matrix, type),
                                                      on_b, in, out)),
        handle, operation, on_b, alpha, matrix, in, out, type, method, descriptor, buffer)
WRAPPER(cusparseSpSM_solve,
        (Pointer handle, int operation, int on_b, Pointer alpha, Pointer matrix, Pointer in,
         Pointer out, int type, int method, Pointer descriptor),
        analyses().solve(descriptor, with_matrices(triangle(handle, Routine::spsm, operation, alpha,
                                                            matrix, type),
                                                   on_b, in, out)),
        handle, operation, on_b, alpha, matrix, in, out, type, method, descriptor)
WRAPPER(cusparseSpSM_updateMatrix,
        (Pointer handle, Pointer descriptor, Pointer new_values, int part),
        analyses().update(handle, descriptor, Routine::spsm, new_values, part), handle, descriptor,
        new_values, part)
// NOLINTEND(readability-identifier-naming,bugprone-macro-parentheses)

}  // namespace solverbench::trace
