#include "reports/sentences.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "reports/cause_text.hpp"

namespace solverbench {
namespace {

std::string place_text(const Shape& shape, Place place) {
  const std::string row = fmt::format("row {}", place.row);
  return shape.columns() == 1 ? row : row + " of " + column_text(shape, place.column);
}

std::string symptom_text(const Verdict& verdict, const Shape& shape) {
  const Facts& facts = verdict.facts;
  const std::string place = place_text(shape, facts.place.value_or(Place{}));
  const std::string error = three_digits(verdict.forward_error.value_or(0));
  const std::string column =
      shape.columns() > 1 && facts.place ? " in " + column_text(shape, facts.place->column) : "";
  if (verdict.cause() == Cause::overflow) return "";
  switch (verdict.symptom) {
    case Symptom::none:
    case Symptom::unreported_singularity:
    case Symptom::far_from_reference:
      return facts.message;
    case Symptom::large_residual:
      return fmt::format(
          "the residual ratio is {}, above the limit of {}, and the largest residual is at {}",
          three_digits(verdict.residual_ratio.value()), three_digits(facts.limit.value()), place);
    case Symptom::non_finite:
      return "x is NaN or infinite, first at " + place;
    case Symptom::missed_tolerance:
      return fmt::format(
          "the solver claimed the tolerance of {}, but the true relative residual is {:.3g}{}",
          facts.limit.value(), facts.value.value(), column);
    case Symptom::reported_pivot:
      return fmt::format("the solver reported a zero pivot at row {}", verdict.singularity.value());
    case Symptom::inaccurate_row:
      return fmt::format("the residual is small beside ‖A‖, but {} is off by {} of its own size",
                         place, three_digits(facts.value.value()));
    case Symptom::huge_solution:
      return "the residual ratio is small only because x is far too large" + column;
    case Symptom::no_correct_digit:
      if (!verdict.forward_error)
        return "the residual is small, but no digit of x is shown to be correct" + column;
      return fmt::format(
          "the residual is small, but the relative error of x is {}{}, so no digit can be trusted",
          error, column);
  }
  return "";
}

std::string round_text(Round round) {
  switch (round) {
    case Round::first:
      return "";
    case Round::timed:
      return "on a timed solve; the first were right";
    case Round::few_in_b:
    case Round::negated:
      return "on a later solve with a new b; the first was right";
    case Round::renewed:
    case Round::few_values:
      return "after the matrix's values changed; the first solves were right";
  }
  return "";
}

std::string note_text(const Note& note, const ProblemKey& key) {
  const auto count = static_cast<Index>(std::min(note.value, 0x1p60));
  switch (note.kind) {
    case Note::few_correct_digits:
      return fmt::format("x has {}: its relative error is {:.2g}, though its residual is small",
                         correct_digits_text(note.value), note.value);
    case Note::no_reference:
      return "only the residual was checked, since the matrix is too large to solve for a "
             "reference";
    case Note::one_of_many:
      return fmt::format("x is one of many solutions, since {} is singular to working precision",
                         key.shape.batch > 1
                             ? fmt::format("the matrix of system {}", count / key.shape.rhs)
                             : "the matrix");
    case Note::scaled_solution:
      return scale_text(note.value);
    case Note::b_ends_in_zeros:
      return fmt::format("{}; if that is not intended, look at the code that filled it{}",
                         zero_rows_text("b", count, key.shape), launch_limit_text(count));
    case Note::duplicates_summed:
      return fmt::format(
          "{} duplicate entries of the matrix were summed; a solver that keeps only one of each "
          "solves another system",
          count);
    case Note::ends_left_out:
      return fmt::format(
          "{} nonzero ends of the diagonals, such as dl[0] and du[n-1], lie outside the matrix and "
          "were left out. If the system is periodic, add --periodic",
          count);
    case Note::meets_tolerance: {
      const double tolerance = std::pow(10, std::ceil(std::log10(note.value)));
      return fmt::format(
          "x meets a tolerance of {0:g}, since |b - A x| / |b| is {1:.2g}; if the solver is "
          "iterative, give its tolerance, as in --tolerance={0:g}",
          tolerance, note.value);
    }
    case Note::may_be_single:
      return "if the solver worked in single precision, say so with --type";
  }
  return "";
}

}  // namespace

std::string reason_text(const Verdict& verdict, const ProblemKey& key) {
  if (verdict.status == Status::pass) return "";
  const Facts& facts = verdict.facts;
  std::string text = verdict.diagnosis ? cause_text(verdict, key) : "";
  const bool names_symptom =
      verdict.cause() == Cause::singular && verdict.symptom == Symptom::reported_pivot;
  const std::string symptom = names_symptom ? "" : symptom_text(verdict, key.shape);
  if (!text.empty() && !symptom.empty()) {
    const bool has_colon = text.find(": ") != std::string::npos;
    text += verdict.status == Status::outside_contract && !has_colon ? ": " : "; ";
  }
  text += symptom;
  const bool names_round = verdict.cause() == Cause::previous_values;
  for (const std::string& aside :
       {facts.remark,
        facts.perturbed_pivots > 0
            ? fmt::format("the solver perturbed {} pivots", facts.perturbed_pivots)
            : "",
        names_round ? "" : round_text(facts.round)}) {
    if (!aside.empty()) text += " (" + aside + ")";
  }
  return verdict.status == Status::known_fault ? verdict.listed_fault.value() + ": " + text : text;
}

std::vector<std::string> notes_text(const std::vector<Note>& notes, const ProblemKey& key) {
  std::vector<std::string> sentences;
  sentences.reserve(notes.size());
  for (const Note& note : notes) sentences.push_back(note_text(note, key));
  return sentences;
}

std::string correct_digits_text(double forward_error) {
  const double digits = std::floor(-std::log10(forward_error));
  if (!(digits >= 1)) return "no correct digits";
  return fmt::format("only {} correct digit{}", digits, digits > 1 ? "s" : "");
}

std::string caution_text(Caution caution) {
  switch (caution) {
    case Caution::unused_ends:
      return "x depends on the unused ends of the diagonals, such as dl[0] or du[n-1], so they "
             "must be zero";
    case Caution::unsorted_columns:
      return "the solver needs the columns of each row to be sorted";
    case Caution::duplicate_columns:
      return "the solver needs unique columns in each row: it does not sum duplicate entries";
    case Caution::other_triangle:
      return "the solver needs the other triangle to be empty, so it cannot use combined L and U "
             "factors";
    case Caution::kept_pivots:
      return "the solver keeps its first pivot order, so it fails where new values need a new "
             "pivot order";
    case Caution::shared_state:
      return "a second live solver changes the first one's answer, so they share state";
    case Caution::host_leak:
      return "host memory grows with each solve or set-up, so the solver leaks it";
    case Caution::device_leak:
      return "device memory grows with each solve or set-up, so the solver leaks it";
  }
  return "";
}

std::string missing_code_text(std::string_view gpu, int architecture) {
  constexpr int oldest = 75;
  if (architecture < oldest) {
    return fmt::format(
        "no GPU (the {} has architecture {}, and the kernels need {} or later; --device chooses "
        "another GPU)",
        gpu, architecture, oldest);
  }
  return fmt::format(
      "no GPU (this build has no code for the {}; rebuild it after `cmake -B build "
      "-DCMAKE_CUDA_ARCHITECTURES={}`)",
      gpu, architecture);
}

}  // namespace solverbench
