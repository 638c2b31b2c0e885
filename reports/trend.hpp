// Steps and drift in a series of times, one from each run. `threshold` is a fraction.
#pragma once

#include <optional>
#include <vector>

namespace solverbench {

struct LevelChange {
  std::size_t index;
  double level;  ///< The one that was left.
};

/// The places where the series leaves its level and stays away.
std::vector<LevelChange> find_steps(const std::vector<double>& times, double threshold);

/// The relative change from the first run to the last, without spikes and sudden jumps, if it is
/// gradual and more than both the threshold and the noise.
std::optional<double> find_drift(const std::vector<double>& times, double threshold);

}  // namespace solverbench
