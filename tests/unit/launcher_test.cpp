#include "bench/plan/launcher.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>

namespace solverbench {
namespace {

TEST(Launcher, CraysLocalRankPicksTheGpuInsideASlurmJob) {
  const std::map<const char*, const char*> variables{
      {"PMI_RANK", "6"}, {"PMI_SIZE", "8"}, {"PMI_LOCAL_RANK", "2"}, {"SLURM_LOCALID", "0"}};
  for (const auto& [name, value] : variables) setenv(name, value, 1);
  const Shard shard = shard_from_launcher().value();
  for (const auto& [name, value] : variables) unsetenv(name);
  EXPECT_EQ(shard.number, 6);
  EXPECT_EQ(shard.count, 8);
  EXPECT_EQ(shard.local_rank, 2);
}

}  // namespace
}  // namespace solverbench
