#pragma once

#include <memory>
#include <string>
#include <vector>

struct pcre2_real_code_8;

namespace solverbench {

/// As in Google Benchmark: a regular expression found anywhere in a name, a leading `-` for the
/// names that do not match, and `all` or nothing for every name.
class Filter {
 public:
  /// Throws InputError for a bad expression, and names its `source`.
  explicit Filter(const std::string& text, std::string_view source = "--filter");

  /// Throws InputError once the expression has taken far more steps than any usual one would.
  bool matches(const std::string& name) const;

  /// Throws an InputError with the hint, or else with the nearest part of one of `names`.
  [[noreturn]] void refuse_for_matching_nothing(const std::vector<std::string>& names,
                                                std::string hint = "") const;

 private:
  std::string text_, source_;
  bool negated_;
  std::shared_ptr<pcre2_real_code_8> pattern_;
};

}  // namespace solverbench
