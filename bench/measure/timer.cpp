#include "bench/measure/timer.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <exception>

namespace solverbench {
namespace {

constexpr Index least_samples = 3;

class SilentReporter final : public benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& /*runs*/) override {}
};

Index count_from_pilot(Sample last, const std::function<Sample()>& sample, Budget budget) {
  constexpr Index steady_samples = 9;
  constexpr double steady_spread = 0.02;
  bool steady = true;
  if (last.spent * steady_samples < budget.wanted) {
    const Sample before = sample();
    last = sample();
    steady = static_cast<double>(std::abs(last.measured - before.measured)) <=
             steady_spread * static_cast<double>(last.measured);
  }
  const Nanoseconds cost = std::max<Nanoseconds>(1, last.spent);
  const Index count =
      std::clamp(budget.wanted / cost, least_samples, steady ? steady_samples : most_samples);
  return std::clamp<Index>(budget.most / cost, 1, count);
}

/// Takes disturbed samples again, until a phase has used up its allowance.
class Retaker {
 public:
  Retaker(const std::function<Sample()>& sample, Budget budget)
      : sample_(sample), budget_(budget) {}

  Sample take() {
    Sample best = sample_();
    while (best.is_disturbed() && has_room_for(best.spent)) {
      const Sample again = sample_();
      ++count_;
      spent_ += again.spent;
      if (!again.is_disturbed() || again.measured < best.measured) best = again;
    }
    return best;
  }

 private:
  bool has_room_for(Nanoseconds cost) const {
    return count_ < most_samples && spent_ + cost <= budget_.most &&
           (count_ < least_samples || spent_ < 2 * budget_.wanted);
  }

  const std::function<Sample()>& sample_;
  Budget budget_;
  Index count_ = 0;
  Nanoseconds spent_ = 0;
};

}  // namespace

Budget budget_within(double timeout_s) { return {100'000'000, std::llround(timeout_s * 1e9 / 10)}; }

Timing take_samples(const std::function<Sample()>& sample, Budget budget, Clock clock) {
  const Sample pilot = sample();
  constexpr Nanoseconds long_pilot = 1'000'000'000;
  if (pilot.measured > long_pilot && !pilot.is_disturbed()) return {{pilot.measured}, clock};
  const Index count = pilot.measured > long_pilot ? 1 : count_from_pilot(pilot, sample, budget);
  std::vector<Nanoseconds> samples;
  Retaker retaker(sample, budget);
  Index disturbed = 0;
  // Google Benchmark does not survive an exception, or a loop that is left early.
  std::exception_ptr error;
  const auto loop = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        if (error) continue;
        const Sample taken = retaker.take();
        disturbed += taken.is_disturbed() ? 1 : 0;
        samples.push_back(taken.measured);
        state.SetIterationTime(1e-9 * static_cast<double>(samples.back()));
      } catch (...) {
        error = std::current_exception();
      }
    }
  };
  benchmark::RegisterBenchmark("phase", loop)->UseManualTime()->Iterations(count)->Repetitions(1);
  SilentReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, ".");
  benchmark::ClearRegisteredBenchmarks();
  if (error) std::rethrow_exception(error);
  return {samples, clock, 2 * disturbed >= count};
}

}  // namespace solverbench
