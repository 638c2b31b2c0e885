#include "reports/trend.hpp"

#include <algorithm>
#include <cmath>

namespace solverbench {
namespace {

/// A level is the median of this many runs, and fewer say nothing of the noise.
constexpr std::size_t window = 5;

double lower_median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[(values.size() - 1) / 2];
}

std::vector<double> moves_of(const std::vector<double>& values) {
  std::vector<double> moves;
  for (std::size_t k = 1; k < values.size(); ++k) moves.push_back(values[k] - values[k - 1]);
  return moves;
}

double typical_size(std::vector<double> values) {
  for (double& value : values) value = std::abs(value);
  return lower_median(std::move(values));
}

std::vector<double> logarithms(std::vector<double> values) {
  for (double& value : values) value = std::log(value);
  return values;
}

/// The least change of the logarithm that counts as a jump.
double least_jump(const std::vector<double>& logs, double threshold) {
  const double noise = logs.size() < window ? 0 : 5 * typical_size(moves_of(logs));
  return std::max(std::log1p(threshold), noise);
}

/// Running medians of three, with Tukey's rule for the two ends. A steady trend is left as it is.
std::vector<double> without_spikes(const std::vector<double>& values) {
  std::vector<double> smooth = values;
  const std::size_t last = values.size() - 1;
  for (std::size_t k = 1; k < last; ++k) {
    smooth[k] = lower_median({values[k - 1], values[k], values[k + 1]});
  }
  const auto settle_end = [&](std::size_t end, std::size_t next, std::size_t after) {
    smooth[end] = lower_median({values[end], smooth[next], 3 * smooth[next] - 2 * smooth[after]});
  };
  settle_end(0, 1, 2);
  settle_end(last, last - 1, last - 2);
  return smooth;
}

}  // namespace

std::vector<LevelChange> find_steps(const std::vector<double>& times, double threshold) {
  const double least = least_jump(logarithms(times), threshold);
  std::vector<LevelChange> steps;
  std::vector<double> recent;
  for (std::size_t k = 0; k < times.size(); ++k) {
    const double level = recent.empty() ? times[k] : lower_median(recent);
    const double here = std::log(times[k] / level);
    const double next = std::log(times[std::min(k + 1, times.size() - 1)] / level);
    if (std::min(here, next) > least || std::max(here, next) < -least) {
      steps.push_back({k, level});
      recent.clear();
    } else if (std::abs(here) > least) {
      continue;  // A spike is no part of the level.
    }
    if (recent.size() == window) recent.erase(recent.begin());
    recent.push_back(times[k]);
  }
  return steps;
}

std::optional<double> find_drift(const std::vector<double>& times, double threshold) {
  if (times.size() < window) return std::nullopt;
  const std::vector<double> logs = logarithms(times);
  const double jump = least_jump(logs, threshold);
  double total = 0;
  double largest_rise = 0;
  double largest_fall = 0;
  for (const double move : moves_of(without_spikes(logs))) {
    if (std::abs(move) > jump) continue;
    total += move;
    largest_rise = std::max(largest_rise, move);
    largest_fall = std::max(largest_fall, -move);
  }
  // Second differences show the noise alone, since a steady trend cancels in them.
  const double noise = 4 * typical_size(moves_of(moves_of(logs)));
  const double gradual = std::abs(total) - (total > 0 ? largest_rise : largest_fall);
  if (gradual <= std::max(std::log1p(threshold), noise)) return std::nullopt;
  return std::expm1(total);
}

}  // namespace solverbench
