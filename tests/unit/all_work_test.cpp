// A time holds all of a solver's work, and every timed answer is checked.
#include <gtest/gtest.h>
#include <sched.h>
#include <unistd.h>

#include <set>
#include <thread>

#include "bench/measure/run_case.hpp"
#include "bench/measure/run_queue.hpp"
#include "bench/run/bandwidth_limit.hpp"
#include "generators/make_problem.hpp"
#include "tests/unit/fake_gpu.hpp"

namespace solverbench {
namespace {

struct Habits {
  bool is_lazy = false;  ///< Each phase leaves its work to the next solve.
  int wrong_solve = 0;
  std::map<Phase, std::vector<std::vector<double>>> inputs;
};

/// Solves a diagonal system in place.
class LazyDivider final : public Solver {
 public:
  LazyDivider(const Operands& operands, FakeGpu& gpu, Habits& habits)
      : Solver(operands), gpu_(gpu), habits_(habits) {}

  void analyze() override { spend(Phase::analyze, 7000); }
  void factor() override { spend(Phase::factor, 3000); }
  void solve() override {
    gpu_.now += 500 + std::exchange(owed_, 0);
    auto& solves = habits_.inputs[Phase::solve];
    solves.emplace_back(arrays_.b(), arrays_.b() + in.n);
    for (Index row = 0; row < in.n; ++row) arrays_.b()[row] /= arrays_.diagonal(0)[row];
    if (std::ssize(solves) == habits_.wrong_solve) arrays_.b()[3] *= 1.5;
  }

 private:
  void spend(Phase phase, Nanoseconds time) {
    habits_.inputs[phase].emplace_back(arrays_.diagonal(0), arrays_.diagonal(0) + in.n);
    (habits_.is_lazy ? owed_ : gpu_.now) += time;
  }

  FakeGpu& gpu_;
  Habits& habits_;
  Arrays<double> arrays_{in};
  Nanoseconds owed_ = 0;
};

Result run_with(Habits& habits) {
  FakeGpu gpu;
  const Description solver{
      .phases = three_phases, .overwrites = {Input::b}, .make = [&](const Operands& in) {
        return std::make_unique<LazyDivider>(in, gpu, habits);
      }};
  return Workbench(make_problem({.matrix = "diagonal", .shape = {40}})).run(solver, gpu, {});
}

TEST(AllWork, CountsInThePhaseThatPutsItOff) {
  for (const bool is_lazy : {false, true}) {
    Habits habits{is_lazy};
    const Result result = run_with(habits);
    EXPECT_EQ(result.time_of({Phase::analyze}), 7000);
    EXPECT_EQ(result.time_of({Phase::factor}), 3000);
    EXPECT_EQ(result.time_of({Phase::solve}), 500);
  }
}

TEST(AllWork, GetsAnotherInputInEachSample) {
  Habits habits;
  const Result result = run_with(habits);
  // The judged rounds come first.
  const std::map<Phase, int> rounds{{Phase::analyze, 1}, {Phase::factor, 3}, {Phase::solve, 5}};
  for (const auto& [phase, inputs] : habits.inputs) {
    const auto first = inputs.begin() + rounds.at(phase);
    const Index count = 3 + std::ssize(result.phases.at(phase).samples_ns);
    EXPECT_EQ(std::set(first, first + count).size(), count) << name_of(phase);
  }
}

TEST(AllWork, HasEveryAnswerChecked) {
  Habits honest;
  ASSERT_EQ(run_with(honest).verdict.status, Status::pass);
  for (int solve = 3; solve <= std::ssize(honest.inputs[Phase::solve]); ++solve) {
    Habits habits{.wrong_solve = solve};
    EXPECT_EQ(run_with(habits).verdict.status, Status::fail) << solve;
  }
}

TEST(AllWork, CannotBeFarFasterThanMemory) {
  const Machine machine{.num_cpus = 4,
                        .caches = {{.size = 1 << 20, .num_sharing = 1}},
                        .copy_gb_per_s = 10,
                        .gpu = Gpu{.copy_gb_per_s = 1000}};
  const auto is_impossible = [&](Index bytes, Nanoseconds time, Processor device, Cache cache) {
    const Result result{.phases = {{Phase::solve, {{time}}}}, .least_bytes = bytes};
    return find_impossible_time(result, device, cache, machine).has_value();
  };
  EXPECT_TRUE(is_impossible(40'000'000, 3000, Processor::gpu, Cache::cold));
  EXPECT_FALSE(is_impossible(40'000'000, 3000, Processor::gpu, Cache::warm));
  EXPECT_FALSE(is_impossible(40'000'000, 20'000, Processor::gpu, Cache::cold));
  EXPECT_TRUE(is_impossible(40'000'000, 100'000, Processor::cpu, Cache::cold));
  EXPECT_FALSE(is_impossible(4'000'000, 100, Processor::cpu, Cache::cold));
}

TEST(RunQueueWatch, SeesThreadsWaitForOneProcessor) {
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  Nanoseconds waited = 0;
  const auto compete = [&](bool watches) {
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    const RunQueueWatch watch;
    const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
    while (std::chrono::steady_clock::now() < end) {
    }
    if (watches) waited = watch.longest_wait();
  };
  if (access("/proc/self/schedstat", R_OK) != 0) GTEST_SKIP() << "the kernel keeps no such count";
  {
    const std::jthread first(compete, true);
    const std::jthread second(compete, false);
  }
  EXPECT_GT(waited, shortest_time_slice);
}

}  // namespace
}  // namespace solverbench
