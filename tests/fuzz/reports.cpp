// Whatever is accepted as a report must also show, export and compare.
#include "reports/comparison_view.hpp"
#include "reports/exports.hpp"
#include "reports/history.hpp"
#include "reports/report_file.hpp"
#include "reports/view.hpp"
#include "tests/fuzz/scratch_file.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace solverbench;
  may_refuse([&] {
    const Report report = read_report(file_of({data, size}));
    view_text(report, {});
    for (const ExportFormat format : every<ExportFormat>()) {
      export_text(report, format);
    }
    const Comparison comparison = compare(report, report, {});
    comparison_text(comparison, false);
    comparison_markdown(comparison);
    comparison_json(comparison);
    History history;
    for (const char* run : {"1", "2", "3", "4", "5"}) history.add(report, run);
    history.steps(5);
    history.drifts(5);
  });
  return 0;
}
