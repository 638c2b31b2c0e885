#include "reports/ranking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace solverbench {

std::string options_text(const ChosenOptions& options) {
  std::string text;
  for (const auto& [option, value] : option_texts(options))
    text += fmt::format(" {}={}", option.name, value);
  return text;
}

std::string title_of(const Record& record) {
  std::string title = fmt::format("{} ", name_of(record.problem_family));
  ChosenOptions options = record.options;
  if (const auto triangle = std::exchange(options.triangle, {})) {
    title += fmt::format("{} triangle of ", name_of(*triangle));
  }
  title += fmt::format("{} n={}", record.matrix, record.shape.n);
  if (record.shape.batch > 1) title += fmt::format(" batch={}", record.shape.batch);
  if (record.shape.rhs > 1) title += fmt::format(" rhs={}", record.shape.rhs);
  return title + options_text(options);
}

Nanoseconds ranked_time(const Record& record) {
  return record.result.time_of({Phase::factor, Phase::solve});
}

bool is_timed(const Record& record) {
  return record.status() == Status::pass && record.result.phases.contains(Phase::solve);
}

void mark_failed_solvers(std::vector<Record>& cases) {
  std::map<std::pair<Family, std::string_view>, std::string_view> failures;
  for (const Record& record : cases) {
    if (is_wrong(record.status()))
      failures.try_emplace({record.family, record.solver}, record.name);
  }
  for (Record& record : cases) {
    const auto failure = failures.find({record.family, record.solver});
    record.solver_failed = failure == failures.end() ? "" : failure->second;
  }
}

std::optional<std::string> why_passed_over(const Record& record) {
  if (!record.solver_failed.empty()) return "it failed the case " + record.solver_failed;
  if (record.result.rounding_error > 0) return "it rounds the matrix";
  if (record.result.lacks_dominance && !record.from_file)
    return "it needs a diagonally dominant matrix";
  return std::nullopt;
}

bool is_advisable(const Record& record) { return is_timed(record) && !why_passed_over(record); }

const Record* vendor_best(const Ranking& ranking, const Record& record) {
  const auto found = std::find_if(ranking.begin(), ranking.end(), [&](const Record* rival) {
    return is_vendor(rival->library) && is_advisable(*rival) && (rival->pivots || !record.pivots);
  });
  return found == ranking.end() ? nullptr : *found;
}

std::vector<Contest> contests_of(const std::vector<Record>& cases) {
  std::vector<Contest> contests;
  std::unordered_map<std::string, std::size_t> places;
  for (const Record& record : cases) {
    if (!record.ran() || record.unplanned) continue;
    const auto [place, is_new] = places.emplace(title_of(record), contests.size());
    if (is_new) contests.emplace_back();
    contests[place->second][record.type].push_back(&record);
  }
  for (Contest& contest : contests) {
    for (auto& [type, ranking] : contest) {
      std::stable_sort(ranking.begin(), ranking.end(), [](const Record* a, const Record* b) {
        return std::pair(!is_timed(*a), ranked_time(*a)) <
               std::pair(!is_timed(*b), ranked_time(*b));
      });
    }
  }
  return contests;
}

}  // namespace solverbench
