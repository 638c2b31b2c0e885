#include "reports/noise.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace solverbench {
namespace {

/// The standard deviation of the ratio of two times, by kind of phase.
struct Spread {
  double least, most;  ///< Between runs: what is assumed, and what the runs may claim.
  double within_run;   ///< For a ranking, during which the host's state changes less.
  double least_ns;
};
constexpr std::array<Spread, 4> spreads{{{0.010, 0.03, 0.010, 400},
                                         {0.13, 0.25, 0.05, 5000},
                                         {0.18, 0.40, 0.05, 10000},
                                         {0.065, 0.25, 0.012, 100}}};

double quantile(std::vector<double> values, double share) {
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

double median_of(const Timing& timing) {
  return static_cast<double>(std::max<Nanoseconds>(1, timing.median_ns()));
}

/// Of the median, relative to it, from the samples' own scatter.
double standard_error(const Timing& timing) {
  if (timing.samples_ns.empty()) return 0;
  const double median = median_of(timing);
  std::vector<double> distances;
  for (const Nanoseconds sample : timing.samples_ns) {
    distances.push_back(std::abs(static_cast<double>(sample) / median - 1));
  }
  // The median distance is 0.67 deviations, and a median is 1.25 times as unsteady as a mean.
  return 1.25 * quantile(distances, 0.5) / 0.67 / std::sqrt(distances.size());
}

/// The z that a normal variable exceeds with that probability.
double normal_quantile(double probability) {
  double z = 0;
  while (std::erfc(z / std::numbers::sqrt2) / 2 > probability) z += 0.01;
  return z;
}

}  // namespace

Noise::Kind Noise::kind_of(const Record& record, Phase phase, const Timing& timing) {
  if (is_transfer(phase)) return Kind::transfer;
  if (record.device == Processor::cpu) return Kind::on_cpu;
  return timing.clock == Clock::events ? Kind::on_gpu : Kind::blocking;
}

Noise::Noise(const std::vector<RecordPair>& pairs) {
  std::map<std::tuple<Kind, std::string_view, Phase>, std::vector<double>> changes;
  double count = 0;
  for (const auto& [base, latest] : pairs) {
    for (const auto& [phase, timing] : base->result.phases) {
      if (latest == nullptr || !latest->result.phases.contains(phase)) continue;
      changes[{kind_of(*base, phase, timing), base->solver, phase}].push_back(
          std::log(median_of(latest->result.phases.at(phase)) / median_of(timing)));
      ++count;
    }
  }
  constexpr double false_alarms_per_comparison = 0.01;
  deviations_ = normal_quantile(false_alarms_per_comparison / std::max(1.0, count));

  // Chance speeds up as often as it slows down, and a regression only slows down. So the noise is
  // read from the cases that got faster, less what their whole solver gained.
  std::map<Kind, std::vector<double>> gains;
  for (const auto& [group, values] : changes) {
    const double shared = values.size() < 3 ? 0 : std::min(0.0, quantile(values, 0.5));
    for (const double value : values) gains[std::get<Kind>(group)].push_back(shared - value);
  }
  for (const auto& [kind, values] : gains) {
    constexpr std::size_t enough = 20;
    if (values.size() >= enough) spread_[kind] = quantile(values, 0.9) / normal_quantile(0.1);
  }
}

double Noise::deviation_ns(const Record& record, Phase phase) {
  if (!record.result.phases.contains(phase)) return 0;
  const Timing& timing = record.result.phases.at(phase);
  const Spread& known = spreads.at(static_cast<std::size_t>(kind_of(record, phase, timing)));
  const auto median = static_cast<double>(record.result.time_of({phase}));
  const double of_two_runs = std::hypot(known.within_run * median, known.least_ns);
  // A few scattered samples say that the time is uncertain, and not that it equals any other.
  constexpr double most_scatter = 0.1;
  return std::hypot(of_two_runs / std::numbers::sqrt2,
                    std::min(standard_error(timing), most_scatter) * median);
}

double Noise::allowance(const Record& record, Phase phase, const Timing& base,
                        const Timing& latest) const {
  const Kind kind = kind_of(record, phase, base);
  const Spread& known = spreads.at(static_cast<std::size_t>(kind));
  const double between_runs =
      std::clamp(spread_.contains(kind) ? spread_.at(kind) : 0, known.least, known.most);
  const double within_runs = std::hypot(standard_error(base), standard_error(latest));
  return std::expm1(deviations_ *
                    std::hypot(between_runs, known.least_ns / median_of(base), within_runs));
}

}  // namespace solverbench
