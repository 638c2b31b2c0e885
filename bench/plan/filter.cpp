#include "bench/plan/filter.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <fmt/format.h>
#include <pcre2.h>

#include <set>
#include <sstream>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace solverbench {
namespace {

PCRE2_SPTR bytes_of(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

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
    : text_(text), source_(source), negated_(text.starts_with('-')) {
  const std::string pattern = text == "all" ? "" : text.substr(negated_ ? 1 : 0);
  int error = 0;
  PCRE2_SIZE offset = 0;
  pattern_ = {pcre2_compile(bytes_of(pattern), pattern.size(), 0, &error, &offset, nullptr),
              pcre2_code_free};
  if (pattern_) return;
  std::array<PCRE2_UCHAR, 256> cause{};
  pcre2_get_error_message(error, cause.data(), cause.size());
  throw InputError(fmt::format("{}: '{}' is not a regular expression: {}", source,
                               printable(shortened(text, 80)),
                               reinterpret_cast<const char*>(cause.data())));
}

bool Filter::matches(const std::string& name) const {
  if (text_.empty()) return true;
  thread_local const std::shared_ptr<pcre2_match_data> found(pcre2_match_data_create(1, nullptr),
                                                             pcre2_match_data_free);
  thread_local const std::shared_ptr<pcre2_match_context> limits(
      pcre2_match_context_create(nullptr), pcre2_match_context_free);
  constexpr int most_steps = 100'000;  // Many times what ".*a.*b" needs for a name.
  pcre2_set_match_limit(limits.get(), most_steps);
  const int count =
      pcre2_match(pattern_.get(), bytes_of(name), name.size(), 0, 0, found.get(), limits.get());
  if (count >= PCRE2_ERROR_NOMATCH) return (count >= 0) != negated_;
  throw InputError(
      fmt::format("{}: '{}' would take too long to match; avoid a repetition inside another, as "
                  "in (.*)*, and use fewer .*",
                  source_, printable(shortened(text_, 80))));
}

void Filter::refuse_for_matching_nothing(const std::vector<std::string>& names,
                                         std::string hint) const {
  if (hint.empty()) hint = did_you_mean(text_, words_of(names));
  throw InputError(fmt::format("--filter: '{}' matches no case{}", printable(text_),
                               hint.empty() ? "; --list prints their names" : hint));
}

}  // namespace solverbench
