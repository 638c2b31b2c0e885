#include "reference/singularity.hpp"

#include "reference/residual.hpp"

namespace solverbench {

bool has_constant_null_space(const Problem& problem, Index system) {
  return with_type(problem.key.type, [&]<class T>(T) {
    for (Index row = 0; row < problem.key.shape.n; ++row) {
      Wide<T> sum = 0;
      WideReal<T> norm = 0;
      for_each_entry<T>(problem, system, row, [&](Index, T value) {
        sum += round_to<Wide<T>>(value);
        norm += magnitude(round_to<Wide<T>>(value));
      });
      if (!sums_to_zero(magnitude(sum), norm, problem.key.type)) return false;
    }
    return true;
  });
}

std::optional<Diagnosis> find_plain_singularity(const Problem& problem, Index system) {
  const Index n = problem.key.shape.n;
  if (!problem.traits.full_diagonal) {
    std::vector<bool> has_entry(n);
    std::vector<bool> has_diagonal(n);
    with_type(problem.key.type, [&]<class T>(T) {
      for (Index row = 0; row < n; ++row) {
        for_each_entry<T>(problem, system, row, [&](Index column, T value) {
          if (value != T{}) has_entry[column] = true;
          if (value != T{} && column == row) has_diagonal[row] = true;
        });
      }
    });
    const auto first_without = [](const std::vector<bool>& has) {
      return std::find(has.begin(), has.end(), false) - has.begin();
    };
    if (const Index column = first_without(has_entry); column < n)
      return {{Cause::singular, Detail::zero_column, column}};
    if (const Index row = first_without(has_diagonal); row < n && is_triangular(problem.key.family))
      return {{Cause::singular, Detail::zero_diagonal, row}};
  }
  if (has_constant_null_space(problem, system)) return {{Cause::singular, Detail::zero_row_sums}};
  return std::nullopt;
}

}  // namespace solverbench
