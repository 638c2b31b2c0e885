#include "bench/trace/misuses.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"

namespace solverbench {
namespace {

using trace::Step;

bool values_changed_unannounced(const Recording& recording, const RecordedKind& kind,
                                const RecordedCall& call) {
  if (call.sample.generation == 0) return false;
  const std::string values = call.read(trace::values);
  return std::ranges::any_of(recording.kinds, [&](const RecordedKind& other) {
    return other.process == kind.process &&
           std::ranges::any_of(other.samples, [&](const RecordedCall& earlier) {
             return earlier.sample.generation == call.sample.generation &&
                    earlier.read(trace::values) != values;
           });
  });
}

/// An incomplete factorisation keeps both triangles in one matrix, and solves with each in turn.
bool also_solves_the_other_way(const Recording& recording, const trace::CallKind& kind) {
  const auto goes_up = [](const trace::CallKind& own) {
    return (own.upper != 0) == (own.operation == 0);
  };
  return std::ranges::any_of(recording.kinds, [&](const RecordedKind& other) {
    return is_triangular(other.kind().routine) && other.kind().n == kind.n &&
           goes_up(other.kind()) != goes_up(kind);
  });
}

std::optional<std::string> ignored_entries(const Recording& recording, const RecordedKind& kind) {
  if (!is_triangular(kind.kind().routine) || kind.kind().step != Step::solve ||
      also_solves_the_other_way(recording, kind.kind()))
    return std::nullopt;
  const bool is_upper = kind.kind().upper != 0;
  const TracedSystem system = system_of(kind.kind(), kind.samples.front());
  Index count = 0;
  system.sources.a.sparse.value().matrix.for_each([&](Index row, Index column, Complex value) {
    if (value != 0.0 && (is_upper ? column < row : column > row)) ++count;
  });
  if (count == 0) return std::nullopt;
  return fmt::format(
      "the matrix has {} entries {} its diagonal, which the routine ignores. So x solves the {} "
      "triangle alone, "
      "and not the whole matrix. For the whole one, use cuDSS, or factor it first.",
      count, is_upper ? "below" : "above", is_upper ? "upper" : "lower");
}

std::optional<std::string> repeated_analysis(const RecordedKind& kind) {
  constexpr Index least_calls = 8;
  const bool is_general = kind.kind().routine >= trace::Routine::csrlsvchol;
  if ((kind.kind().step != Step::analysis && !is_general) || kind.tally.calls < least_calls ||
      kind.samples.size() < 2)
    return std::nullopt;
  const auto pattern_of = [](const RecordedCall& call) {
    return call.read(trace::rows) + call.read(trace::columns);
  };
  const std::string first = pattern_of(kind.samples.front());
  if (!std::ranges::all_of(kind.samples,
                           [&](const RecordedCall& call) { return pattern_of(call) == first; }))
    return std::nullopt;
  return fmt::format(
      "the same pattern is analysed in each of {} calls, which took {}. {}", kind.tally.calls,
      time_text(1e9 * kind.seconds()),
      is_general
          ? "cuDSS analyses it once, and then only factors new values."
          : "Analyse it once and keep the descriptor. After the values change, call updateMatrix.");
}

}  // namespace

std::string remedy_for(const Recording& recording, const RecordedKind& kind,
                       const RecordedCall& call, const Record& judged) {
  const Verdict& verdict = judged.result.verdict;
  if (verdict.cause() == Cause::unfilled_input) {
    return "The inputs were bad before the call. Call cudaGetLastError() after the kernel that "
           "fills them, since "
           "a launch that fails is otherwise silent.";
  }
  if (values_changed_unannounced(recording, kind, call)) {
    return "The values have changed since the analysis, which keeps a copy of them. Call "
           "updateMatrix after each change.";
  }
  if (!kind.pivots() && judged.result.traits && !judged.result.traits->dominant) {
    return "The matrix is not diagonally dominant, and this routine does not pivot. Call one that "
           "does, such as "
           "solverbench_systems_solve, gtsv2, or gtsvInterleavedBatch with algorithm 1.";
  }
  if (call.sample.singularity >= 0)
    return fmt::format("The routine did report a singularity at row {}.", call.sample.singularity);
  return "";
}

Index loop_length(const RecordedKind& kind) {
  constexpr Index shortest = 16;
  const bool is_single = is_banded(kind.kind().routine) && kind.kind().columns == 1;
  return is_single && kind.tally.longest_run >= shortest ? kind.tally.longest_run : 0;
}

bool repeats_one_matrix(const RecordedKind& kind) {
  constexpr Index fewest = 16;
  const trace::CallKind& own = kind.kind();
  if (!is_banded(own.routine) || own.routine <= trace::Routine::gtsv2_nopivot ||
      own.columns < fewest || kind.samples.empty())
    return false;
  return std::ranges::all_of(kind.samples, [&](const RecordedCall& call) {
    const NpyArray arrays = system_of(own, call).sources.a.array.value();
    const Index each = call.sample.columns * own.n;
    const auto is_repeated = [&](const auto& all) {
      for (auto first = all.begin(); first + each != all.end(); first += each) {
        if (!std::equal(first + own.n, first + each, first)) return false;
      }
      return true;
    };
    return std::visit(is_repeated, arrays.numbers);
  });
}

std::vector<std::string> misuses_of(const Recording& recording, const RecordedKind& kind) {
  std::vector<std::string> found;
  if (kind.samples.empty()) return found;
  for (const auto& misuse : {ignored_entries(recording, kind), repeated_analysis(kind)}) {
    if (misuse) found.push_back(*misuse);
  }
  if (const Index length = loop_length(kind); length > 0) {
    found.push_back(
        fmt::format("{} systems that lie one after another are solved one call at a time. If they "
                    "are independent, solve "
                    "them as one batch, with solverbench_systems_solve or gtsv2StridedBatch.",
                    length));
  }
  if (repeats_one_matrix(kind)) {
    found.emplace_back(
        "every system has the same matrix, which is read again for each. Give it once, to "
        "solverbench_systems_solve with matrix strides of 0.");
  }
  return found;
}

}  // namespace solverbench
