#include "reports/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "core/errors.hpp"
#include "core/text.hpp"
#include "reports/comparison.hpp"
#include "reports/ranking.hpp"
#include "reports/report_file.hpp"

namespace solverbench {
namespace {

void add_note(Context& context, const std::string& note) {
  if (std::count(context.notes.begin(), context.notes.end(), note) == 0)
    context.notes.push_back(note);
}

/// A cluster's nodes may differ in their CPUs, on which the GPU's times do not depend.
void overlook_cpu(Context& whole, Machine& part) {
  const Machine& first = whole.machine;
  if (part.cpu_name == first.cpu_name && part.threads == first.threads) return;
  add_note(
      whole,
      fmt::format(
          "some parts ran on {} threads of {}, so the times of CPU solvers may not be comparable",
          part.threads, part.cpu_name));
  part.cpu_name = first.cpu_name;
  part.threads = first.threads;
}

}  // namespace

std::optional<std::string> conflict_between(const Context& first, const Context& other) {
  if (const auto lines = differences(first, other); !lines.empty()) return lines.front();
  if (first.commit != other.commit) {
    return fmt::format("The commit differs: {}, then {}", first.commit, other.commit);
  }
  if (first.shards && other.shards && (first.plan != other.plan || first.shards != other.shards)) {
    return "They are shards of different plans";
  }
  for (const auto& [what, digest] : first.digests) {
    if (other.digests.contains(what) && other.digests.at(what) != digest) {
      return fmt::format("The {} has changed", what);
    }
  }
  return std::nullopt;
}

Report merge_reports(const std::vector<std::string>& paths) {
  Report whole;
  std::unordered_map<std::string, const std::string*> sources;
  std::set<Index> shards;
  std::vector<Record> unplanned;  // Several shards may have tried the same case.
  for (const std::string& path : paths) {
    Report part = read_report(path);
    if (&path == &paths.front()) whole.context = part.context;
    Context& context = whole.context;
    overlook_cpu(context, part.context.machine);
    if (const auto conflict = conflict_between(context, part.context)) {
      throw InputError(
          fmt::format("{} conflicts with {}. {}", path, paths.front(), printable(*conflict)));
    }
    context.digests.merge(part.context.digests);
    for (const std::string& note : part.context.notes) add_note(context, note);
    context.complete = context.complete && part.context.complete;
    context.date = std::min(context.date, part.context.date);
    if (part.context.shards) {
      context.shards = part.context.shards;
      context.plan = part.context.plan;
      shards.insert(part.context.shard.value_or(0));
    }
    for (Record& record : part.cases) {
      if (record.unplanned) {
        unplanned.push_back(std::move(record));
        continue;
      }
      if (const auto [source, is_new] = sources.emplace(record.name, &path); !is_new) {
        throw InputError(fmt::format("{} conflicts with {}. Both hold the case {}", path,
                                     *source->second, printable(record.name)));
      }
      whole.cases.push_back(std::move(record));
    }
  }
  for (Record& record : unplanned) {
    if (sources.emplace(record.name, nullptr).second) whole.cases.push_back(std::move(record));
  }
  mark_failed_solvers(whole.cases);
  Context& context = whole.context;
  context.complete = context.complete && std::ssize(shards) == context.shards.value_or(0);
  if (!context.shards) context.plan.reset();
  context.shard = context.shards = std::nullopt;
  context.array.reset();
  return whole;
}

}  // namespace solverbench
