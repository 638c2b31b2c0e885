// Failures, gathered so that what is said of a group is true of each case in it.
#pragma once

#include <string>
#include <vector>

#include "core/record.hpp"

namespace solverbench {

/// Failures belong to one finding only if all of this is the same.
struct FailureKind {
  Family family;
  std::string solver;
  Status status;
  Symptom symptom;
  std::optional<Cause> cause;
  Detail detail;
  std::string array, message;
  bool is_for_new_matrix;

  auto operator<=>(const FailureKind&) const = default;  // NOLINT(modernize-use-nullptr)
};

FailureKind kind_of(const Record& failure);

struct Finding {
  const Record* smallest = nullptr;
  std::vector<const Record*> cases;
};

/// In the order in which they first appear.
std::vector<Finding> findings_of(const std::vector<Record>& cases);

/// "passes to n = 1024, fails from 1025", with the limit of CUDA's that this points to.
std::string boundary_text(const Boundary& boundary);

/// What all the finding's cases have, such as "base:1". Each property is named only if a case that
/// differs from one of them in that alone passes. `all` are the run's cases.
std::vector<std::string> shared_properties(const Finding& finding, const std::vector<Record>& all);

}  // namespace solverbench
