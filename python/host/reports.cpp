// Reports, and what `bench` works out from them, as JSON.
#include "bench/commands/commands.hpp"
#include "python/host/bindings.hpp"
#include "reports/comparison_view.hpp"
#include "reports/fields.hpp"
#include "reports/history.hpp"
#include "reports/ranking.hpp"
#include "reports/report_file.hpp"

namespace solverbench::python {
namespace {

/// In today's form, whatever release stored it.
std::string report_json(const Report& report) {
  Json cases = Json::array();
  for (const Record& record : report.cases) {
    cases.push_back(encode(record));
    cases.back().update(
        {{"solver_failed", !record.solver_failed.empty()}, {"advisable", is_advisable(record)}});
  }
  return json_text({{"context", encode(report.context)}, {"cases", std::move(cases)}});
}

/// Each run's file is its number.
std::string history_of(const std::vector<const Report*>& reports) {
  History history;
  for (const Report* report : reports) history.add(*report, std::to_string(history.runs()));
  return history_json(history, {});
}

}  // namespace

void bind_reports(nb::module_& module) {
  nb::class_<Report>(module, "Report")
      .def_static("read", [](const nb::bytes& path) { return read_report(path.c_str()); })
      .def("json", report_json)
      .def("rankings", rankings_json)
      .def("compared_with", [](const Report& base, const Report& latest) {
        return comparison_json(compare(base, latest, {}));
      });
  module.def("history", history_of);
}

}  // namespace solverbench::python
