// The guards and probes that only a GPU solver meets.
#include <gtest/gtest.h>

#include "bench/measure/probes.hpp"
#include "bench/measure/run_case.hpp"
#include "generators/make_problem.hpp"
#include "tests/unit/fake_gpu.hpp"

namespace solverbench {
namespace {

using Launch = std::function<void(const Work&)>;
const ProblemKey diagonal{.matrix = "diagonal", .shape = {16}};

/// Solves a diagonal system. `launch` decides how its factor phase runs.
class Divider final : public Solver {
 public:
  Divider(const Operands& operands, Launch launch) : Solver(operands), launch_(std::move(launch)) {}

  void factor() override {
    launch_([this] { std::copy_n(Arrays<double>(in).diagonal(0), in.n, pivots_); });
  }
  void solve() override {
    for (Index i = 0; i < in.n; ++i) static_cast<double*>(in.b)[i] /= pivots_[i];
  }

 private:
  Launch launch_;
  double* pivots_ = allocate<double>(in.n);
};

Description divider(const Launch& launch) {
  return {.phases = {Phase::factor, Phase::solve},
          .overwrites = {Input::b},
          .make = [=](const Operands& in) { return std::make_unique<Divider>(in, launch); }};
}

Verdict verdict_of(const Description& solver, FakeGpu& gpu) {
  return Workbench(make_problem(diagonal)).run(solver, gpu, {.timed = false}).verdict;
}

TEST(Streams, AFactorThatTheSolveDoesNotAwaitIsNamed) {
  FakeGpu gpu;
  Description solver = divider([&](const Work& work) { gpu.other_stream.push_back(work); });
  const Verdict verdict = verdict_of(solver, gpu);
  EXPECT_EQ(verdict.status, Status::fail);
  EXPECT_EQ(verdict.cause(), Cause::wrong_stream);
  solver.blocking = {Phase::factor};
  EXPECT_EQ(verdict_of(solver, gpu).status, Status::pass);
}

TEST(Streams, AreNotBlamedForAFaultThatComesAndGoes) {
  FakeGpu gpu;
  int calls = 0;
  const Verdict verdict = verdict_of(divider([&](const Work& work) {
                                       if (calls++ % 7 != 0) work();
                                     }),
                                     gpu);
  EXPECT_EQ(verdict.status, Status::fail);
  EXPECT_NE(verdict.cause(), Cause::wrong_stream);
}

TEST(DeviceLeak, IsGrowthThatNeverLevelsOff) {
  FakeGpu gpu;
  const auto leaks_up_to = [&](Index most) {
    gpu.leaked_bytes = 0;
    const Description solver = divider([&](const Work& work) {
      gpu.leaked_bytes = std::min(most, gpu.leaked_bytes + 65536);
      work();
    });
    return shows_weakness({Caution::device_leak}, solver, gpu, diagonal);
  };
  EXPECT_TRUE(leaks_up_to(Index{1} << 40));
  EXPECT_FALSE(leaks_up_to(Index{1} << 23));
}

}  // namespace
}  // namespace solverbench
