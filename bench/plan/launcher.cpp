#include "bench/plan/launcher.hpp"

#include <sched.h>

#include <cstdlib>
#include <cstring>
#include <future>
#include <sstream>

#include "bench/plan/lists.hpp"

namespace solverbench {
namespace {

/// The first of these variables that is set.
std::optional<Index> variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* text = std::getenv(name)) {
      constexpr std::uint64_t largest = 1U << 30;
      return static_cast<Index>(std::min(number_from<std::uint64_t>(0)(name, text), largest));
    }
  }
  return std::nullopt;
}

std::optional<Shard> rank_in_job() {
  // mpirun first, since inside a Slurm job its ranks also see Slurm's variables. SLURM_NTASKS would
  // be set in a batch script too, where only one task runs.
  constexpr std::array<std::array<const char*, 2>, 4> launchers{
      {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
       {"PMI_RANK", "PMI_SIZE"},
       {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
       {"SLURM_PROCID", "SLURM_NTASKS"}}};
  const bool is_batch_script =
      std::getenv("SLURM_JOB_NAME") != nullptr && std::getenv("SLURM_STEP_ID") == nullptr;
  for (const auto& [rank_name, size_name] : launchers) {
    if (is_batch_script && std::string_view(size_name) == "SLURM_NTASKS") continue;
    const auto rank = variable({rank_name});
    const auto size = variable({size_name});
    if (!rank || !size) continue;
    const auto on_node = variable(
        {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "PMI_LOCAL_RANK", "SLURM_LOCALID"});
    return Shard{*rank, *size, static_cast<int>(on_node.value_or(0))};
  }
  return std::nullopt;
}

std::optional<ArrayTask> task_in_array() {
  const auto id = variable({"SLURM_ARRAY_TASK_ID"});
  const auto count = variable({"SLURM_ARRAY_TASK_COUNT"});
  if (!id || !count) return std::nullopt;
  const TaskNumbering numbering{
      variable({"SLURM_ARRAY_TASK_MIN"}).value_or(0),
      std::max<Index>(1, variable({"SLURM_ARRAY_TASK_STEP"}).value_or(1))};
  const Index last = numbering.first + (*count - 1) * numbering.step;
  const bool has_gaps = variable({"SLURM_ARRAY_TASK_MAX"}).value_or(last) != last || *id > last;
  return ArrayTask{*id, *count, numbering, has_gaps};
}

/// Slurm writes "4(x2),3" for two nodes with four tasks, and then one with three.
std::optional<Index> slurm_tasks_on_node() {
  const char* counts = std::getenv("SLURM_STEP_TASKS_PER_NODE");
  if (counts == nullptr) return std::nullopt;
  Index node = variable({"SLURM_NODEID"}).value_or(0);
  std::istringstream list(counts);
  for (Index tasks = 0; list >> tasks; list.ignore()) {
    Index nodes = 1;
    if (list.peek() == '(') (list.ignore(2) >> nodes).ignore();
    if (node < nodes) return tasks;
    node -= nodes;
  }
  return std::nullopt;
}

Index cores_of_this_thread() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

/// A thread that asks for every core gets those of the job, whichever this rank is bound to.
Index cores_of_the_job() {
  const auto ask_for_all = [] {
    cpu_set_t all;
    std::memset(&all, 0xFF, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
    return cores_of_this_thread();
  };
  return std::async(std::launch::async, ask_for_all).get();
}

}  // namespace

std::optional<Shard> shard_from_launcher() {
  const std::optional<Shard> rank = rank_in_job();
  const std::optional<ArrayTask> task = task_in_array();
  if (!rank && !task) return std::nullopt;
  Shard shard = rank.value_or(Shard{.local_rank = 0});
  shard.task = task;
  return shard;
}

std::optional<Index> ranks_on_node() {
  auto ranks = variable({"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "PMI_LOCAL_SIZE"});
  if (!ranks) ranks = slurm_tasks_on_node();
  return ranks > 0 ? ranks : std::nullopt;
}

void share_cores_with_other_ranks() {
  const Index ranks = ranks_on_node().value_or(1);
  if (ranks == 1) return;
  const Index share = std::clamp<Index>(cores_of_the_job() / ranks, 1, cores_of_this_thread());
  setenv("OMP_NUM_THREADS", std::to_string(share).c_str(), 0);
}

}  // namespace solverbench
