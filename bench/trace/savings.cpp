#include "bench/trace/savings.hpp"

#include <fmt/format.h>

#include <cmath>

#include "bench/plan/plan.hpp"
#include "bench/run/runner.hpp"
#include "bench/trace/misuses.hpp"
#include "core/text.hpp"
#include "files/matrix_market.hpp"
#include "reports/ranking.hpp"

namespace solverbench {
namespace {

/// The same systems over and over, until there are `count`.
void fill_batch(TracedSystem& system, Index count) {
  NpyArray& arrays = system.sources.a.array.value();
  const Index each = arrays.shape[1] * arrays.shape[2];
  const Index wanted = count * arrays.shape[2];
  const auto repeated = [&]<class T>(const std::vector<T>& given) -> Values {
    std::vector<T> all(arrays.shape[0] * wanted);
    for (Index k = 0; k < std::ssize(all); ++k)
      all[k] = given[k / wanted * each + k % wanted % each];
    return all;
  };
  arrays.numbers = std::visit(repeated, arrays.numbers);
  system.selection.batch = {arrays.shape[1] = count};
}

/// The matrix of the first system alone, for that many right-hand sides of the harness's own.
Selection save_shared_matrix(TracedSystem system, Index count,
                             const std::filesystem::path& folder) {
  fill_batch(system, 1);
  const NpyArray& arrays = system.sources.a.array.value();
  const auto n = static_cast<CsrIndex>(arrays.shape[2]);
  const auto width = static_cast<CsrIndex>(arrays.shape[0] / 2 - 1);
  const auto assembled = [&]<class T>(const std::vector<T>& all) {
    std::vector<Triplet<Double<T>>> entries;
    for (CsrIndex k = -width; k <= width; ++k) {
      for (CsrIndex row = std::max(0, -k); row < std::min(n, n - k); ++row)
        entries.push_back({row, row + k, all[Index{k + width} * n + row]});
    }
    return assemble(n, n, entries);
  };
  const MatrixFile matrix = file_of(std::visit(assembled, arrays.numbers), Storage::coordinate);
  Selection saved{
      .rhs = {count}, .types = system.selection.types, .matrices = {folder / "shared.mtx"}};
  write_matrix_market(saved.matrices[0], matrix.matrix, matrix.banner);
  return saved;
}

/// One call's work or, for a loop of single solves, the whole loop's.
Selection save_work(const RecordedKind& kind, const std::filesystem::path& folder) {
  TracedSystem system = system_of(kind.kind(), kind.samples.front());
  system.sources.x = {};
  const Index count = std::max(kind.kind().columns, loop_length(kind));
  if (repeats_one_matrix(kind)) return save_shared_matrix(std::move(system), count, folder);
  if (system.sources.a.array) fill_batch(system, count);
  return save_system(system, folder);
}

/// It pivots, since the program's other systems may need that.
bool could_replace(const Description& solver, const RecordedKind& kind, Processor device) {
  const trace::CallKind& own = kind.kind();
  if (solver.device != device || solver.iterative || is_product(solver.family) ||
      solver.example.empty())
    return false;
  if (is_triangular(own.routine))
    return is_triangular(solver.family) && solver.takes.format == Format::csr;
  if (!is_banded(own.routine))
    return is_general_solve(solver.family) &&
           (device == Processor::cpu || solver.library == Library::cudss);
  const Layout layout = is_interleaved(own.routine) ? Layout::interleaved : Layout::strided;
  return band_of(solver.family).lower ==
             (own.routine == trace::Routine::gpsv_interleaved ? 2 : 1) &&
         solver.pivots && solver.takes.format == Format::band &&
         solver.takes.layout.value_or(Layout::strided) == layout;
}

std::string advice_text(const RecordedKind& kind, double run_s, const std::vector<Record>& ranked) {
  const trace::Routine routine = kind.kind().routine;
  // A triangle keeps its analysis and its values from solve to solve.
  const auto seconds_of = [&](const Record& record) {
    return 1e-9 * static_cast<double>(is_triangular(routine) ? record.result.time_of({Phase::solve})
                                                             : ranked_time(record));
  };
  const Record* own = nullptr;
  const Record* best = nullptr;
  for (const Record& record : ranked) {
    if (is_timed(record) && record.solver == kind.solver()) own = &record;
    if (is_advisable(record) && (best == nullptr || seconds_of(record) < seconds_of(*best)))
      best = &record;
  }
  // It is an estimate from some of the calls.
  const double spent_s = std::min(kind.seconds(), run_s);
  std::string text = fmt::format("{} took {} of this {} run.", kind.routine(),
                                 time_text(1e9 * spent_s), time_text(1e9 * run_s));
  if (best == nullptr) return text + " No solver could be timed on its system.";
  const Index loop = loop_length(kind);
  const auto calls = static_cast<double>(kind.tally.calls - kind.tally.captured);
  // The harness's times leave out the launches, so the estimate goes by their ratio where it can.
  double would_s = calls / static_cast<double>(std::max<Index>(1, loop)) * seconds_of(*best);
  if (own != nullptr && loop == 0)
    would_s = std::max(would_s, spent_s * seconds_of(*best) / seconds_of(*own));
  if (best == own || would_s > 0.8 * spent_s)
    return text + " No other routine is clearly faster on these arrays.";
  text += fmt::format(" {} would take {}{} (see {}).", best->call.value().routine,
                      time_text(1e9 * would_s),
                      loop > 0 ? fmt::format(" on batches of {}", loop)
                      : best->shape.rhs > 1 && repeats_one_matrix(kind) && !best->matrix_repeated
                          ? " with one shared matrix"
                          : "",
                      best->call.value().example.value_or("docs/solvers.md"));
  if (constexpr double small_share = 0.1; spent_s < small_share * run_s)
    text += fmt::format(" That saves under {:.1f}% of the run.",
                        std::ceil(1000 * (spent_s - would_s) / run_s) / 10);
  return text;
}

}  // namespace

std::string rank_on(const RecordedKind& kind, double run_s, const RunOptions& options,
                    const Catalog& catalog, const std::filesystem::path& folder, Report& report) {
  std::filesystem::create_directory(folder);
  Plan plan = make_plan(save_work(kind, folder), catalog);
  const Processor device = report.context.machine.gpu ? Processor::gpu : Processor::cpu;
  std::erase_if(plan.cases, [&](const Case& id) {
    return id.solver != kind.solver() && !could_replace(description_of(id, catalog), kind, device);
  });
  for (Case& id : plan.cases) id.problem.matrix = folder.filename();
  Supervisor supervisor(options.settings);
  const ExpectedFaults none("", catalog);
  Runner runner(options, catalog, plan.cases, supervisor, none, report.context, std::nullopt);
  runner.run_quietly();
  for (Record& record : runner.report().cases) {
    record.reproduce = report.context.command;
    report.cases.push_back(record);
  }
  return advice_text(kind, run_s, runner.report().cases);
}

}  // namespace solverbench
