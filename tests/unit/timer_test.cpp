#include "bench/measure/timer.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "bench/measure/run_case.hpp"
#include "generators/make_problem.hpp"
#include "tests/unit/fake_gpu.hpp"

namespace solverbench {
namespace {

constexpr Nanoseconds millisecond = 1'000'000;
constexpr Budget budget{100 * millisecond, 10'000 * millisecond};

std::vector<Nanoseconds> samples_costing(Nanoseconds spent, Nanoseconds jitter) {
  Nanoseconds calls = 0;
  return take_samples(
             [&] {
               return Sample{1000 + ++calls % 2 * jitter, spent};
             },
             budget, Clock::wall)
      .samples_ns;
}

TEST(Timer, SetsTheCountFromTheNoiseAndTheBudget) {
  EXPECT_EQ(samples_costing(1000, 0).size(), 9);
  EXPECT_EQ(samples_costing(1000, 100).size(), 25);
  EXPECT_EQ(samples_costing(20 * millisecond, 100).size(), 5);
  EXPECT_EQ(samples_costing(1000 * millisecond, 0).size(), 3);
  EXPECT_EQ(samples_costing(20'000 * millisecond, 0).size(), 1);
}

TEST(Timer, DiscardsTheWarmUp) {
  Nanoseconds next = 200 * millisecond;
  const auto samples = take_samples(
                           [&] {
                             return Sample{std::exchange(next, 7), 1};
                           },
                           budget, Clock::wall)
                           .samples_ns;
  EXPECT_EQ(samples, std::vector<Nanoseconds>(9, 7));
}

TEST(Timer, PassesOnAnErrorAndCanRunAgain) {
  int calls = 0;
  const auto fails_later = [&] { return ++calls < 6 ? Sample{1, 1} : throw std::range_error(""); };
  EXPECT_THROW(take_samples(fails_later, budget, Clock::wall), std::range_error);
  EXPECT_EQ(calls, 6);
  EXPECT_EQ(samples_costing(1000, 0).size(), 9);
}

TEST(Timer, TakesASampleAgainThatLostItsProcessor) {
  int calls = 0;
  const auto often_waits = [&] {
    return ++calls % 3 == 0 ? Sample{millisecond, millisecond}
                            : Sample{3 * millisecond, millisecond, 2 * millisecond};
  };
  const Timing timing = take_samples(often_waits, budget, Clock::wall);
  EXPECT_EQ(timing.median_ns(), millisecond);
  EXPECT_FALSE(timing.disturbed);
}

TEST(Timer, SaysSoIfThatDoesNotHelp) {
  int calls = 0;
  const auto always_waits = [&] {
    ++calls;
    return Sample{12 * millisecond, 12 * millisecond, 11 * millisecond};
  };
  EXPECT_TRUE(take_samples(always_waits, budget, Clock::wall).disturbed);
  EXPECT_LE(calls, 2 * most_samples);
}

TEST(Timer, TakesTheMedian) {
  EXPECT_EQ((Timing{{9, 1, 4}}).median_ns(), 4);
  EXPECT_EQ((Timing{{9, 1, 4, 6}}).median_ns(), 5);
}

/// Solves a multiple of the identity in place, and checks what each phase is handed.
class Watcher final : public Solver {
 public:
  Watcher(const Operands& operands, FakeGpu& gpu) : Solver(operands), gpu_(gpu) {}

  void analyze() override { work_before_b(300); }
  void factor() override {
    work_before_b(20);
    scale_ = std::exchange(*Arrays<double>(in).diagonal(0), 5);
    EXPECT_EQ(std::exp2(std::ilogb(scale_)), scale_) << "d was not restored";
  }
  void solve() override {
    gpu_.now += 4;
    EXPECT_EQ(*Arrays<double>(in).diagonal(0), 5) << "the factors were lost";
    for (double& value : std::span<double>(static_cast<double*>(in.b), in.n * in.batch))
      value /= scale_;
    // Row 1 of system 2, where b counts from 0 and each system has 4 rows.
    const double x = std::abs(static_cast<double*>(in.b)[1 * in.batch + 2]);
    EXPECT_EQ(std::exp2(std::ilogb(x / 9)), x / 9);
  }

 private:
  void work_before_b(Nanoseconds time) {
    gpu_.now += time;
    EXPECT_TRUE(std::isnan(*static_cast<double*>(in.b)));
  }

  FakeGpu& gpu_;
  double scale_ = 1;
};

TEST(Workbench, TimesEachPhaseAloneOnRestoredInputs) {
  FakeGpu gpu;
  const Description solver{
      .takes = {.layout = Layout::interleaved},
      .phases = {Phase::analyze, Phase::factor, Phase::solve},
      .blocking = {Phase::analyze},
      .overwrites = {Input::d, Input::b},
      .make = [&](const Operands& in) { return std::make_unique<Watcher>(in, gpu); }};
  for (const Shape shape : {Shape{4, 3, 1}, Shape{4, 1, 3}}) {
    Workbench workbench(make_problem({.matrix = "identity", .shape = shape}));
    for (int turn = 0; turn < 2; ++turn) {
      const Result result = workbench.run(solver, gpu, {});
      ASSERT_EQ(result.verdict.status, Status::pass) << result.verdict.facts.message;
      constexpr Index pieces = 2;  // Each array has 96 bytes.
      std::map<Phase, std::pair<Nanoseconds, Clock>> found;
      for (const auto& [phase, timing] : result.phases) {
        found[phase] = {timing.median_ns(), timing.clock};
      }
      EXPECT_EQ(found, (decltype(found){{Phase::analyze, {300, Clock::wall}},
                                        {Phase::factor, {20, Clock::events}},
                                        {Phase::solve, {4, Clock::events}},
                                        {Phase::upload, {4, Clock::wall}},
                                        {Phase::download, {1, Clock::wall}},
                                        {Phase::upload_pinned, {4 * pieces, Clock::wall}},
                                        {Phase::download_pinned, {pieces, Clock::wall}}}));
    }
  }
}

}  // namespace
}  // namespace solverbench
