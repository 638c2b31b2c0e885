// The known faults of a user's own solvers.
#pragma once

#include <string>
#include <vector>

#include "bench/plan/filter.hpp"
#include "core/description.hpp"
#include "core/record.hpp"

namespace solverbench {

/// Each line of the file is a regular expression for case names, and after a space the reason.
/// The reason may go on in indented lines. `#` begins a line of comment.
class ExpectedFaults {
 public:
  /// An empty path lists nothing. Throws InputError.
  ExpectedFaults(const std::string& path, const Catalog& catalog);

  /// Turns a failure that is listed into a known fault.
  void apply(const std::string& name, Verdict& verdict) const;

 private:
  struct Entry {
    Filter cases;
    std::string reason;
  };
  std::vector<Entry> entries_;
};

}  // namespace solverbench
