#include "bench/run/save_findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "files/save_problem.hpp"
#include "generators/make_problem.hpp"
#include "reports/findings.hpp"

namespace solverbench {

void save_findings(const std::vector<Case>& plan, const std::vector<Record>& records,
                   const std::string& folder) {
  int number = 0;
  for (const Finding& finding : findings_of(records)) {
    const Record& record = *finding.smallest;
    Case id = plan[&record - records.data()];
    ProblemKey& key = id.problem;
    if (const auto& boundary = record.result.boundary) {
      size_along(key.shape, boundary->dimension) = boundary->fails_from;
    }
    const Problem problem = make_problem(key);
    std::vector<SaveOptions> forms{{FileForm::mtx}};
    if (std::holds_alternative<Band>(problem.pattern) && key.shape.batch > 1 &&
        key.shape.rhs == 1) {
      const bool is_interleaved = record.layout == Layout::interleaved;
      forms.push_back(
          {FileForm::diagonals, is_interleaved ? Layout::interleaved : Layout::strided});
    }
    for (bool is_saved = false; !is_saved;) {
      const std::string place = ++number == 1 ? folder : fmt::format("{}/{}", folder, number);
      try {
        const std::vector<std::string> files = save_problem(problem, place, forms);
        fmt::print("Saved {} in {}: {}\n", printable(case_name(id)), printable(place),
                   fmt::join(files, ", "));
        is_saved = true;
      } catch (const WouldOverwrite&) {
        continue;  // In the next numbered folder.
      }
    }
  }
}

}  // namespace solverbench
