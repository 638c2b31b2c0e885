#include "reference/reference.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "core/parallel.hpp"
#include "reference/fill_in.hpp"
#include "reference/residual.hpp"
#include "reference/singularity.hpp"

namespace solverbench {
namespace {

/// SparseLU takes about half a microsecond and 450 bytes a row, even for a tridiagonal matrix.
/// Past five diagonals, both grow with the band.
Index unknowns_budget(const ProblemKey& key) {
  constexpr Index narrow = 5;
  return (Index{1} << 18) * narrow / std::max(narrow, band_of(key.family, key.options).diagonals());
}

bool suits_eigen(const Problem& problem) {
  const ProblemKey& key = problem.key;
  const bool is_recipe = key.matrix_file.empty();
  // A recipe has a known solution, and a band has a quicker LU.
  if ((is_recipe || is_banded(key.family)) && key.shape.n > unknowns_budget(key)) return false;
  const auto* pattern = std::get_if<Csr>(&problem.pattern);
  return pattern == nullptr || !eliminates(key.family) ||
         factors_quickly(*pattern, Index{1} << (is_recipe ? 26 : 31));
}

bool suits_band_lu(const Problem& problem) {
  if (!is_general_solve(problem.key.family)) return is_banded(problem.key.family);
  const Csr& pattern = std::get<Csr>(problem.pattern);
  Index width = 0;
  for (Index row = 0; row < pattern.rows(); ++row) {
    for (Index k = pattern.row_start[row]; k < pattern.row_start[row + 1]; ++k)
      width = std::max(width, std::abs(pattern.column[k] - row));
  }
  constexpr Index most_work = Index{1} << 26;
  return width * width <= most_work / pattern.rows();
}

/// All columns if they are few or `wants_all`; or else the first, the last and some at random.
std::vector<Index> choose_columns(const ProblemKey& key, bool wants_all) {
  constexpr Index most_columns = 1024;
  const Index count = key.shape.columns();
  const Index affordable = std::min(most_columns, unknowns_budget(key) / key.shape.n);
  if (wants_all || count <= affordable) {
    std::vector<Index> all(count);
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
  std::set<Index> chosen{0, count - 1};
  std::mt19937_64 random(key.seed);
  for (Index draw = 2; draw < affordable; ++draw) {
    chosen.insert(static_cast<Index>(random() % count));
  }
  return {chosen.begin(), chosen.end()};
}

/// Of a Hermitian matrix with a constant null space, whose range is the vectors that sum to zero.
bool b_has_a_mean(const Problem& problem, Index column) {
  const Shape& shape = problem.key.shape;
  return with_type(problem.key.type, [&]<class T>(T) {
    Wide<T> sum = 0;
    WideReal<T> size = 0;
    for (const T value : column_of<T>(problem.b, shape.n, column)) {
      sum += round_to<Wide<T>>(value);
      size += magnitude(round_to<Wide<T>>(value));
    }
    return magnitude(sum) > std::sqrt(unit_roundoff(problem.key.type)) * size;
  });
}

}  // namespace

Reference::Reference(const Problem& problem) : problem_(problem) {
  const ProblemKey& key = problem.key;
  if (is_product(key.family)) return;
  const bool x_is_known = count_of(problem.known_x) > 0;
  const bool is_band = is_banded(key.family);
  has_sample_ = suits_eigen(problem);
  if (has_sample_) {
    solve_sample(choose_columns(key, !x_is_known && !is_band));
    const bool is_whole = std::ssize(sample_) == key.shape.columns();
    kind_ = is_whole ? ReferenceKind::eigen : ReferenceKind::eigen_sample;
  } else if (x_is_known || is_band) {
    kind_ = x_is_known ? ReferenceKind::known_solution : ReferenceKind::band_lu;
  }
}

void Reference::solve_sample(const std::vector<Index>& columns) {
  const Shape& shape = problem_.key.shape;
  std::map<Index, std::vector<Index>> by_matrix;
  for (const Index column : columns) {
    by_matrix[problem_.matrix_of(column / shape.rhs)].push_back(column);
    sample_[column] = nullptr;
  }
  const std::vector<std::pair<Index, std::vector<Index>>> runs(by_matrix.begin(), by_matrix.end());
  constexpr Index cost_per_row = 100;
  parallel_for(std::ssize(runs), cost_per_row * shape.n, [&](Index run) {
    const auto factors = factors_of(runs[run].first, LuMethod::eigen);
    for (const Index column : runs[run].second)
      sample_.at(column) = std::make_shared<Solution>(factors->solve(column, true));
  });
  for (const auto& [column, solution] : sample_)
    condition_ = std::max(condition_, solution->condition);
}

std::shared_ptr<const SystemLu> Reference::factors_of(Index system, LuMethod method) const {
  const auto* given = std::get_if<Csr>(&problem_.pattern);
  const Csr& pattern =
      given != nullptr ? *given : pattern_.get([&] { return csr_pattern(problem_); });
  const auto make = [&]() -> std::shared_ptr<const SystemLu> {
    return make_system_lu(problem_, pattern, system, method);
  };
  if (problem_.matrices > 1) return make();
  return shared_factors_.at(static_cast<std::size_t>(method)).get(make);
}

std::shared_ptr<const Solution> Reference::solution(Index column, bool with_condition) const {
  if (const auto found = sample_.find(column); found != sample_.end()) return found->second;
  const Index system = column / problem_.key.shape.rhs;
  if (can_factor()) {
    const LuMethod quickest = is_banded(problem_.key.family) ? LuMethod::band : LuMethod::eigen;
    return std::make_shared<Solution>(factors_of(system, quickest)->solve(column, with_condition));
  }
  Solution solution{.singularity = find_plain_singularity(problem_, system)};
  if (solution.singularity && solution.singularity->detail == Detail::zero_row_sums)
    solution.singularity->is_inconsistent =
        problem_.traits.is_hermitian_to_rounding() && b_has_a_mean(problem_, column);
  return std::make_shared<Solution>(std::move(solution));
}

std::vector<Values> Reference::witnesses(Index column) const {
  std::vector<Values> answers;
  const auto add = [&](LuMethod method) {
    answers.push_back(
        factors_of(column / problem_.key.shape.rhs, method)->solve_as_witness(column));
  };
  if (suits_band_lu(problem_)) add(LuMethod::band);
  if (has_sample_) add(LuMethod::eigen);
  return answers;
}

std::vector<Complex> Reference::trusted_column(Index column) const {
  if (!kind_) return {};
  const Index n = problem_.key.shape.n;
  const bool uses_known = count_of(problem_.known_x) > 0 && !is_sampled(column);
  const auto solved = uses_known ? nullptr : solution(column, false);
  if (solved && (count_of(solved->x) == 0 || solved->error > 0.1)) return {};
  std::vector<Complex> x(n);
  for (Index row = 0; row < n; ++row)
    x[row] = solved ? value_at(solved->x, row) : value_at(problem_.known_x, column * n + row);
  return x;
}

}  // namespace solverbench
