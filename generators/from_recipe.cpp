#include "generators/from_recipe.hpp"

#include <fmt/format.h>

#include "core/parallel.hpp"

namespace solverbench {
namespace {

/// Keeps the entries within a 32-bit index.
constexpr Index most_sparse_rows = Index{1} << 27;

/// Calls `visit(row, entries)` for some rows of one system.
void for_each_row(const ProblemKey& key, const Recipe& recipe, Piece piece, const auto& visit) {
  const Random rows = Random(key.seed).at(Random::matrix_stream).at(piece.column);
  RowPlace place{key, key.shape.n, piece.column, 0, parameter_of(key.matrix), {}, rows.at(-1)};
  const std::vector<double> table =
      recipe.prepare != nullptr ? recipe.prepare(place) : std::vector<double>();
  place.table = table;
  MatrixRow entries;
  for (place.row = piece.first; place.row < piece.last; ++place.row) {
    place.random = rows.at(place.row);
    entries.clear();
    recipe.make_row(place, entries);
    trim(place, entries);
    visit(place.row, entries);
  }
}

template <class T>
void fill_band(Problem& problem, const Recipe& recipe) {
  const Index n = problem.key.shape.n;
  const Band band = band_of(problem.key.family, problem.key.options);
  problem.pattern = band;
  auto& a = problem.a.emplace<std::vector<T>>(band.diagonals() * problem.matrices * n);
  for_each_piece(problem.matrices, n, [&](Piece piece) {
    for_each_row(problem.key, recipe, piece, [&](Index row, const MatrixRow& entries) {
      for (const auto& [column, value] : entries) {
        a[problem.place_in_band(piece.column, row, column - row)] = round_to<T>(value);
      }
    });
  });
}

/// The recipe's first real matrix for all lines. The first keeps it as it is, since that is the
/// singular mode of a pressure equation. The shifts are small, and so keep a margin of dominance.
template <class T>
void fill_shifted(Problem& problem, const Recipe& recipe) {
  const Index n = problem.key.shape.n, batch = problem.key.shape.batch;
  Problem first{problem.key};
  first.key.type = is_single(problem.key.type) ? ValueType::f32 : ValueType::f64;
  first.key.shape.batch = 1;
  fill_band<Real<T>>(first, recipe);
  const auto& given = std::get<std::vector<Real<T>>>(first.a);
  const Band band = problem.pattern.emplace<Band>(std::get<Band>(first.pattern));
  const auto diagonal = std::span(given).subspan(band.lower * n, n);
  double largest = 0;
  for (const double entry : diagonal) largest += std::abs(entry) / static_cast<double>(16 * n);
  const Random random = Random(problem.key.seed).at(Random::matrix_stream).at(-1);
  problem.shifts.resize(batch);
  for (Index system = problem.key.options.fields; system < batch; ++system) {
    const double share =
        (1 + random.at(system / problem.key.options.fields).value(false).real()) / 2;
    problem.shifts[system] = static_cast<Real<T>>(std::copysign(share * largest, diagonal[0]));
  }
  auto& a = problem.a.emplace<std::vector<T>>(band.diagonals() * batch * n);
  for_each_piece(band.diagonals() * batch, n, [&](Piece piece) {
    const Index k = piece.column / batch;
    const auto shift =
        static_cast<Real<T>>(k == band.lower ? problem.shifts[piece.column % batch] : 0);
    for (Index row = piece.first; row < piece.last; ++row)
      a[piece.column * n + row] = given[k * n + row] + shift;
  });
}

/// What makes the row suit a unit diagonal, as the lower factor of an LU does.
double unit_divisor(Index row, const MatrixRow& entries) {
  for (const auto& [column, value] : entries) {
    if (column == row && value != 0.0) return magnitude(value);
  }
  return 1;
}

/// A batch shares its pattern, so the systems differ in scale alone.
template <class T>
void fill_sparse(Problem& problem, const Recipe& recipe) {
  const ProblemKey& key = problem.key;
  Csr& csr = problem.pattern.emplace<Csr>();
  auto& a = problem.a.emplace<std::vector<T>>();
  for_each_row(key, recipe, {.last = key.shape.n}, [&](Index row, const MatrixRow& entries) {
    const double divisor = key.options.diagonal == Diagonal::unit ? unit_divisor(row, entries) : 1;
    for (const auto& [column, value] : entries) {
      csr.column.push_back(static_cast<CsrIndex>(column));
      a.push_back(round_to<T>(value / divisor));
    }
    csr.row_start.push_back(static_cast<CsrIndex>(a.size()));
  });
  a.resize(problem.matrices * csr.entries());
  for (Index k = csr.entries(); k < std::ssize(a); ++k) {
    a[k] = a[k % csr.entries()] * static_cast<Real<T>>(scale_of_system(k / csr.entries()));
  }
}

}  // namespace

void fill_from_recipe(Problem& problem, const Recipe& recipe) {
  problem.matrices = problem.key.shape.batch;
  with_type(problem.key.type, [&]<class T>(T) {
    if (is_shifted(problem.key.options)) return fill_shifted<T>(problem, recipe);
    (is_banded(problem.key.family) ? fill_band<T> : fill_sparse<T>)(problem, recipe);
  });
}

Index estimate_entries(const ProblemKey& key, const Recipe& recipe) {
  const Index n = key.shape.n;
  if (is_banded(key.family)) return band_of(key.family, key.options).diagonals() * n;
  return recipe.is_dense && n <= recipe.max_n ? n * (n + 1) / 2 : recipe.average_row * n;
}

std::optional<std::string> why_no_matrix(const ProblemKey& key, const Recipe& recipe) {
  if (is_banded(key.family) && !band_of(key.family, key.options).holds(recipe.least_band)) {
    return fmt::format("the recipe {} needs at least --bands={},{}", recipe.name,
                       recipe.least_band.lower, recipe.least_band.upper);
  }
  const Index most =
      is_banded(key.family) ? recipe.max_n : std::min(recipe.max_n, most_sparse_rows);
  if (key.shape.n <= most) return std::nullopt;
  return fmt::format("the recipe {} makes n up to {}", recipe.name, most);
}

}  // namespace solverbench
