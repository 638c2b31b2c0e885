// All that the flags of a run say.
#pragma once

#include "bench/options.hpp"
#include "bench/plan/shard.hpp"
#include "reports/comparison.hpp"

namespace solverbench {

struct RunOptions {
  Selection selection;
  Settings settings;
  bool list = false;
  bool require_gpu = false;
  bool resume = false;
  bool strict = false;
  std::optional<int> device;
  std::optional<Shard> shard;
  std::string out, label, expect, save, baseline;
  CompareRules rules;
};

}  // namespace solverbench
