#include "bench/run/expected_faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "bench/plan/filter.hpp"
#include "files/text_reader.hpp"

namespace solverbench {
namespace {

struct FaultLine {
  Index number;
  std::size_t indent;
  std::string pattern, reason;
};

bool has_part_of_a_path(std::string_view word) {
  return word.find('/') != std::string_view::npos &&
         std::any_of(word.begin(), word.end(),
                     [](unsigned char c) { return std::isalnum(c) != 0; });
}

/// Such as "a", "1024" or "(see".
bool is_plain_word(std::string_view word) {
  return !has_part_of_a_path(word) && word.find_first_of("_*|^$\\[") == std::string_view::npos &&
         word.find(':') >= word.size() - 1;
}

/// The first word of a reason's second line would, as an expression, excuse almost every case.
std::vector<FaultLine> read_fault_lines(const std::string& path,
                                        const std::set<std::string>& solvers) {
  constexpr const char* blanks = " \t\f\v";
  TextReader text(path);
  std::vector<FaultLine> faults;
  for (std::string line; text.read_line(line);) {
    line.erase(line.find_last_not_of(blanks) + 1);
    const std::size_t indent = line.find_first_not_of(blanks);
    if (line.empty() || line[indent] == '#' || line[indent] == '%') continue;
    const std::size_t end = line.find_first_of(blanks, indent);
    const std::string word = line.substr(indent, end - indent);
    const bool may_go_on =
        !faults.empty() &&
        (!solvers.contains(word) || faults.back().pattern.find(word) != std::string::npos);
    if (may_go_on && indent > faults.back().indent && !has_part_of_a_path(word)) {
      faults.back().reason += " " + line.substr(indent);
      continue;
    }
    if (may_go_on && is_plain_word(word)) {
      text.fail(
          fmt::format("{} could begin a new entry, or go on with the reason above; indent a "
                      "reason's later lines, and give an expression a slash, as in /f32/",
                      quoted_word(word)));
    }
    if (end == std::string::npos)
      text.fail("after the expression for the cases, give the fault's reason");
    faults.push_back({text.line(), indent, word, line.substr(line.find_first_not_of(blanks, end))});
  }
  return faults;
}

}  // namespace

ExpectedFaults::ExpectedFaults(const std::string& path, const Catalog& catalog) {
  if (path.empty()) return;
  std::set<std::string> solvers;
  for (const Description& solver : catalog) solvers.insert(solver.name);
  for (const FaultLine& line : read_fault_lines(path, solvers)) {
    entries_.push_back(
        {Filter(line.pattern, fmt::format("{}:{}", path, line.number)), line.reason});
  }
}

void ExpectedFaults::apply(const std::string& name, Verdict& verdict) const {
  for (const Entry& entry : entries_) {
    if (!entry.cases.matches(name)) continue;
    verdict.listed_fault = entry.reason;
    if (fails_the_run(verdict.status)) verdict.status = Status::known_fault;
    return;
  }
}

}  // namespace solverbench
