#include "bench/plan/shard.hpp"

#include <cstdlib>
#include <numeric>
#include <queue>

#include "bench/plan/lists.hpp"

namespace solverbench {
namespace {

std::optional<Index> variable(const char* name) {
  const char* text = std::getenv(name);
  if (text == nullptr) return std::nullopt;
  return static_cast<Index>(std::min<std::uint64_t>(parse_whole(name, text), most_cases));
}

std::optional<Shard> from_launcher() {
  // mpirun first, since inside a Slurm job its ranks also see Slurm's variables. SLURM_NTASKS would
  // be set in a batch script too, where only one task runs.
  constexpr std::array<std::array<const char*, 3>, 4> launchers{
      {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
       {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"},
       {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"},
       {"SLURM_PROCID", "SLURM_NTASKS", "SLURM_LOCALID"}}};
  const bool is_batch_script =
      std::getenv("SLURM_JOB_NAME") != nullptr && std::getenv("SLURM_STEP_ID") == nullptr;
  for (const auto& [rank, size, local] : launchers) {
    if (is_batch_script && std::string_view(size) == "SLURM_NTASKS") continue;
    if (variable(rank) && variable(size)) {
      const Index on_node = variable(local).value_or(variable("SLURM_LOCALID").value_or(0));
      return Shard{*variable(rank), *variable(size), static_cast<int>(on_node)};
    }
  }
  return std::nullopt;
}

Shard from_environment(std::string_view flag) {
  const std::optional<Shard> task = from_launcher();
  const auto element = variable("SLURM_ARRAY_TASK_ID");
  const auto elements = variable("SLURM_ARRAY_TASK_COUNT");
  if (!task && !(element && elements)) {
    throw InputError(fmt::format("{}=auto: neither Slurm nor mpirun started this; give I/N", flag));
  }
  Shard shard = task.value_or(Shard{.local_rank = 0});
  if (element && elements) {
    const Index step = std::max<Index>(1, variable("SLURM_ARRAY_TASK_STEP").value_or(1));
    shard.number += (*element - variable("SLURM_ARRAY_TASK_MIN").value_or(0)) / step * shard.count;
    shard.count *= *elements;
  }
  return shard;
}

/// In units of one entry handled. A small case costs mostly its set-up.
double expected_cost(const Case& id) {
  constexpr double set_up = 2e5;
  const Shape& shape = id.problem.shape;
  const double factoring = is_general_solve(id.family) ? 30 : 1;
  return set_up + factoring * static_cast<double>(id.entries) * shape.unknowns() /
                      static_cast<double>(shape.n);
}

}  // namespace

Shard parse_shard(std::string_view flag, std::string_view text) {
  Shard shard;
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    shard = {static_cast<Index>(parse_whole(flag, text.substr(0, slash))),
             parse_size(flag, text.substr(slash + 1))};
  } else if (text == "auto") {
    shard = from_environment(flag);
  } else {
    throw InputError(fmt::format("{}: '{}' is neither I/N nor auto", flag, printable(text)));
  }
  if (shard.number < 0 || shard.number >= shard.count || shard.count > most_cases) {
    throw InputError(fmt::format("{}: there is no shard {} of {}; they count from 0, up to {}",
                                 flag, shard.number, shard.count, most_cases));
  }
  return shard;
}

std::vector<Case> share_of(const std::vector<Case>& plan, const Shard& shard) {
  std::vector<double> costs;
  std::vector<std::size_t> problem_of;
  for (std::size_t k = 0; k < plan.size(); ++k) {
    if (k == 0 || plan[k].problem != plan[k - 1].problem) costs.push_back(0);
    costs.back() += expected_cost(plan[k]);
    problem_of.push_back(costs.size() - 1);
  }
  // The costliest first, each to the shard that has least.
  std::vector<std::size_t> order(costs.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return costs[a] > costs[b]; });
  using Load = std::pair<double, Index>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (Index number = 0; number < shard.count; ++number) loads.emplace(0, number);
  std::vector<bool> is_ours(costs.size());
  for (const std::size_t problem : order) {
    const auto [load, number] = loads.top();
    loads.pop();
    loads.emplace(load + costs[problem], number);
    is_ours[problem] = number == shard.number;
  }
  std::vector<Case> share;
  for (std::size_t k = 0; k < plan.size(); ++k) {
    if (is_ours[problem_of[k]]) share.push_back(plan[k]);
  }
  return share;
}

}  // namespace solverbench
