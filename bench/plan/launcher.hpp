// What Slurm, mpirun or Cray's launcher says of this process, through the environment.
#pragma once

#include "bench/plan/shard.hpp"

namespace solverbench {

/// This rank among those of its job, with its task if the job belongs to an array.
std::optional<Shard> shard_from_launcher();

/// How many ranks of the job run on this node.
std::optional<Index> ranks_on_node();

/// Limits the threads of later workers to this rank's share of the node, unless the user has set
/// OMP_NUM_THREADS.
void share_cores_with_other_ranks();

}  // namespace solverbench
