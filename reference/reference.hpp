// The trusted solutions of a problem, which all its solvers share.
#pragma once

#include <map>

#include "core/lazy.hpp"
#include "reference/system_lu.hpp"

namespace solverbench {

/// Solves a sample of the columns at once, and any other when it is asked to. Its functions may be
/// called from several threads. The problem must outlive it.
class Reference {
 public:
  explicit Reference(const Problem& problem);

  /// None for a product, and for a user's b with a matrix too large to factor.
  std::optional<ReferenceKind> kind() const { return kind_; }
  /// The largest among the sample's systems.
  std::optional<double> condition() const { return condition_; }
  bool can_factor() const { return has_sample_ || is_banded(problem_.key.family); }
  bool is_sampled(Index column) const { return sample_.contains(column); }

  /// For a matrix that is too large to factor, it holds only what the entries show.
  std::shared_ptr<const Solution> solution(Index column, bool with_condition = true) const;
  /// What LU with partial pivoting gives in the problem's own type: in the natural order and in
  /// Eigen's, as far as each is affordable. One that meets a zero pivot is empty.
  std::vector<Values> witnesses(Index column) const;
  /// The solution of a column, or else the known one; empty where there is neither.
  std::vector<Complex> trusted_column(Index column) const;

 private:
  void solve_sample(const std::vector<Index>& columns);
  std::shared_ptr<const SystemLu> factors_of(Index system, LuMethod method) const;

  const Problem& problem_;
  std::optional<ReferenceKind> kind_;
  std::optional<double> condition_;
  bool has_sample_ = false;
  std::map<Index, std::shared_ptr<const Solution>> sample_;
  Lazy<Csr> pattern_;
  /// By method, where there is only one matrix.
  std::array<Lazy<std::shared_ptr<const SystemLu>>, 2> shared_factors_;
};

}  // namespace solverbench
