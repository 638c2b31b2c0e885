// GPU solvers, each right but for one mistake, and one whose speed a test can change.
#include <solverbench/plugin.h>

#include <cstdlib>

namespace {

using Call = solverbench_call;

__device__ double& at(const Call& call, void* array, int64_t system, int64_t row) {
  return static_cast<double*>(array)[row * call.row_stride + system * call.stride];
}

__device__ void thomas(const Call& call, int64_t s) {
  double upper = 0;
  double x = 0;
  for (int64_t i = 0; i < call.n; ++i) {
    const double pivot = at(call, call.d, s, i) - at(call, call.dl, s, i) * upper;
    at(call, call.du, s, i) = upper = at(call, call.du, s, i) / pivot;
    at(call, call.x, s, i) = x = (at(call, call.b, s, i) - at(call, call.dl, s, i) * x) / pivot;
  }
  for (int64_t i = call.n - 2; i >= 0; --i) {
    at(call, call.x, s, i) = x = at(call, call.x, s, i) - at(call, call.du, s, i) * x;
  }
}

/// The first thread of each block solves a system, and then idles for a share of what that took.
__global__ void block_for_each_system(Call call, double idle_share) {
  if (threadIdx.x != 0) return;
  const long long start = clock64();
  thomas(call, int64_t{blockIdx.y} + blockIdx.x);
  const long long end =
      clock64() + static_cast<long long>(idle_share * static_cast<double>(clock64() - start));
  for (int turn = 0; turn < (1 << 24) && clock64() < end; ++turn) {
  }
}

/// Stages b in shared memory for one thread to solve. The pause makes the race show every time.
__global__ void race(Call call) {
  __shared__ double b[1024];
  const int64_t row = threadIdx.x;
  b[row] = 0;
  __syncthreads();
  if (row >= 32) __nanosleep(2000);
  b[row] = at(call, call.b, 0, row);
  __syncwarp();
  // The mistake: there is no __syncthreads() here.
  if (row == 0) {
    for (int64_t i = call.n - 1; i >= 0; --i) at(call, call.x, 0, i) = b[i];
    call.b = call.x;
    thomas(call, 0);
  }
}

cudaStream_t stream_of(const Call* call) { return static_cast<cudaStream_t>(call->stream); }

int launch(const Call& call, dim3 blocks, int64_t threads, cudaStream_t stream,
           double idle_share = 0) {
  block_for_each_system<<<blocks, static_cast<unsigned>(threads), 0, stream>>>(call, idle_share);
  return 0;
}

unsigned systems(const Call* call) { return static_cast<unsigned>(call->batch); }

int thread_for_each_row(Call* call) {
  return launch(*call, systems(call), call->n, stream_of(call));
}
int batch_along_y(Call* call) { return launch(*call, {1, systems(call)}, 1, stream_of(call)); }
int default_stream(Call* call) { return launch(*call, systems(call), 1, nullptr); }

int null_pointer(Call* given) {
  Call call = *given;
  call.x = nullptr;
  return launch(call, 1, 1, stream_of(given));
}

int missing_barrier(Call* call) {
  race<<<1, static_cast<unsigned>(call->n), 0, stream_of(call)>>>(*call);
  return 0;
}

int adjustable(Call* call) {
  static const char* const percent = std::getenv("SLOWDOWN_PERCENT");
  return launch(*call, systems(call), 1, stream_of(call),
                percent != nullptr ? std::atof(percent) / 100 : 0);
}

__global__ void copy_the_diagonal_slowly(Call call) {
  for (int turn = 0; turn < 200; ++turn) __nanosleep(1000);
  for (int64_t i = threadIdx.x; i < call.batch * call.stride; i += blockDim.x) {
    static_cast<double*>(call.workspace)[i] = static_cast<const double*>(call.d)[i];
  }
}

/// The mistake: the solve does not wait for the stream on which the factor phase runs.
solverbench_solver with_factor_on_its_own_stream(solverbench_solver solver) {
  solver.workspace_bytes = [](const Call* call) { return 16 * call->batch * call->stride; };
  solver.factor = [](Call* call) {
    static cudaStream_t own = nullptr;
    if (own == nullptr && cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking) != cudaSuccess)
      return 1;
    copy_the_diagonal_slowly<<<1, 256, 0, own>>>(*call);
    return 0;
  };
  return solver;
}

int solve_with_the_copy(Call* given) {
  Call call = *given;
  const int64_t size = call.batch * call.stride;
  call.d = call.workspace;
  call.du = static_cast<double*>(call.workspace) + size;
  if (cudaMemcpyAsync(call.du, given->du, 8 * size, cudaMemcpyDefault, stream_of(given)) !=
      cudaSuccess)
    return 1;
  return launch(call, systems(given), 1, stream_of(given));
}

int lose_device_memory(Call* call) {
  void* lost = nullptr;
  return cudaMalloc(&lost, 65536) == cudaSuccess ? launch(*call, systems(call), 1, stream_of(call))
                                                 : 1;
}

/// The workspace holds the last answer, and then the entry of b and of d that it was for.
__global__ void remember_the_answer(Call call) {
  const int64_t s = blockIdx.x;
  double* const key = static_cast<double*>(call.workspace) + call.batch * call.stride + 2 * s;
  const bool is_known =
      key[0] == at(call, call.b, s, call.n / 2) && key[1] == at(call, call.d, s, call.n / 2);
  key[0] = at(call, call.b, s, call.n / 2);
  key[1] = at(call, call.d, s, call.n / 2);
  if (!is_known) thomas(call, s);
  for (int64_t i = 0; i < call.n; ++i)
    at(call, is_known ? call.x : call.workspace, s, i) =
        at(call, is_known ? call.workspace : call.x, s, i);
}

int solve_or_remember(Call* call) {
  remember_the_answer<<<systems(call), 1, 0, stream_of(call)>>>(*call);
  return 0;
}

solverbench_solver with_room_for_an_answer(solverbench_solver solver) {
  solver.workspace_bytes = [](const Call* call) { return 8 * call->batch * (call->stride + 2); };
  return solver;
}

/// It waits for its inputs, but the given stream does not wait for it.
int solve_aside(Call* call) {
  static cudaStream_t own = nullptr;
  static cudaEvent_t inputs = nullptr;
  if (own == nullptr && (cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking) != cudaSuccess ||
                         cudaEventCreate(&inputs) != cudaSuccess))
    return 1;
  if (cudaEventRecord(inputs, stream_of(call)) != cudaSuccess ||
      cudaStreamWaitEvent(own, inputs) != cudaSuccess)
    return 1;
  return launch(*call, systems(call), 1, own);
}

solverbench_solver on_gpu(const char* name, int (*solve)(Call*),
                          int64_t layout = SOLVERBENCH_STRIDED) {
  solverbench_solver solver{name,
                            SOLVERBENCH_GTSV,
                            SOLVERBENCH_F64,
                            layout,
                            SOLVERBENCH_ON_GPU | SOLVERBENCH_OVERWRITES_MATRIX,
                            solve};
  solver.accepts = [](const Call* call) { return call->n <= 8193 ? 1 : 0; };
  return solver;
}

solverbench_solver in_one_block(solverbench_solver solver) {
  solver.accepts = [](const Call* call) { return call->n <= 1024 ? 1 : 0; };
  return solver;
}

const solverbench_solver solvers[] = {
    on_gpu("launch_past_1024", thread_for_each_row),
    on_gpu("grid_past_65535", batch_along_y),
    on_gpu("wrong_stream", default_stream),
    on_gpu("illegal_address", null_pointer),
    in_one_block(on_gpu("missing_barrier", missing_barrier, SOLVERBENCH_ONE_MATRIX)),
    with_factor_on_its_own_stream(on_gpu("unawaited_factor", solve_with_the_copy)),
    on_gpu("leaks_device_memory", lose_device_memory),
    with_room_for_an_answer(on_gpu("remembers", solve_or_remember)),
    on_gpu("solves_aside", solve_aside),
    on_gpu("adjustable", adjustable),
};

}  // namespace

SOLVERBENCH_PLUGIN(solvers)
