// Whether a solver takes a matrix, decided from the matrix alone.
#pragma once

#include <map>

#include "reference/fill_in.hpp"

namespace solverbench {

/// Finds the costly facts about a problem once, when a solver first needs them.
class Claims {
 public:
  /// Completes the problem's traits as it goes.
  explicit Claims(Problem& problem) : problem_(problem) {}

  /// The reason for `unsupported`, or nothing where the solver should run.
  std::optional<std::string> why_refused(const Description& solver);

 private:
  /// Of a Hermitian matrix. True too where it is too large to tell.
  template <class T>
  bool find_definiteness();
  bool may_be_definite();

  Problem& problem_;
  std::optional<bool> may_be_definite_;
  bool has_read_columns_ = false;
  std::map<FillInLimit, bool> fits_;
  KnownOrders orders_;
};

/// Whether it is Hermitian, with a negative diagonal.
bool may_be_negative_definite(const Problem& problem);

/// Whether a wrong answer would break a promise of the solver's, on that system or else on all of
/// them. If not, says why not.
std::optional<Cause> why_not_promised(const Problem& problem, const Description& solver,
                                      std::optional<Index> system = std::nullopt);

}  // namespace solverbench
