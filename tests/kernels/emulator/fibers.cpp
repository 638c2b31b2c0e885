#include <ucontext.h>

#include <cstdio>
#include <deque>
#include <memory>
#include <vector>

#include "kernels/hardware.cuh"

namespace solverbench::kernels::emulator {
namespace {

/// For the compiler's own jumps, which cost far less than the C library's.
using Place = void* [5];

struct Fiber {
  static constexpr std::size_t stack_bytes = 64 << 10;
  std::unique_ptr<char[]> stack{new char[stack_bytes]};
  Place resume{};
  int number = 0;
  unsigned thread = 0, block = 0;
};

std::deque<Fiber> fibers;
std::deque<Fiber*> ready;
Fiber* current = nullptr;
Place launcher;

[[noreturn, gnu::noinline]] void run_next() {
  if (ready.empty()) __builtin_longjmp(launcher, 1);
  current = ready.front();
  ready.pop_front();
  threadIdx.x = current->thread;
  blockIdx.x = current->block;
  __builtin_longjmp(current->resume, 1);
}

/// Returns once the fiber has been made ready again, and its turn has come.
[[gnu::noinline]] void suspend() {
  if (__builtin_setjmp(current->resume) == 0) run_next();
}

struct Barrier {
  std::vector<Fiber*> waiting;
  int round = 0, so_far = 0, combined = 0;

  /// Returns the `value` of all that met here, combined.
  template <class Combine = decltype(std::ranges::max)>
  int wait(Index count, int value = 0, Combine combine = std::ranges::max) {
    so_far = waiting.empty() ? value : combine(so_far, value);
    if (std::ssize(waiting) + 1 < count) {
      waiting.push_back(current);
      suspend();
      return combined;
    }
    ready.insert(ready.end(), waiting.begin(), waiting.end());
    waiting.clear();
    ++round;
    return combined = so_far;
  }
};

struct Warp : Barrier {
  /// By the round's parity, since a lane may offer its next value while others still read.
  double offered[2][warp_size]{};
};

struct alignas(16) SharedWord {
  double parts[2] = {NAN, NAN};
};

/// The blocks that run together.
struct Gang {
  Index first_block = 0;
  int unfinished = 0;
  std::vector<std::vector<SharedWord>> shared;
  std::vector<Barrier> blocks;
  std::vector<Warp> warps;
  Barrier cluster;
};

const std::function<void()>* running = nullptr;
Gang gang;

Index own_block() { return blockIdx.x - gang.first_block; }
Warp& own_warp() { return gang.warps[current->number / warp_size]; }

/// Starting a context is a system call and a jump is not, so a fiber is started once and reused.
void serve() {
  while (true) {
    suspend();
    (*running)();
    --gang.unfinished;
  }
}

[[gnu::noinline]] void add_fiber() {
  current = &fibers.emplace_back();
  current->number = static_cast<int>(fibers.size()) - 1;
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {current->stack.get(), 0, Fiber::stack_bytes};
  makecontext(&context, serve, 0);
  if (__builtin_setjmp(launcher) == 0) setcontext(&context);
}

[[gnu::noinline]] void run_while_any_is_ready() {
  if (__builtin_setjmp(launcher) == 0) run_next();
}

void run_gang(const Grid& grid, Index first_block, int blocks) {
  const int threads = blocks * grid.threads;
  while (static_cast<int>(fibers.size()) < threads) add_fiber();
  gang = {
      first_block,
      threads,
      {static_cast<std::size_t>(blocks), std::vector<SharedWord>(divide_up(grid.shared_bytes, 16))},
      std::vector<Barrier>(blocks),
      std::vector<Warp>(threads / warp_size),
      {}};
  // Each gang goes the other way round, so that a missing barrier shows in one or the other.
  static bool backwards = false;
  backwards = !backwards;
  for (int k = 0; k < threads; ++k) {
    Fiber& fiber = fibers[backwards ? threads - 1 - k : k];
    fiber.thread = fiber.number % grid.threads;
    fiber.block = first_block + fiber.number / grid.threads;
    ready.push_back(&fiber);
  }
  run_while_any_is_ready();
  if (gang.unfinished == 0) return;
  std::fputs("Some threads wait at a barrier that others never reach.\n", stderr);
  std::abort();
}

}  // namespace

void run(const Grid& grid, const std::function<void()>& kernel) {
  running = &kernel;
  blockDim.x = grid.threads;
  gridDim.x = grid.blocks;
  // A few blocks run at once, so that some find their neighbours at work and others do not. They go
  // from the last, since a GPU promises no order.
  const Index together = grid.cluster > 1 ? grid.cluster : 4;
  for (Index end = grid.blocks; end > 0; end -= together) {
    const Index first = std::max<Index>(0, end - together);
    run_gang(grid, first, static_cast<int>(end - first));
  }
}

void give_way() {
  ready.push_back(current);
  suspend();
}

void wait_for_block() { gang.blocks[own_block()].wait(blockDim.x); }
int count_in_block(bool holds) {
  return gang.blocks[own_block()].wait(blockDim.x, holds ? 1 : 0, std::plus{});
}
void wait_for_warp() { own_warp().wait(warp_size); }
void wait_for_cluster() { gang.cluster.wait(std::ssize(gang.blocks) * blockDim.x); }

void* shared_memory_of(int block_in_cluster) {
  return gang.shared.at(block_in_cluster < 0 ? own_block() : block_in_cluster).data();
}

double shuffle(double value, unsigned lane) {
  double* const offered = own_warp().offered[own_warp().round % 2];
  offered[current->number % warp_size] = value;
  wait_for_warp();
  return lane < warp_size ? offered[lane] : value;
}

int largest(int value) { return own_warp().wait(warp_size, value); }

}  // namespace solverbench::kernels::emulator
