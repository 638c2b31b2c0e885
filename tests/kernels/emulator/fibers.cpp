// Jumping between stacks is what the fortified longjmp forbids.
#undef _FORTIFY_SOURCE
#include <ucontext.h>

#include <csetjmp>
#include <deque>
#include <memory>
#include <vector>

#include "kernels/hardware.cuh"

namespace solverbench::kernels::emulator {
namespace {

struct Fiber {
  static constexpr std::size_t stack_bytes = 64 << 10;
  std::unique_ptr<char[]> stack{new char[stack_bytes]};
  std::jmp_buf resume;
  bool is_done = false;
  double offered = 0;
  /// A barrier's round and its value. To test that here is far cheaper than to resume the fiber.
  std::pair<const int*, int> sleeps_while;

  bool can_run() const {
    return !is_done &&
           (sleeps_while.first == nullptr || *sleeps_while.first != sleeps_while.second);
  }
};

std::deque<Fiber> fibers;
int current = 0;

struct Barrier {
  int arrived = 0, round = 0;
  int so_far = 0, combined = 0;

  /// Returns the `value` of all that met here, combined.
  template <class Combine = decltype(std::ranges::max)>
  int wait(int count, int value = 0, Combine combine = std::ranges::max) {
    so_far = arrived == 0 ? value : combine(so_far, value);
    if (++arrived == count) {
      *this = {0, round + 1, 0, so_far};
      return combined;
    }
    fibers[current].sleeps_while = {&round, round};
    give_way();
    fibers[current].sleeps_while = {};
    return combined;
  }
};

struct alignas(16) SharedWord {
  double parts[2] = {NAN, NAN};
};

/// The blocks that run together.
struct Gang {
  std::vector<std::vector<SharedWord>> shared;
  std::vector<Barrier> blocks, warps;
  Barrier cluster;
};

std::jmp_buf scheduler;
const std::function<void()>* running = nullptr;
Gang gang;

/// Starting a context is a system call and a jump is not, so a fiber is started once and reused.
void serve() {
  while (true) {
    give_way();
    (*running)();
    fibers[current].is_done = true;
  }
}

void add_fiber() {
  current = static_cast<int>(fibers.size());
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = {fibers.emplace_back().stack.get(), 0, Fiber::stack_bytes};
  makecontext(&context, serve, 0);
  if (_setjmp(scheduler) == 0) setcontext(&context);
}

[[gnu::noinline]] void resume_current() {
  if (_setjmp(scheduler) == 0) _longjmp(fibers[current].resume, 1);
}

void run_gang(const Grid& grid, Index first_block, int blocks) {
  const int threads = blocks * grid.threads;
  while (static_cast<int>(fibers.size()) < threads) add_fiber();
  gang = {
      {static_cast<std::size_t>(blocks), std::vector<SharedWord>(divide_up(grid.shared_bytes, 16))},
      std::vector<Barrier>(blocks),
      std::vector<Barrier>(threads / warp_size),
      {}};
  for (int k = 0; k < threads; ++k) fibers[k].is_done = false;
  // Each gang goes the other way round, so that a missing barrier shows in one or the other.
  static bool backwards = false;
  backwards = !backwards;
  for (int left = threads; left > 0;) {
    for (int k = 0; k < threads; ++k) {
      current = backwards ? threads - 1 - k : k;
      if (!fibers[current].can_run()) continue;
      threadIdx.x = current % grid.threads;
      blockIdx.x = first_block + current / grid.threads;
      resume_current();
      left -= fibers[current].is_done ? 1 : 0;
    }
  }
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
  if (_setjmp(fibers[current].resume) == 0) _longjmp(scheduler, 1);
}

void wait_for_block() { gang.blocks[current / blockDim.x].wait(blockDim.x); }
int count_in_block(bool holds) {
  return gang.blocks[current / blockDim.x].wait(blockDim.x, holds ? 1 : 0, std::plus{});
}
void wait_for_warp() { gang.warps[current / warp_size].wait(warp_size); }
void wait_for_cluster() { gang.cluster.wait(gang.blocks.size() * blockDim.x); }

void* shared_memory_of(int block_in_cluster) {
  return gang.shared.at(block_in_cluster < 0 ? current / blockDim.x : block_in_cluster).data();
}

double shuffle(double value, unsigned lane) {
  fibers[current].offered = value;
  wait_for_warp();
  const int first = current - current % warp_size;
  const double found = lane < warp_size ? fibers[first + lane].offered : value;
  wait_for_warp();
  return found;
}

int largest(int value) { return gang.warps[current / warp_size].wait(warp_size, value); }

}  // namespace solverbench::kernels::emulator
