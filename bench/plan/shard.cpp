#include "bench/plan/shard.hpp"

#include <filesystem>
#include <numeric>
#include <queue>
#include <regex>

#include "bench/plan/launcher.hpp"
#include "bench/plan/lists.hpp"
#include "bench/plan/screen.hpp"
#include "reports/report_file.hpp"

namespace solverbench {
namespace {

namespace fs = std::filesystem;

Shard checked_shard(const Shard& shard) {
  if (shard.number < 0 || shard.number >= shard.count || shard.count > most_cases) {
    throw InputError(fmt::format("--shard: there is no shard {} of {}; they count from 0, up to {}",
                                 shard.number, shard.count, most_cases));
  }
  return shard;
}

/// A report of an earlier shard for each number of shards that `out` has been run with.
std::map<Index, fs::path> earlier_shards(const fs::path& out) {
  static const std::regex pattern(R"((.*)\.\d+-of-(\d{1,9})(.*?)(\.partial)?)");
  std::map<Index, fs::path> reports;
  std::error_code absent;
  for (const fs::path& file : fs::directory_iterator(fs::absolute(out).parent_path(), absent)) {
    const std::string name = file.filename();
    std::smatch parts;
    if (std::regex_match(name, parts, pattern) && parts.str(1) + parts.str(3) == out.filename()) {
      reports.emplace(std::stoll(parts.str(2)), file);
    }
  }
  return reports;
}

[[noreturn]] void refuse_unknown_array(std::string_view cause) {
  throw InputError(
      fmt::format("--shard=auto: this array seems to resubmit some tasks of another, but {}; give "
                  "--shard=$SLURM_ARRAY_TASK_ID/N, where N is the size of the whole array",
                  cause));
}

/// In units of one entry handled. A small case costs mostly its set-up.
double expected_cost(const Case& id, const Catalog& catalog) {
  if (why_unsupported(id, description_of(id, catalog))) return 0;
  constexpr double set_up = 2e5;
  const Shape& shape = id.problem.shape;
  const double factoring = is_general_solve(id.family) ? 30 : 0;
  return set_up + static_cast<double>(id.entries) * static_cast<double>(shape.batch) *
                      (factoring + static_cast<double>(shape.rhs));
}

}  // namespace

Shard parse_shard(std::string_view flag, std::string_view text) {
  Shard shard;
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    shard = {static_cast<Index>(number_from<std::uint64_t>(0)(flag, text.substr(0, slash))),
             parse_size(flag, text.substr(slash + 1))};
  } else if (text == "auto") {
    const std::optional<Shard> launched = shard_from_launcher();
    if (!launched) {
      throw InputError(
          fmt::format("{}=auto: neither Slurm nor mpirun started this; give I/N", flag));
    }
    shard = *launched;
  } else {
    throw InputError(fmt::format("{}: '{}' is neither I/N nor auto", flag, printable(text)));
  }
  return checked_shard(shard);
}

Shard place_in_array(Shard shard, const std::string& out, bool resume) {
  if (!shard.task) return shard;
  ArrayTask& task = *shard.task;
  const Index ranks = shard.count;
  const bool starts_late = task.numbering.first > 1;
  std::map<Index, fs::path> earlier;
  if (!out.empty() && (resume || task.has_gaps || starts_late || task.count == 1)) {
    earlier = earlier_shards(out);
    std::erase_if(earlier, [&](const auto& entry) { return entry.first < task.count * ranks; });
  }
  if (earlier.size() > 1)
    refuse_unknown_array("arrays of several sizes have left reports at --out");
  if (earlier.empty() && (task.has_gaps || (starts_late && task.count == 1))) {
    refuse_unknown_array("no report at --out tells that one's size");
  }
  shard.count = earlier.empty() ? task.count * ranks : earlier.begin()->first;
  if (shard.count > task.count * ranks) {
    task.numbering = read_report(earlier.begin()->second).context.array.value_or(TaskNumbering{});
  }
  const auto [first, step] = task.numbering;
  if (step < 1 || task.id < first || (task.id - first) % step != 0) {
    refuse_unknown_array(fmt::format("that one had no task {}", task.id));
  }
  shard.number += (task.id - first) / step * ranks;
  return checked_shard(shard);
}

std::string suffix_of(const Shard& shard) {
  return fmt::format(".{}-of-{}", shard.number, shard.count);
}

std::vector<Case> share_of(const std::vector<Case>& plan, const Catalog& catalog,
                           const Shard& shard) {
  std::vector<double> costs;
  std::vector<std::size_t> problem_of;
  for (std::size_t k = 0; k < plan.size(); ++k) {
    if (k == 0 || plan[k].problem != plan[k - 1].problem) costs.push_back(0);
    costs.back() += expected_cost(plan[k], catalog);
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
