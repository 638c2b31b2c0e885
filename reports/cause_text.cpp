#include "reports/cause_text.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace solverbench {
namespace {

const char* stale_text(Round round) {
  if (round == Round::few_in_b)
    return "after a few entries of b changed, x is still the previous answer";
  if (round == Round::few_values)
    return "after a few entries of the matrix changed, x is still the answer for their previous "
           "values";
  return round == Round::renewed
             ? "after the matrix changed, x is still the answer for its previous values"
             : "on a later solve with a new b, x is the answer for the previous values";
}

constexpr const char* scipy_hint =
    ". If the diagonals are in SciPy's band storage, as solve_banded takes them, reorder them: "
    "from "
    "the lowest diagonal up, with element i of each in row i";

class CauseWriter {
 public:
  CauseWriter(const Verdict& verdict, const ProblemKey& key)
      : verdict_(verdict), found_(verdict.diagnosis.value()), key_(key) {}

  std::string text() const {
    if (!found_.column || found_.cause == Cause::singular) return without_column();
    return fmt::format("in {}, {}", column_text(key_.shape, *found_.column), without_column());
  }

 private:
  std::string without_column() const {
    const std::string uses = is_product(key_.family) ? "the product uses" : "x solves";
    const std::string_view detail = name_of(found_.detail);
    switch (found_.cause) {
      case Cause::lower_triangle:
        return uses + " the lower triangle only";
      case Cause::upper_triangle:
        return uses + " the upper triangle only";
      case Cause::diagonal_only:
        if (is_product(key_.family)) return "the product uses the diagonal only";
        return "x is b divided by the diagonal, as when the fill mode is wrong or CSC is given for "
               "CSR";
      case Cause::mirrored_triangle:
        return fmt::format("{} the {} triangle, mirrored, as if the matrix were symmetric", uses,
                           detail);
      case Cause::half_stored:
        return fmt::format("{} the symmetric matrix of which {} holds only the {} half", uses,
                           key_.matrix_file.empty() ? "the input" : "the file", detail);
      case Cause::unit_diagonal_taken:
        return fmt::format("{} the {} with a unit diagonal{}", uses,
                           is(Detail::none) ? "matrix" : fmt::format("{} triangle", detail),
                           is_check() ? " (if that is intended, give --diag=unit)" : "");
      case Cause::unit_diagonal_ignored:
        return uses + " the matrix with its stored diagonal, though a unit diagonal was asked for";
      case Cause::transpose:
        return uses + " the transpose of the matrix" +
               (is_check() && key_.file_layout ? scipy_hint : "");
      case Cause::conjugate:
        return uses + " the conjugate of the matrix";
      case Cause::conjugate_transpose:
        return uses + " the conjugate transpose of the matrix";
      case Cause::swapped_diagonals:
        return "the sub- and superdiagonal are swapped";
      case Cause::shifted_diagonal:
        return shifted();
      case Cause::corners_used:
        return "x solves the periodic system whose corners are the nonzero ends of the diagonals "
               "(--periodic checks it as a periodic system)";
      case Cause::corners_ignored:
        return uses + " the matrix without its periodic corners";
      case Cause::layout:
        return fmt::format("{} data was taken for {}", detail,
                           is(Detail::strided) ? "interleaved" : "strided");
      case Cause::row_major_b:
        return fmt::format("{} was taken for row-major {}", found_.array,
                           is(Detail::row_major)
                               ? "by the caller, but for column-major by the solver"
                               : "by the solver, but it is stored column-major");
      case Cause::previous_values:
        return stale_text(verdict_.facts.round);
      case Cause::scaled_solution:
        return scale_text(found_.factor);
      case Cause::solved_twice:
        return "the system was solved twice: x is the solution for a b that was itself the "
               "solution, as when a solve in place is repeated";
      case Cause::diagonal_doubled:
        return uses +
               " the matrix with its diagonal doubled, as when a triangle is added to its "
               "transpose";
      case Cause::real_part:
        return found_.array == "x" ? "x is only the real part of the solution"
                                   : fmt::format("only the real part of {} was used", found_.array);
      case Cause::permuted:
        return "x is the solution in another order, as when a permutation is not undone";
      case Cause::not_written:
        return is(Detail::still_b) ? "x is still b" : "x was never written";
      case Cause::uninitialised:
        return fmt::format(
            "x was computed from memory that nothing had set: a workspace, x itself, {}, or what "
            "lies past an array",
            key_.options.grid && key_.options.halo != Halo{} ? "a halo cell"
                                                             : "the gap of a stride");
      case Cause::later_rows:
        if (!is(Detail::unwritten)) return right_before("row");
        return fmt::format("x was not written from row {} on{}", index_, launch_limit_text(index_));
      case Cause::last_row:
        return last_row();
      case Cause::later_systems:
        return right_before("system");
      case Cause::later_columns:
        return right_before("column");
      case Cause::offset_32:
        return "the solver seems to use 32-bit offsets: it fails only once an array passes 2 GiB, "
               "and passes with the same n or the same count of columns in smaller arrays";
      case Cause::single_precision:
        return "x has only single-precision accuracy";
      case Cause::pivot:
        return pivot();
      case Cause::stray_write:
        return fmt::format(
            "the solver wrote outside {}, {}",
            found_.array == "workspace" ? "its workspace" : "the buffer of " + found_.array,
            is(Detail::past_end) ? "past its end" : "before its start");
      case Cause::ignored_stride:
        return "the solver wrote in the gaps between the columns of x, as if it ignored the stride";
      case Cause::halo_written:
        return fmt::format("the solver wrote into the halo of {}, which must come back untouched",
                           found_.array);
      case Cause::changed_input:
        return fmt::format("the solver changed {}, which its description calls constant",
                           found_.array);
      case Cause::wrong_stream:
        return "the solver works on another stream: x is right only if the device is synchronised "
               "around each phase";
      case Cause::too_fast:
        return fmt::format(
            "the time is {} times below the memory-bandwidth limit, so some work was not "
            "timed, as when it runs on another stream or thread",
            three_digits(found_.factor));
      case Cause::misaligned_address:
        return "";  // CUDA's own message says so.
      case Cause::singular:
        return singular();
      case Cause::ill_conditioned:
        return fmt::format(
            "the matrix is too ill-conditioned for {}{}", name_of(key_.type),
            verdict_.condition
                ? fmt::format(" (its condition number is about {:.1e})", *verdict_.condition)
                : "");
      case Cause::overflow:
        return fmt::format("the {} overflows {}", is_product(key_.family) ? "product" : "solution",
                           name_of(key_.type));
      case Cause::not_converged:
        return fmt::format("{}: it stopped after {} iterations", excuse_text(found_.cause),
                           verdict_.iterations.value_or(0));
      case Cause::strict_tolerance:
        return fmt::format("{}: its relative residual is {:.3g}", excuse_text(found_.cause),
                           verdict_.facts.value.value());
      case Cause::not_dominant:
        return excuse_text(found_.cause) + (found_.index ? ": " + pivot() : "");
      case Cause::badly_scaled:
      case Cause::not_shown_definite:
        return excuse_text(found_.cause);
      case Cause::few_digits:
        return few_digits();
      case Cause::single_precision_input:
        return fmt::format(
            "{0} holds only single precision, which is too little to judge an answer in {1}; give "
            "the {0} that the solver used",
            found_.array, name_of(key_.type));
      case Cause::unfilled_input:
        return unfilled();
    }
    return "";
  }

  std::string right_before(std::string_view unit) const {
    return fmt::format("x is right up to {0} {1} and wrong after it, from {0} {2} on{3}", unit,
                       index_ - 1, index_, launch_limit_text(index_));
  }

  std::string pivot() const {
    return fmt::format("without pivoting there is a {} pivot at row {}",
                       is(Detail::zero_pivot) ? "zero" : "tiny", index_);
  }

  std::string last_row() const {
    if (key_.shape.columns() > 1 && !found_.column) return "the last row of each system is wrong";
    return is_product(key_.family) ? "only the last row is wrong"
                                   : "only the last equation is unmet";
  }

  std::string shifted() const {
    const bool is_wide = band_of(key_.family, key_.options).diagonals() != 3;
    const char* which = is(Detail::both) ? "sub- and super" : is(Detail::lower) ? "sub" : "super";
    if (!found_.index || !is_wide)
      return fmt::format("the {}diagonal {} shifted by one", which,
                         is(Detail::both) ? "are" : "is");
    return fmt::format(
        "the {}diagonals are each shifted by their offset, as when element i is taken to lie in "
        "column i and not in row i, or the reverse",
        which);
  }

  std::string singular() const {
    const std::string evidence =
        is(Detail::zero_column)
            ? fmt::format(": there is a zero column, so row {} has no pivot", index_)
        : is(Detail::zero_diagonal) ? fmt::format(": the diagonal is zero at row {}", index_)
        : is(Detail::zero_pivot) ? fmt::format(": elimination meets a zero pivot at row {}", index_)
        : is(Detail::zero_row_sums) ? ": every row sums to zero"
        : verdict_.condition
            ? fmt::format(" (its condition number is about {:.1e})", *verdict_.condition)
            : "";
    return fmt::format(
        "the matrix{} is singular{}{}{}{}",
        found_.column ? fmt::format(" of system {}", *found_.column / key_.shape.rhs) : "",
        is(Detail::rounding) ? " to working precision" : "",
        is_check()             ? ""
        : verdict_.singularity ? ", and the solver reported it"
                               : ", and the solver did not report it",
        evidence,
        found_.is_inconsistent ? "; b is not in the matrix's range, so there is no solution" : "");
  }

  std::string few_digits() const {
    const bool is_right = found_.array == "x" && verdict_.forward_error &&
                          *verdict_.forward_error <= std::pow(10, 1 - index_);
    return fmt::format(
        "{} was printed with too few digits to judge: it {} {} significant digit{}, but {} needs "
        "{}",
        found_.array, is_right ? "is right to its" : "has", index_, index_ == 1 ? "" : "s",
        name_of(key_.type), is_single(key_.type) ? 9 : 17);
  }

  std::string unfilled() const {
    // A launch of more than 1024 threads does nothing at all.
    constexpr Index block = 1024;
    const bool is_all_zero = is(Detail::zero_rows) && index_ == 0;
    const bool fits_a_block =
        is_all_zero ? key_.shape.n * key_.shape.batch > block : index_ == block;
    return fmt::format("{}, so look at the code that filled it, not at the solver{}",
                       is(Detail::non_finite)
                           ? fmt::format("{} is not finite, first at row {}", found_.array, index_)
                           : zero_rows_text(found_.array, index_, key_.shape),
                       fits_a_block ? launch_limit_text(block) : "");
  }

  bool is(Detail detail) const { return found_.detail == detail; }
  bool is_check() const { return key_.matrix.empty(); }

  const Verdict& verdict_;
  const Diagnosis& found_;
  const ProblemKey& key_;
  Index index_ = found_.index.value_or(0);
};

}  // namespace

std::string cause_text(const Verdict& verdict, const ProblemKey& key) {
  return CauseWriter(verdict, key).text();
}

std::string excuse_text(Cause cause) {
  switch (cause) {
    case Cause::singular:
      return "the matrix is singular";
    case Cause::ill_conditioned:
      return "the matrix is too ill-conditioned for its type";
    case Cause::badly_scaled:
      return "the rows are badly scaled";
    case Cause::overflow:
      return "the result overflows its type";
    case Cause::not_converged:
      return "the solver reported no convergence";
    case Cause::strict_tolerance:
      return "the tolerance is stricter than a direct solver in this type promises";
    case Cause::not_dominant:
      return "the solver does not pivot freely, and the matrix is not diagonally dominant";
    case Cause::not_shown_definite:
      return "the matrix is too large to be shown positive definite";
    default:
      return std::string(name_of(cause));
  }
}

std::string column_text(const Shape& shape, Index column) {
  const std::string system = fmt::format("system {}", column / shape.rhs);
  const std::string rhs = fmt::format("right-hand side {}", column % shape.rhs);
  return shape.rhs == 1 ? system : shape.batch == 1 ? rhs : system + ", " + rhs;
}

std::string scale_text(double factor) {
  return std::abs(factor + 1) < 0.02 ? "x is minus the solution, so every sign is wrong"
                                     : fmt::format("x is {:.3g} times the solution", factor);
}

std::string zero_rows_text(const std::string& array, Index row, const Shape& shape) {
  if (row == 0) return array + " is all zero";
  return fmt::format("{} is zero from row {}{} on", array, row,
                     shape.batch > 1 ? " of the file" : "");
}

}  // namespace solverbench
