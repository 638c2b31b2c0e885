#include "reports/answer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "reports/advice.hpp"
#include "reports/table.hpp"

namespace solverbench {
namespace {

const char* noun_for(const Record& record) {
  return is_product(record.family) ? "product" : "solve";
}

bool is_harness_only(const Record& record) { return record.call && !record.call->example; }

std::string matrix_sentence(const Ranking& ranking) {
  const Record& first = *ranking.front();
  const auto& [n, batch, rhs] = first.shape;
  const std::string adjective = (first.options.periodic ? "periodic " : "") +
                                std::string(facts_of(first.problem_family).adjective);
  std::string text =
      is_triangular(first.problem_family) && first.options.triangle
          ? fmt::format("The {} triangle of {} is ", name_of(*first.options.triangle), first.matrix)
          : fmt::format("\"{}\" is ", first.matrix);
  text += batch > 1 ? fmt::format("a batch of {} {} matrices", batch, adjective)
                    : fmt::format("a {} matrix", adjective);
  text += fmt::format(" of {} row{}", n, n > 1 ? "s" : "");
  const Ranking described =
      only(ranking, [](const Record& record) { return record.result.traits.has_value(); });
  const std::optional<Traits> traits =
      described.empty() ? std::nullopt : described.front()->result.traits;
  if (traits && traits->entries > 1) text += fmt::format(" and {} entries", traits->entries);
  if (first.options.kl && first.options.ku)
    text += fmt::format(" (kl = {}, ku = {})", *first.options.kl, *first.options.ku);
  if (rhs > 1) text += fmt::format(", with {} right-hand sides{}", rhs, batch > 1 ? " each" : "");
  if (traits && eliminates(first.problem_family)) {
    const bool is_hermitian = traits->is_hermitian_to_rounding();
    const char* symmetry = has_imaginary_part(first.type)
                               ? (is_hermitian ? "Hermitian" : "non-Hermitian")
                               : (is_hermitian ? "symmetric" : "nonsymmetric");
    text += fmt::format(", {}{} and {}diagonally dominant", symmetry,
                        traits->nearly_hermitian ? " to within rounding errors" : "",
                        traits->dominant ? "" : "not ");
  }
  if (first.options.grid && first.options.axis) {
    text += fmt::format("; this is the sweep along {} of a {} grid", name_of(*first.options.axis),
                        extents_text(*first.options.grid));
    if (is_shifted(with_chosen(first.options))) text += ", whose lines differ only by a shift";
  }
  return text + '.';
}

/// Such as "interleaved diagonals" or "CSR arrays".
std::string arrays_text(const Record& record, Format format) {
  constexpr std::array formats{"diagonals", "LAPACK's band storage", "CSR", "COO", "sliced ELL",
                               "BSR",       "a dense matrix"};
  static_assert(formats.size() == names(Format{}).size());
  std::string text = formats.at(static_cast<std::size_t>(format));
  if (format == Format::band && record.shape.columns() > 1)
    text = fmt::format("{} arrays", name_of(record.layout.value_or(Layout::strided)));
  if (record.matrix_repeated) return text + " with the matrix repeated";
  return is_shifted(with_chosen(record.options)) ? text + " with one real matrix and `shift`"
                                                 : text;
}

/// Plug-ins, and reports of the first release, name no routine.
std::string call_text(const Record& record) {
  if (!record.call) return "";
  if (!record.call->example) return "exists only inside the harness";
  if (!record.call->options.empty())
    return fmt::format("PETSc's {} with the options `{}`", record.call->routine,
                       printable(record.call->options));
  // The other libraries' routines have the library in their names.
  const char* owner = record.library == Library::lapack  ? "LAPACK's "
                      : record.library == Library::eigen ? "Eigen's "
                                                         : "";
  return fmt::format("{}{} on {} (see {})", owner, record.call->routine,
                     arrays_text(record, record.call->format), *record.call->example);
}

std::string names_text(const Ranking& records) {
  constexpr std::size_t most_named = 2;
  std::vector<std::string> names;
  for (std::size_t k = 0; k < std::min(most_named, records.size()); ++k)
    names.push_back(records[k]->solver_label());
  if (records.size() <= most_named) return fmt::to_string(fmt::join(names, " and "));
  return fmt::format("{} and {} more", fmt::join(names, ", "), records.size() - most_named);
}

/// With one column all layouts are the same, and so are a routine's variants for them.
Ranking telling_ties(const Advice& advice) {
  const Record& best = *advice.record;
  return only(advice.ties, [&](const Record& tie) {
    return best.shape.columns() > 1 || !best.call || !tie.call || best.layout == tie.layout ||
           best.call->routine != tie.call->routine || best.pivots != tie.pivots;
  });
}

std::string choice_sentence(const Record& best) {
  const char* joint = !best.call ? "" : is_harness_only(best) ? ", which " : ": call ";
  return fmt::format("For one {} in {}, the best is {}{}{}.", noun_for(best), name_of(best.type),
                     best.solver_label(), joint, call_text(best));
}

/// Against the best of another maker on the same processor, and the best on the other one.
std::string time_sentence(const Ranking& ranking, const Record& best) {
  const auto is_kin = [&](const Record& other) {
    return (is_vendor(other.library) && is_vendor(best.library)) ||
           (other.library == best.library && best.library != Library::plugin) || &other == &best;
  };
  std::vector<std::string> rivals;
  for (const bool beside : {true, false}) {
    const Record* rival = best_of(only(ranking, [&](const Record& other) {
      return beside ? other.device == best.device && !is_kin(other) : other.device != best.device;
    }));
    if (rival == nullptr) continue;
    const char* where = beside                            ? ""
                        : rival->device == Processor::gpu ? " on the GPU"
                                                          : " on the CPU";
    rivals.push_back(
        fmt::format("{} for {}{}", time_text(one_solve_ns(*rival)), rival->solver_label(), where));
  }
  return fmt::format("It takes {}{}{}.", time_text(one_solve_ns(best)),
                     rivals.empty() ? "" : ", against ", fmt::join(rivals, " and "));
}

/// Of the fastest solver that passed, if that is not advised.
std::optional<std::string> passed_over_sentence(const Ranking& ranking) {
  const Ranking timed = only(ranking, is_timed);
  if (timed.empty()) return std::nullopt;
  const Record& fastest =
      *std::ranges::min(timed, {}, [](const Record* record) { return one_solve_ns(*record); });
  const std::optional<std::string> reason = why_passed_over(fastest);
  if (!reason) return std::nullopt;
  return fmt::format("The fastest, {} at {}, is not advised, since {}.", fastest.solver_label(),
                     time_text(one_solve_ns(fastest)), *reason);
}

/// A case in which another solver than the first answer is the one to call.
struct Exception {
  std::string when;
  Advice advice;
  Use use = Use::one_solve;
};

/// A solver that never gains more than the noise is not worth a change.
void add_later_leaders(const Ranking& ranking, Use use, const std::string& plural,
                       std::vector<Exception>& found) {
  const Record* held = best_of(ranking);
  for (const Advice& advice : advice_for(ranking, use)) {
    if (advice.record == held || std::ranges::count(advice.ties, held) > 0) continue;
    found.push_back({advice.from_count == 1 ? "for " + plural
                                            : fmt::format("from {} {}", advice.from_count, plural),
                     advice, use});
    held = advice.record;
  }
}

std::vector<Exception> exceptions_in(const Ranking& ranking) {
  const Record* best = best_of(ranking);
  std::vector<Exception> found;
  if (best == nullptr) return found;
  const auto add = [&](const std::string& when, const Ranking& among) {
    for (const Advice& advice : advice_for(among, Use::one_solve)) {
      if (advice.record != best) found.push_back({when, advice});
    }
  };
  const auto is_callable = [](const Record& record) { return !is_harness_only(record); };
  add("in your own code", only(ranking, is_callable));
  add_later_leaders(ranking, Use::repeated_solves,
                    fmt::format("{}s with one matrix", noun_for(*best)), found);
  add_later_leaders(ranking, Use::new_matrices, "new matrices", found);
  for (const auto& [layout, among] : by_layout(ranking)) {
    const std::string when = fmt::format("for {} arrays", name_of(layout));
    add(when, among);
    const Record* first = best_of(among);
    if (first != nullptr && first != best && is_harness_only(*first))
      add(when + ", in your own code", only(among, is_callable));
  }
  if (is_banded(best->problem_family) && !best->pivots)
    add("without dominance", only(ranking, [](const Record& record) { return record.pivots; }));
  return found;
}

std::optional<std::string> transfers_sentence(const Ranking& ranking) {
  const auto has = [&](Phase phase) {
    return only(ranking, [&](const Record& record) {
      return is_advisable(record) && record.result.phases.contains(phase);
    });
  };
  // Reports of the first release have pageable memory alone.
  const bool is_pinned = !has(Phase::upload_pinned).empty();
  const Ranking on_gpu = has(is_pinned ? Phase::upload_pinned : Phase::upload);
  const Record* cpu =
      best_of(only(ranking, [](const Record& record) { return record.device == Processor::cpu; }));
  if (on_gpu.empty() || cpu == nullptr) return std::nullopt;
  const auto total = [&](const Record* record) {
    const Nanoseconds moving =
        is_pinned ? record->result.time_of({Phase::upload_pinned, Phase::download_pinned})
                  : record->result.time_of({Phase::upload, Phase::download});
    return one_solve_ns(*record) + static_cast<double>(moving);
  };
  const Record* gpu = *std::min_element(on_gpu.begin(), on_gpu.end(),
                                        [&](auto* a, auto* b) { return total(a) < total(b); });
  constexpr double noise = 0.05;
  const double ratio = total(gpu) / one_solve_ns(*cpu);
  const char* outcome = std::abs(ratio - 1) < noise ? "ties with"
                        : ratio < 1                 ? "beats"
                                                    : "does not beat";
  return fmt::format(
      "With transfers from and to {} memory, the GPU {} the CPU on one {}: {} against {}.",
      is_pinned ? "pinned" : "pageable", outcome, noun_for(*cpu), time_text(total(gpu)),
      time_text(one_solve_ns(*cpu)));
}

std::string tolerance_sentence(const Ranking& ranking, double tolerance) {
  const Ranking missed =
      only(ranking, [](const Record& record) { return record.status() != Status::pass; });
  if (missed.empty())
    return fmt::format("Every solver that ran met the tolerance of {}.", tolerance);
  return fmt::format("The tolerance of {} was met by {} of the {} solvers that ran, but not by {}.",
                     tolerance, ranking.size() - missed.size(), ranking.size(), names_text(missed));
}

}  // namespace

std::vector<std::string> answer_lines(const Ranking& ranking) {
  std::vector<std::string> lines{matrix_sentence(ranking)};
  if (const std::optional<double> tolerance = ranking.front()->options.tolerance)
    lines.push_back(tolerance_sentence(ranking, *tolerance));
  const std::vector<Advice> advice = advice_for(ranking, Use::one_solve);
  const std::optional<std::string> passed_over = passed_over_sentence(ranking);
  if (advice.empty()) {
    lines.push_back(passed_over ? "No solver is advised. " + *passed_over
                                : "No solver is advised, since none passed.");
    return lines;
  }
  const Record& best = *advice.front().record;
  lines.push_back(choice_sentence(best));
  lines.push_back(time_sentence(ranking, best));
  if (passed_over) lines.push_back(*passed_over);
  std::vector<std::string> remarks;
  if (best.result.lacks_dominance)
    remarks.emplace_back(
        "It passed on this matrix, but does not pivot, so it promises nothing for other values.");
  if (best.transposed)
    remarks.emplace_back(
        "It is transposed: that time includes copying the grid into its layout and back.");
  if (const Ranking ties = telling_ties(advice.front()); !ties.empty())
    remarks.push_back(fmt::format("It ties with {}, within the noise.", names_text(ties)));
  if (const auto& fault = best.result.verdict.listed_fault)
    remarks.push_back(fmt::format("It has a known fault on some such matrices: {}.", *fault));
  if (!remarks.empty()) lines.push_back(fmt::to_string(fmt::join(remarks, " ")));
  return lines;
}

std::string other_uses_text(const Ranking& ranking, bool colour) {
  const Record* best = best_of(ranking);
  if (best == nullptr) return "";
  std::vector<Row> rows;
  bool holds_for_any_count = true;
  for (const auto& [when, advice, use] : exceptions_in(ranking)) {
    const Cost cost = cost_of(*advice.record, use);
    std::string remark = call_text(*advice.record);
    if (advice.record->result.lacks_dominance)
      remark += remark.empty() ? "for these values only" : "; for these values only";
    if (advice.record->transposed) remark += remark.empty() ? "transposed" : "; transposed";
    if (const Ranking ties = telling_ties(advice); !ties.empty())
      remark += (remark.empty() ? "ties with " : "; ties with ") + names_text(ties);
    rows.push_back(
        {{"  " + when},
         {advice.record->solver_label()},
         {time_text(use == Use::one_solve ? cost.total(1) : cost.each)},
         {use == Use::one_solve ? remark : "each" + (remark.empty() ? "" : "; " + remark)}});
    holds_for_any_count = holds_for_any_count && use == Use::one_solve;
  }
  std::vector<std::string> sentences;
  if (const auto sentence = transfers_sentence(ranking)) sentences.push_back(*sentence + '\n');
  if (holds_for_any_count) {
    sentences.push_back(fmt::format("{} is also the best for repeated {}s{}.\n",
                                    printable(best->solver_label()), noun_for(*best),
                                    best->result.lacks_dominance ? "" : " and for new matrices"));
  }
  return fmt::format("{}{}{}", fmt::join(sentences, ""),
                     rows.empty() ? "" : "The best in other cases:\n",
                     table_text(rows, "llrl", colour));
}

Ranking advised_in(const Ranking& ranking) {
  Ranking advised{best_of(ranking)};
  for (const Exception& exception : exceptions_in(ranking))
    advised.push_back(exception.advice.record);
  return advised;
}

}  // namespace solverbench
