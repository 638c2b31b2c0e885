#include "generators/make_problem.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "files/system_store.hpp"
#include "generators/from_recipe.hpp"

namespace solverbench {
namespace {

template <class T>
void fill_from_matrix(Problem& problem, const SparseMatrix& matrix) {
  const ProblemKey& key = problem.key;
  const Index n = key.shape.n;
  auto& a = problem.a.emplace<std::vector<T>>();
  if (has_fixed_width(key.family)) {
    const Band band = problem.pattern.emplace<Band>(band_of(key.family, key.options));
    a.resize(band.diagonals() * n);
    matrix.for_each([&](Index row, Index column, Complex value) {
      if (value == 0.0) return;
      a[problem.place_in_band(0, row, band.offset(n, row, column).value())] = round_to<T>(value);
    });
    return;
  }
  Csr& csr = problem.pattern.emplace<Csr>();
  const bool is_lower = key.options.triangle == Triangle::lower;
  for (CsrIndex row = 0; row < n; ++row) {
    const auto add = [&](CsrIndex column, Complex value) {
      csr.column.push_back(column);
      a.push_back(round_to<T>(value));
    };
    const bool is_unit = key.options.diagonal == Diagonal::unit;
    if (is_unit && !is_lower) add(row, 1);
    for (Index k = matrix.pattern.row_start[row]; k < matrix.pattern.row_start[row + 1]; ++k) {
      const CsrIndex column = matrix.pattern.column[k];
      const bool in_triangle = column == row ? !is_unit : is_lower == (column < row);
      if (!is_triangular(key.family) || in_triangle) add(column, matrix.value(k));
      if (is_unit && column == row) {
        problem.ignored_diagonal.resize(n);
        problem.ignored_diagonal[row] = matrix.value(k);
      }
    }
    if (is_unit && is_lower) add(row, 1);
    csr.row_start.push_back(static_cast<CsrIndex>(a.size()));
  }
}

/// From the matrix as it is stored to the one that acts on x.
template <class T>
void apply_options(Problem& problem) {
  const Options& options = problem.key.options;
  if (options.diagonal == Diagonal::stored && options.operation == Operation::n) return;
  Csr& csr = std::get<Csr>(problem.pattern);
  auto& a = std::get<std::vector<T>>(problem.a);
  Transposed transposed = transpose(csr);
  const std::vector<T> stored = a;
  for (Index first = 0; first < std::ssize(a); first += csr.entries()) {
    for (Index k = 0; k < csr.entries(); ++k) {
      const Index mirror = transposed.place[k];
      const bool on_diagonal = csr.column[k] == transposed.pattern.column[mirror];
      const T value = on_diagonal && options.diagonal == Diagonal::unit ? T{1} : stored[first + k];
      a[first + (options.operation == Operation::n ? k : mirror)] =
          options.operation == Operation::c ? conjugate(value) : value;
    }
  }
  if (options.operation != Operation::n) csr = std::move(transposed.pattern);
}

/// As many values as b has, from `value(column, row)`.
template <class T>
std::vector<T> make_columns(const Shape& shape, const auto& value) {
  std::vector<T> values(shape.n * shape.columns());
  for_each_piece(shape.columns(), shape.n, [&](Piece piece) {
    for (Index row = piece.first; row < piece.last; ++row) {
      values[piece.column * shape.n + row] = round_to<T>(value(piece.column, row));
    }
  });
  return values;
}

template <class T>
std::vector<T> make_x(const ProblemKey& key, KnownSolution kind) {
  const Random random = Random(key.seed).at(Random::solution_stream);
  return make_columns<T>(key.shape, [&](Index column, Index row) -> Complex {
    if (kind == KnownSolution::counting) return static_cast<double>(column * key.shape.n + row);
    if (kind == KnownSolution::partly_zero && column % 2 == 0) return 0;
    return random.at(column).at(row).value(is_complex<T>);
  });
}

template <class T>
std::vector<T> times_known_x(const Problem& problem) {
  const Shape& shape = problem.key.shape;
  const auto& x = std::get<std::vector<T>>(problem.known_x);
  return make_columns<T>(shape, [&](Index column, Index row) {
    Double<T> sum = 0;
    for_each_entry<T>(problem, column / shape.rhs, row,
                      [&](Index k, T value) { add_product(sum, value, x[column * shape.n + k]); });
    return sum;
  });
}

/// Each entry is the size of its row, so that neither term of the product hides the other.
template <class T>
std::vector<T> make_y(const Problem& problem) {
  const Random random = Random(problem.key.seed).at(Random::y_stream);
  return make_columns<T>(problem.key.shape, [&](Index column, Index row) {
    double size = 0;
    for_each_entry<T>(problem, column / problem.key.shape.rhs, row, [&](Index, T value) {
      size =
          std::max<double>(size, std::max(std::abs(std::real(value)), std::abs(std::imag(value))));
    });
    return (size > 0 ? size : 1) * random.at(column).at(row).value(is_complex<T>);
  });
}

void refuse_overflow(const Values& values, std::string_view what, ValueType type) {
  if (are_all_finite(values)) return;
  throw CaseStopped(Status::unsupported, fmt::format("{} overflows {}", what, name_of(type)));
}

/// Every system of a batch that shares a file's matrix gets its columns of b too.
template <class T>
void fill_from_numbers(Problem& problem, SystemNumbers numbers) {
  const ProblemKey& key = problem.key;
  problem.b = converted(std::move(numbers.b), key.type);
  if (key.file_layout) {
    problem.pattern = band_of(key.family, key.options);
    problem.matrices = key.shape.batch;
    // The file has one b for each matrix, so several are made up.
    if (key.shape.rhs > 1) problem.b = std::vector<T>();
    problem.a = converted(std::move(numbers.diagonals), key.type);
    return;
  }
  fill_from_matrix<T>(problem, after(key.options.applied, std::move(numbers.matrix)));
  apply_options<T>(problem);
  auto& b = std::get<std::vector<T>>(problem.b);
  const Index given = std::ssize(b);
  b.resize(given * key.shape.batch);
  for (Index k = given; k < std::ssize(b); ++k) b[k] = b[k - given];
}

Problem empty_problem(const ProblemKey& key) {
  const Values none = converted({}, key.type);
  return {.key = key, .b = none, .known_x = none, .y = none};
}

template <class T>
void make_numbers(Problem& problem) {
  const ProblemKey& key = problem.key;
  const Recipe* recipe = key.matrix_file.empty() ? &recipe_named(key.matrix) : nullptr;
  if (recipe != nullptr) {
    if (const auto reason = why_no_matrix(key, *recipe)) {
      throw CaseStopped(Status::unsupported, *reason);
    }
    fill_from_recipe(problem, *recipe);
    apply_options<T>(problem);
  } else {
    fill_from_numbers<T>(problem, read_stored(key.stored));
  }
  if (const auto* band = std::get_if<Band>(&problem.pattern)) {
    for_each_unused_end(*band, key.shape.n, problem.matrices,
                        [&](Index at) { std::get<std::vector<T>>(problem.a)[at] = T{}; });
  }
  const bool stores_diagonal =
      recipe != nullptr ? recipe->stores_unit_diagonal : !problem.ignored_diagonal.empty();
  // A solver that reads a unit diagonal must not get away with it.
  if (key.options.diagonal == Diagonal::unit && stores_diagonal) {
    problem.ignored_diagonal.assign(key.shape.n, 7);
  }
  refuse_overflow(problem.a, "the matrix", key.type);

  if (count_of(problem.b) == 0) {
    (is_product(key.family) ? problem.b : problem.known_x) =
        make_x<T>(key, recipe != nullptr ? recipe->solution : KnownSolution::random);
    if (!is_product(key.family)) problem.b = times_known_x<T>(problem);
  }
  refuse_overflow(problem.b, "the right-hand side", key.type);
  if (is_product(key.family)) problem.y = make_y<T>(problem);
}

}  // namespace

Problem problem_from(const ProblemKey& key, SystemNumbers numbers) {
  Problem problem = empty_problem(key);
  with_type(key.type, [&]<class T>(T) { fill_from_numbers<T>(problem, std::move(numbers)); });
  problem.traits = find_traits(problem);
  return problem;
}

Problem make_problem(const ProblemKey& key) {
  Problem problem = empty_problem(key);
  with_type(key.type, [&]<class T>(T) { make_numbers<T>(problem); });
  problem.traits = find_traits(problem);
  problem.traits.positive_definite =
      key.matrix_file.empty() && recipe_named(key.matrix).is_definite;
  return problem;
}

}  // namespace solverbench
