#include "bench/plan/filter.hpp"

#include <fmt/format.h>

#include <set>
#include <sstream>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace solverbench {
namespace {

/// About a second of work in all, and for each name several times what ".*a.*b" needs.
constexpr std::int64_t steps_at_first = 100'000'000, steps_for_each_name = 50'000;

struct OutOfSteps {};

/// std::regex backtracks without limit, and compares iterators at every step. This one counts that.
struct CountingIterator {
  // NOLINTBEGIN(readability-identifier-naming): the names are the standard's.
  using iterator_category = std::bidirectional_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;
  // NOLINTEND(readability-identifier-naming)

  const char* place = nullptr;
  std::int64_t* steps_left = nullptr;

  reference operator*() const { return *place; }
  CountingIterator& operator++() { return *this = {place + 1, steps_left}; }
  CountingIterator& operator--() { return *this = {place - 1, steps_left}; }
  CountingIterator operator++(int) { return {place++, steps_left}; }
  CountingIterator operator--(int) { return {place--, steps_left}; }
  bool operator==(const CountingIterator& other) const {
    if (steps_left != nullptr && --*steps_left < 0) throw OutOfSteps();
    return place == other.place;
  }
};

/// Each part of each name, and each tail of a solver's name: gtsv2_nopivot, nopivot.
std::vector<std::string> words_of(const std::vector<std::string>& names) {
  std::set<std::string> words;
  for (const std::string& name : names) {
    std::istringstream parts(name);
    for (std::string part; std::getline(parts, part, '/');) {
      if (!words.insert(part).second) continue;
      for (auto at = part.find('_'); at != std::string::npos; at = part.find('_', at + 1)) {
        words.insert({part.substr(0, at), part.substr(at + 1)});
      }
    }
  }
  // Of two words equally near, the shorter selects more.
  std::vector<std::string> sorted(words.begin(), words.end());
  std::stable_sort(sorted.begin(), sorted.end(),
                   [](const auto& a, const auto& b) { return a.size() < b.size(); });
  return sorted;
}

}  // namespace

Filter::Filter(const std::string& text, std::string_view source)
    : text_(text),
      source_(source),
      negated_(text.starts_with('-')),
      steps_left_(std::make_unique<std::atomic<std::int64_t>>(steps_at_first)) {
  // std::regex recurses on the stack for each part of an expression.
  constexpr std::size_t longest = 8192;
  if (text.size() > longest) {
    throw InputError(fmt::format("{}: an expression is limited to {} characters", source, longest));
  }
  // Its own reading of such a number overflows.
  if (static const std::regex huge(R"([\\{,]\d{10})"); std::regex_search(text, huge)) {
    throw InputError(
        fmt::format("{}: '{}' has a count of more than nine digits", source, printable(text)));
  }
  try {
    pattern_.assign(text == "all" ? "" : text.substr(negated_ ? 1 : 0), std::regex::nosubs);
  } catch (const std::regex_error& error) {
    throw InputError(fmt::format("{}: '{}' is not a regular expression: {}", source,
                                 printable(text), error.what()));
  }
}

bool Filter::matches(const std::string& name) const {
  if (text_.empty()) return true;
  const std::int64_t before = std::min(steps_left_->load(), steps_at_first);
  std::int64_t left = before + steps_for_each_name;
  try {
    const bool found =
        std::regex_search(CountingIterator{name.data(), &left},
                          CountingIterator{name.data() + name.size(), &left}, pattern_);
    *steps_left_ += left - before;
    return found != negated_;
  } catch (const OutOfSteps&) {
    throw InputError(
        fmt::format("{}: '{}' would take too long to match; avoid a repetition inside another, as "
                    "in (.*)*, and use fewer .*",
                    source_, printable(shortened(text_, 80))));
  }
}

void Filter::refuse_for_matching_nothing(const std::vector<std::string>& names,
                                         std::string hint) const {
  if (hint.empty()) hint = did_you_mean(text_, words_of(names));
  throw InputError(fmt::format("--filter: '{}' matches no case{}", printable(text_),
                               hint.empty() ? "; --list prints their names" : hint));
}

}  // namespace solverbench
