// How many samples a phase gets, and the loop that takes them.
#pragma once

#include <algorithm>
#include <functional>

#include "core/record.hpp"

namespace solverbench {

/// A thread that loses its processor waits for at least that long.
inline constexpr Nanoseconds shortest_time_slice = 500'000;

struct Sample {
  Nanoseconds measured;
  Nanoseconds spent = 0;  ///< On the wall clock, with restoring and evicting.
  Nanoseconds lost = 0;   ///< How long one of the threads waited for a processor.

  bool is_disturbed() const {
    return std::min(lost, measured) > std::max(shortest_time_slice, measured / 5);
  }
};

struct Budget {
  Nanoseconds wanted;  ///< What a phase should take. It is overrun to get three samples.
  Nanoseconds most;    ///< Overrun only by the first sample.
};

inline constexpr Index most_samples = 25;

/// A discarded pilot warms up and sets the count; Google Benchmark then runs the loop. A pilot
/// of over a second is the only sample instead, since the judged solve has warmed up for it. A
/// disturbed sample is taken again, as often as the budget allows.
Timing take_samples(const std::function<Sample()>& sample, Budget budget, Clock clock);

/// The budget of each phase, under that limit on one step of a case.
Budget budget_within(double timeout_s);

}  // namespace solverbench
