// How far the time of a phase may move between two runs of the same code.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "core/record.hpp"

namespace solverbench {

/// A case in the base run, and in the new one or null.
using RecordPair = std::pair<const Record*, const Record*>;

class Noise {
 public:
  /// Learns from the pairs how many phases are compared, and how much these two runs disagree.
  explicit Noise(const std::vector<RecordPair>& pairs);

  /// The relative slowdown that chance could give to one of so many phases.
  double allowance(const Record& record, Phase phase, const Timing& base,
                   const Timing& latest) const;

  /// The standard deviation that a phase's median would have over many runs, in nanoseconds.
  static double deviation_ns(const Record& record, Phase phase);

 private:
  /// Phases of one kind are about equally steady.
  enum class Kind { on_gpu, blocking, transfer, on_cpu };
  static Kind kind_of(const Record& record, Phase phase, const Timing& timing);

  double deviations_ = 0;          ///< How many standard deviations are allowed.
  std::map<Kind, double> spread_;  ///< The standard deviation that the runs themselves show.
};

}  // namespace solverbench
