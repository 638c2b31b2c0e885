#include <fmt/format.h>

#include "bench/commands/commands.hpp"
#include "bench/plan/launcher.hpp"
#include "bench/process/supervisor.hpp"
#include "bench/run/context.hpp"
#include "bench/run/outputs.hpp"
#include "bench/trace/misuses.hpp"
#include "bench/trace/program.hpp"
#include "bench/trace/savings.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "reports/sentences.hpp"
#include "reports/table.hpp"

namespace solverbench {
namespace {

constexpr const char* no_calls_text =
    "no call of a traced routine was seen. The program may link cuSPARSE statically, or solve with "
    "its own "
    "kernels or with another routine. docs/trace.md lists the routines";

const char* obstacle_text(const trace::Tally& tally) {
  constexpr std::array texts{"",
                             "the system is too large to copy",
                             "there was no room in TMPDIR",
                             "its arrays could not be read from the GPU",
                             "the format or the types of its matrix are not known here",
                             "its values were updated from another array, or in part"};
  if (tally.captured == tally.calls) return "all its calls were captured into a graph";
  return tally.obstacle == trace::Obstacle::none
             ? "no call succeeded"
             : texts.at(static_cast<std::size_t>(tally.obstacle));
}

/// Judges the calls of one rank, or of a program that has none.
class TraceReview {
 public:
  TraceReview(const Recording& recording, const RunOptions& options, const Catalog& catalog,
              const Context& context)
      : recording_(recording), options_(options), catalog_(catalog), report_{context} {}

  void judge(const RecordedKind& kind) {
    const std::string calls = fmt::format("{} on {}", kind.routine(), kind.shape_text());
    std::string verdict;
    if (kind.tally.failed > 0) {
      wrong_.push_back(fmt::format(
          "error: {}: {} of its {} calls returned a status other than success, the last one {}.",
          calls, kind.tally.failed, kind.tally.calls, kind.tally.last_status));
    }
    try {
      if (kind.kind().step == trace::Step::solve) verdict = judge_solves(kind, calls);
      for (const std::string& misuse : misuses_of(recording_, kind))
        misuses_.push_back(fmt::format("misuse: {}, called from {}: {}", calls,
                                       kind.samples.front().place(), misuse));
    } catch (const InputError& error) {
      wrong_.push_back(fmt::format("wrong: {}: {}.", calls, error.what()));
      verdict = "bad input";
    }
    if (kind.tally.captured > 0)
      verdict += fmt::format("{}{} captured into a graph", verdict.empty() ? "" : "; ",
                             kind.tally.captured);
    rows_.push_back({{kind.routine()},
                     {kind.shape_text()},
                     {std::to_string(kind.tally.calls)},
                     {kind.seconds() > 0 ? time_text(1e9 * kind.seconds()) : ""},
                     {verdict}});
  }

  void advise(double run_s, const std::filesystem::path& folder) {
    constexpr std::size_t most = 3;
    for (const RecordedKind* kind : sound_) {
      if (advice_.size() == most || kind->seconds() < sound_.front()->seconds() / 10) break;
      const std::string name = fmt::format("traced_{}", advice_.size() + 1);
      advice_.push_back(rank_on(*kind, run_s, options_, catalog_, folder / name, report_));
      std::filesystem::remove_all(folder / name);
    }
  }

  ExitStatus finish(const ProgramEnd& end, ReportWriter& writer) {
    std::vector<std::string>& notes = report_.context.notes = wrong_;
    notes.insert(notes.end(), misuses_.begin(), misuses_.end());
    if (!end.failure.empty()) notes.push_back(fmt::format("The program {}.", end.failure));
    if (notes.empty() && judged_ > 0)
      notes.push_back(judged_ == 1
                          ? "No finding in the one solve that was judged."
                          : fmt::format("No finding in the {} solves that were judged.", judged_));
    if (judged_ == 0) notes.emplace_back("No solve could be judged.");
    if (recording_.uncounted > 0)
      notes.push_back(
          fmt::format("{} calls of further shapes were left out.", recording_.uncounted));
    notes.insert(notes.end(), advice_.begin(), advice_.end());
    constexpr std::size_t most_lines = 20;
    for (std::size_t k = 0; k < notes.size(); ++k) {
      const bool is_finding = k < wrong_.size() + misuses_.size();
      if (k < most_lines || !is_finding) fmt::print(stderr, "{}\n", notes[k]);
    }
    const std::size_t hidden = rows_.size() - std::min(rows_.size(), most_lines + 1);
    rows_.resize(rows_.size() - hidden);
    fmt::print(stderr, "\n{}", table_text(rows_, "llrrl", false));
    if (hidden > 0) fmt::print(stderr, "{} cheaper shapes are not shown.\n", hidden);
    report_.context.complete = true;
    fmt::print(stderr, "Report: {}\n", printable(writer.finish(report_)));
    return !wrong_.empty() || !end.failure.empty() ? something_wrong
           : judged_ == 0                          ? bad_usage
                                                   : all_well;
  }

 private:
  /// The report gets the first solve that is wrong or else the worst, and the table a summary.
  std::string judge_solves(const RecordedKind& kind, const std::string& calls) {
    if (kind.samples.empty()) return fmt::format("not judged: {}", obstacle_text(kind.tally));
    std::optional<Record> worst;
    Index wrong = 0;
    for (const RecordedCall& call : kind.samples) {
      const TracedSystem system = system_of(kind.kind(), call);
      Record record = record_of(kind, call, system);
      if (record.status() == Status::fail && ++wrong == 1) {
        wrong_.push_back(describe_wrong(kind, call, calls, system, record));
        worst = record;
      } else if (!worst || (worst->status() == Status::pass && record.status() != Status::pass)) {
        worst = record;
      }
    }
    judged_ += std::ssize(kind.samples);
    // Two processes may have made the same call.
    while (!names_.insert(worst.value().name).second) worst->name += '+';
    report_.cases.push_back(*worst);
    if (wrong > 0) return fmt::format("{} of {} samples wrong", wrong, kind.samples.size());
    if (worst->status() != Status::pass) {
      misuses_.push_back(fmt::format("caution: {}: {}.", calls, worst->reason));
      return std::string(name_of(worst->status()));
    }
    if (kind.seconds() > 0) sound_.push_back(&kind);
    return fmt::format("{} sampled, all pass", kind.samples.size());
  }

  Record record_of(const RecordedKind& kind, const RecordedCall& call,
                   const TracedSystem& system) const {
    const trace::CallKind& own = kind.kind();
    Record record = check_answer({system.selection}, system.sources);
    const Description& solver = *std::ranges::find(catalog_, kind.solver(), &Description::name);
    const ProblemKey key{.family = solver.family,
                         .type = record.type,
                         .matrix = fmt::format("call_{}", call.sample.call),
                         .shape = record.shape,
                         .options = with_chosen(system.selection.options)};
    Verdict& verdict = record.result.verdict;
    // A program that is given NaN has no answer, whoever is to blame.
    if (verdict.symptom == Symptom::non_finite || verdict.cause() == Cause::unfilled_input)
      verdict.status = Status::fail;
    if (constexpr double close = 1e-3;
        record.result.traits && verdict.forward_error.value_or(1) < close) {
      apply_known_faults(solver.faults, report_.context.machine.versions, key,
                         *record.result.traits, verdict);
      if (verdict.status == Status::known_fault) record.reason = reason_text(verdict, key);
    }
    if (call.sample.columns < own.columns && !record.reason.empty())
      record.reason += fmt::format("; these systems are counted from the program's system {}",
                                   call.sample.first_column);
    record.name = case_name({key, solver.family, solver.name});
    record.problem = problem_name(key);
    record.family = record.problem_family = solver.family;
    record.solver = solver.name;
    record.library = solver.library;
    record.matrix = key.matrix;
    record.from_file = true;
    record.options = shown_options(key.options, solver.family);
    record.layout = solver.takes.layout;
    record.device = Processor::gpu;
    record.pivots = kind.pivots();
    record.reproduce = report_.context.command;
    return record;
  }

  std::string describe_wrong(const RecordedKind& kind, const RecordedCall& call,
                             const std::string& calls, const TracedSystem& system,
                             Record& record) const {
    std::string text = fmt::format("wrong: {}, call {} of {}, from {}: {}.", calls,
                                   call.sample.call, kind.tally.calls, call.place(), record.reason);
    if (const std::string remedy = remedy_for(recording_, kind, call, record); !remedy.empty())
      text += ' ' + remedy;
    if (options_.save.empty()) return text;
    std::filesystem::create_directories(options_.save);
    std::filesystem::path folder;
    for (int number = 1;
         !std::filesystem::create_directory(folder = options_.save + '/' + std::to_string(number));
         ++number) {
    }
    record.reproduce =
        report_.context.executable + ' ' + check_arguments(save_system(system, folder), folder);
    return fmt::format("{} To judge it again: {}", text, printable(record.reproduce));
  }

  const Recording& recording_;
  const RunOptions& options_;
  const Catalog& catalog_;
  Report report_;
  std::vector<std::string> wrong_, misuses_, advice_;
  std::vector<const RecordedKind*> sound_;  // Those whose samples all passed, from the costliest.
  std::vector<Row> rows_{{{"routine"}, {"shape"}, {"calls"}, {"GPU time"}, {"verdict"}}};
  std::set<std::string> names_;
  Index judged_ = 0;
};

}  // namespace

ExitStatus trace_command(const TraceOptions& given, const Catalog& catalog,
                         const Invocation& invocation) {
  if (given.program.empty())
    throw InputError("trace needs a program, as in: bench trace -- ./my_program input.nml");
  RunOptions options{.out = given.out, .save = given.save};
  options.settings.device = shard_from_launcher().value_or(Shard{}).local_rank.value_or(0);
  options.settings.device_wraps = true;
  settle_outputs(options);
  refuse_to_overwrite_inputs(options, {});
  const TemporaryFolder folder;
  const ProgramEnd end = run_traced(given.program, folder.path());
  const std::map<Index, Recording> recordings = read_recordings(folder.path());
  if (recordings.empty()) {
    if (!end.failure.empty()) fmt::print(stderr, "bench: the program {}\n", end.failure);
    fmt::print(stderr, "bench: {}\n", no_calls_text);
    return end.failure.empty() ? bad_usage : something_wrong;
  }
  Context context = make_context(options, {}, catalog, invocation);
  context.machine = Supervisor(options.settings).describe_machine();
  ExitStatus status = bad_usage;
  for (const auto& [rank, recording] : recordings) {
    const std::string suffix = rank < 0 ? "" : fmt::format(".rank-{}", rank);
    std::filesystem::path out = given.out;
    if (!out.empty() && !is_special_file(out))
      out.replace_extension(suffix + out.extension().string());
    refuse_to_replace_other_file(out);
    ReportWriter writer = out.empty() ? ReportWriter::at_default_path(suffix) : ReportWriter(out);
    TraceReview review(recording, options, catalog, context);
    for (const RecordedKind& kind : recording.kinds) review.judge(kind);
    review.advise(end.seconds, folder.path());
    fmt::print(stderr, "\n== bench trace{}\n", rank < 0 ? "" : fmt::format(", rank {}", rank));
    const ExitStatus own = review.finish(end, writer);
    if (status != something_wrong && own != bad_usage) status = own;
  }
  return status;
}

}  // namespace solverbench
