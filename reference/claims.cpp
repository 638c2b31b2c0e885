#include "reference/claims.hpp"

#include <atomic>
#include <utility>

#include "core/parallel.hpp"
#include "reference/methods.hpp"

namespace solverbench {
namespace {

template <class T>
bool has_diagonal_of_sign(double sign, const Problem& problem, Index system) {
  bool agrees = problem.traits.full_diagonal;
  for (Index row = 0; row < problem.key.shape.n && agrees; ++row) {
    for_each_entry<T>(problem, system, row, [&](Index column, T value) {
      if (column == row && sign * std::real(value) <= 0) agrees = false;
    });
  }
  return agrees;
}

}  // namespace

template <class T>
bool Claims::find_definiteness() {
  Traits& traits = problem_.traits;
  if (traits.positive_definite) return true;
  for (Index system = 0; system < problem_.matrices; ++system) {
    if (!has_diagonal_of_sign<T>(1, problem_, system)) return false;
  }
  // With dominance it is definite or singular, and the reference tells which.
  if (traits.dominant) return traits.positive_definite = true;
  const Csr pattern = csr_pattern(problem_);
  if (!factors_quickly(pattern)) return true;
  std::atomic<bool> holds = true;
  parallel_for(problem_.matrices, pattern.entries(), [&](Index system) {
    if (!holds) return;
    const auto values = csr_values<T, Double<T>>(problem_, system);
    if (!is_positive_definite(view_of(pattern, values))) holds = false;
  });
  return traits.positive_definite = holds;
}

bool Claims::may_be_definite() {
  if (!may_be_definite_) {
    may_be_definite_ =
        problem_.traits.is_hermitian_to_rounding() &&
        with_type(problem_.key.type, [&]<class T>(T) { return find_definiteness<T>(); });
  }
  return *may_be_definite_;
}

std::optional<std::string> Claims::why_refused(const Description& solver) {
  const Needs& needs = solver.needs;
  if (needs.full_diagonal && !problem_.traits.full_diagonal) {
    return "the solver needs a full diagonal, and this one has a zero or missing entry";
  }
  if ((needs.hermitian || needs.positive_definite) && !problem_.traits.is_hermitian_to_rounding())
    return "the solver needs a symmetric or Hermitian matrix";
  if (needs.positive_definite && !may_be_definite())
    return "the solver needs a positive definite matrix";
  if (solver.asks_if_definite) may_be_definite();
  if (needs.dominant && !problem_.traits.dominant && !std::exchange(has_read_columns_, true)) {
    problem_.traits.dominant_by_columns = is_dominant_by_columns(problem_);
    may_be_definite();
  }
  if (const auto& limit = solver.limits.fill_in; limit && !has_fixed_width(problem_.key.family)) {
    if (!fits_.contains(*limit))
      fits_[*limit] = fill_in_is_within(sparse_pattern(problem_), *limit, &orders_);
    if (!fits_[*limit]) return "the solver's factors would fill in too much to be timed";
  }
  return std::nullopt;
}

bool may_be_negative_definite(const Problem& problem) {
  return problem.traits.is_hermitian_to_rounding() && with_type(problem.key.type, [&]<class T>(T) {
           return has_diagonal_of_sign<T>(-1, problem, 0);
         });
}

std::optional<Cause> why_not_promised(const Problem& problem, const Description& solver,
                                      std::optional<Index> system) {
  const Traits& traits = problem.traits;
  if (solver.needs.positive_definite && !traits.positive_definite) {
    return Cause::not_shown_definite;
  }
  const bool is_as_good = traits.positive_definite || traits.dominant_by_columns;
  if (!solver.needs.dominant || (is_as_good && !solver.needs.by_rows)) return std::nullopt;
  const bool dominant = system ? is_dominant(problem, *system) : traits.dominant;
  return dominant ? std::nullopt : std::optional(Cause::not_dominant);
}

}  // namespace solverbench
