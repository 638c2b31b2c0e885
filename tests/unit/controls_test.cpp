#include "bench/run/controls.hpp"

#include <gtest/gtest.h>

#include "bench/plan/suites.hpp"
#include "reports/sentences.hpp"

namespace solverbench {
namespace {

using Fault = std::function<bool(const ProblemKey&)>;

double array_bytes(const ProblemKey& key) {
  return key.shape.unknowns() * static_cast<double>(size_of(key.type));
}

/// The reasons of a solver with that fault, for the cases of the large suite that it fails.
std::vector<std::string> reasons_in_large_suite(const Fault& fails) {
  std::vector<std::string> reasons;
  for (const SuiteRow& row : rows_of(Suite::large)) {
    for (const Shape& shape : row.shapes) {
      const Case id{{row.family, row.types.at(0), row.recipes.at(0), shape}};
      if (!fails(id.problem)) continue;
      Verdict verdict = stopped(Status::crash, "it died");
      apply_controls(id, verdict, [&](const Case& control) {
        return fails(control.problem) ? Status::crash : Status::pass;
      });
      EXPECT_EQ(verdict.status, Status::crash);
      reasons.push_back(reason_text(verdict, id.problem));
    }
  }
  return reasons;
}

TEST(Controls, NameOffsetsOf32Bits) {
  for (const Fault& fault :
       std::vector<Fault>{[](const ProblemKey& key) { return array_bytes(key) > 0x1p31; },
                          [](const ProblemKey& key) { return array_bytes(key) > 0x1p32; },
                          [](const ProblemKey& key) { return key.shape.unknowns() > 0x1p31; }}) {
    const auto reasons = reasons_in_large_suite(fault);
    ASSERT_FALSE(reasons.empty());
    for (const std::string& reason : reasons)
      EXPECT_NE(reason.find("32-bit offsets"), std::string::npos);
  }
}

TEST(Controls, DoNotBlameThemForAnotherLimit) {
  for (const Fault& fault :
       std::vector<Fault>{[](const ProblemKey& key) { return key.shape.n > 16384; },
                          [](const ProblemKey& key) { return key.shape.columns() > 32768; },
                          [](const ProblemKey& key) { return key.shape.unknowns() > 0x1p24; }}) {
    const auto reasons = reasons_in_large_suite(fault);
    ASSERT_FALSE(reasons.empty());
    for (const std::string& reason : reasons) EXPECT_EQ(reason, "it died");
  }
}

}  // namespace
}  // namespace solverbench
