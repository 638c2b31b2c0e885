#include "bench/measure/phase_times.hpp"

namespace solverbench {

Nanoseconds deferred_time(const Timing& first_uses, Nanoseconds steady) {
  // Even the fastest must be clearly slower. The ramp keeps noise from switching it on and off.
  const Nanoseconds least_excess = std::ranges::min(first_uses.samples_ns) - steady - steady / 20;
  return std::max<Nanoseconds>(0, std::min(2 * least_excess, first_uses.median_ns() - steady));
}

std::map<Phase, Timing> time_phases(Trial& trial, const Description& solver, const Stage& stage,
                                    const Settings& settings,
                                    const std::function<void(Nanoseconds spent)>& check) {
  Variations variations(solver, stage.problem(), stage.answer());
  std::map<Phase, Timing> phases;
  Nanoseconds steady = 0;
  for (auto phase = solver.phases.rbegin(); phase != solver.phases.rend(); ++phase) {
    Timing first_uses;
    const auto take = [&] {
      Sample sample{};
      Nanoseconds& rest = first_uses.samples_ns.emplace_back();
      const Nanoseconds spent = wall_time([&] {
        trial.begin_sample(variations.next_sample(*phase, stage.variation()), *phase);
        sample = trial.time(*phase, settings.cache);
        for (auto later = phase.base(); later != solver.phases.end(); ++later)
          rest += trial.time(*later, settings.cache).measured;
      });
      check(sample.spent = spent);
      return sample;
    };
    Timing timing = take_samples(take, budget_within(settings.timeout_s), trial.clock_for(*phase));
    timing.deferred_ns = deferred_time(first_uses, steady);
    steady += timing.median_ns() + timing.deferred_ns;
    phases[*phase] = std::move(timing);
  }
  return phases;
}

}  // namespace solverbench
