// The validate and large suites. Each row varies one thing that finds bugs.
#include <algorithm>

#include "bench/plan/suites.hpp"
#include "generators/recipes.hpp"

namespace solverbench {
namespace {

using enum Family;
using enum ValueType;
using Rows = std::vector<SuiteRow>;

const std::vector<ValueType> every_type(all_types.begin(), all_types.end());
/// Each pair has both precisions, and both a real and a complex type.
const std::vector<ValueType> one_pair{f64, c64};
const std::vector<ValueType> other_pair{f32, c128};
const std::vector<Options> with_gap{{.gap = 3}};
constexpr Index million = (1 << 20) + 1;
constexpr Index prime_near_a_million = 1'000'003;

bool takes_blocks(const Description& solver) { return solver.takes.format == Format::bsr; }
bool takes_dense(const Description& solver) { return solver.takes.format == Format::dense; }
bool is_cudss(const Description& solver) { return solver.library == Library::cudss; }

/// An even and an odd block, one in each order, stand for them all.
bool other_blocks(const Description& solver) {
  const Block block = solver.takes.block;
  return takes_blocks(solver) && block != Block{2, false} && block != Block{3, true};
}

bool slow_on_long(const Description& solver) {
  const auto ordering = solver.algorithm.ordering;
  return takes_dense(solver) || ordering == Ordering::natural ||
         ordering == Ordering::band_reducing ||
         (solver.algorithm.factorization == Factorization::qr &&
          ordering != Ordering::nested_dissection);
}

bool is_cudss_but_not_cholesky(const Description& solver) {
  return is_cudss(solver) && solver.algorithm.factorization != Factorization::cholesky;
}

bool slow_on_very_long(const Description& solver) {
  return solver.library == Library::cusolver || is_cudss_but_not_cholesky(solver) ||
         solver.algorithm.iteration == Iteration::bicgstab;
}

/// cuSPARSE's gtsv2 takes microseconds for each right-hand side, and cuSOLVER's gesv waits for
/// each.
bool slow_on_many_columns(const Description& solver) {
  return is_cudss(solver) || (takes_dense(solver) && solver.blocking.contains(Phase::solve)) ||
         (solver.library == Library::cusparse && is_banded(solver.family) && !solver.takes.packed);
}

/// 2ᵏ − 1, 2ᵏ and 2ᵏ + 1 for each k, after the tiny sizes if k begins with a warp.
std::vector<Shape> around_powers(int first, int last) {
  std::vector<Shape> shapes;
  for (Index n = 1; n <= 5 && first == 5; ++n) shapes.push_back({n});
  for (int k = first; k <= last; ++k) {
    for (const Index step : {-1, 0, 1}) shapes.push_back({(Index{1} << k) + step});
  }
  return shapes;
}

/// As a batch and as right-hand sides. n is never a count, so that a mix-up of layouts shows.
std::vector<Shape> many(Index n, const std::vector<Index>& counts) {
  std::vector<Shape> shapes;
  shapes.reserve(2 * counts.size());
  for (const Index count : counts) shapes.push_back({n, count});
  for (const Index count : counts) shapes.push_back({n, 1, count});
  return shapes;
}

/// In each octave from `least` to `most`, the power of two and an odd size halfway to the next.
std::vector<Index> size_classes(Index least, Index most) {
  std::vector<Index> sizes;
  for (Index power = least; power <= most; power *= 2) {
    sizes.push_back(power);
    if (power > 1 && power < 4096) sizes.push_back(power * 3 / 2 | 1);
  }
  return sizes;
}

/// Each class of n with one system and several, and with one right-hand side and several.
std::vector<Shape> every_class_of_n(Index least, Index most, Index several) {
  std::vector<Shape> shapes;
  for (const Index n : size_classes(least, most)) {
    shapes.insert(shapes.end(), {{n}, {n, several}, {n, 1, several}, {n, 5, 6}});
  }
  return shapes;
}

std::vector<std::string> recipes_of(Family family) {
  std::vector<std::string> names;
  for (const Recipe& recipe : all_recipes()) {
    if (std::count(recipe.families.begin(), recipe.families.end(), family) == 0) continue;
    names.push_back(recipe.name == "levels_K" ? "levels_7" : recipe.name);
  }
  return names;
}

std::vector<Options> every_option(Family family) {
  std::vector<Options> all;
  for (const Triangle triangle : {Triangle::lower, Triangle::upper}) {
    for (const Diagonal diagonal : {Diagonal::stored, Diagonal::unit}) {
      for (const Operation operation : {Operation::n, Operation::t, Operation::c}) {
        for (const Index base : {0, 1})
          all.push_back(within(family, {triangle, diagonal, operation, base}));
      }
    }
  }
  return all;
}

/// What every family gets, on its everyday recipe.
Rows common_rows(Family family, const std::string& recipe) {
  // More than a warp, where that is cheap.
  const Index several = is_banded(family) ? 35 : 9;
  Rows rows{
      {family, {recipe}, many(37, {2, 31, 32, 33, 1023, 1025}), one_pair},
      {family, {recipe}, many(7, {65535, 65537}), {f64}, plain, is_cudss},
      {family, {recipe}, {{3, 1, 65537}}, {f32}, plain, is_cudss_but_not_cholesky},
      {family, {recipe}, {{33, 3, 2}, {1025, 2, 3}}, other_pair},
      // Large batches with several right-hand sides.
      {family, {recipe}, {{7, 35, 3}, {6, 1025, 2}, {5, 67, 33}}},
      {family, {recipe}, {{3, 65537, 2}}, {f64}, plain, is_cudss},
      {family,
       {recipe},
       in_every_shape({33, 1025}, 3),
       is_banded(family) ? every_type : one_pair,
       with_gap},
      {family, {"identity"}, {{1024}, {1025}}, {f64}},
      {family, {recipe}, every_class_of_n(1, 512, several)},
      {family, {recipe}, every_class_of_n(1024, 4096, several), every_type, plain, slow_on_long},
      {family, {recipe}, many(11, size_classes(2, 4096))},
      // Past 65535 blocks of 16 columns.
      {family, {recipe}, many(4, {million}), {f32}, plain, is_cudss},
      {family, {recipe}, {{4, million}}, {f64}, plain, is_cudss},
      {family, {recipe}, {{4, 1, million}}, {f64}, plain, slow_on_many_columns},
  };
  // A narrow band keeps the largest of these small.
  for (SuiteRow& row : rows) row.options = with_bands({{3, 2}}, row.options.front());
  return rows;
}

/// Each grid with each kind of coefficients, and periodic or not.
std::vector<Options> on_grids(const std::vector<Grid>& grids) {
  std::vector<Options> all;
  for (Grid grid : grids) {
    for (const Coefficients coefficients : every<Coefficients>()) {
      grid.coefficients = coefficients;
      for (const bool has_corners : {false, true})
        all.push_back(along(grid, {.periodic = has_corners, .kl = 4, .ku = 6}));
    }
  }
  return all;
}

Rows grid_rows(Family family) {
  if (!is_banded(family)) return {};
  return {
      {family, {"dominant"}, {}, one_pair, on_grids({{{9, 5, 7}, 0}, {{9, 5, 7}, 1}})},
      {family, {"dominant"}, {}, other_pair, on_grids({{{5, 11, 3}, 2}, {{7, 3, 13}, 3}})},
      // One stride leads through the lines of a plane or a rod, even past a halo.
      {family,
       {"dominant"},
       {},
       {f64},
       on_grids({{{37, 6, 1}, 2}, {{1, 9, 6}, 0}, {{1, 11, 1}, 1}})},
      // More than one tile of a transpose.
      {family, {"dominant"}, {}, {f32}, on_grids({{{67, 65, 5}, 1}})},
      {family, {"needs_pivoting"}, {}, {f64}, on_grids({{{6, 35, 8}, 1}})},
      // Several fields need one, two or three strides between their lines.
      {family, {"dominant"}, {}, {f32}, on_grids({{.cells = {6, 5, 4}, .fields = 3}})},
      {family,
       {"dominant"},
       {},
       {c128},
       on_grids({{.cells = {6, 5, 4}, .halo = {1, 2, 0}, .fields = 2}})},
  };
}

std::vector<Options> shifted(const std::vector<Extents>& grids) {
  std::vector<Options> all;
  all.reserve(grids.size());
  for (const Extents& cells : grids) all.push_back(along({cells, 0, Coefficients::shifted}));
  return all;
}

Rows banded_rows(Family family) {
  const std::vector<std::string> varying_dominance{"weak_patches", "fading_dominance",
                                                   "one_way_flow"};
  return {
      {family, {"dominant"}, around_powers(5, 13)},
      {family, {"dominant"}, around_powers(16, 16), one_pair},
      {family, {"dominant"}, {{prime_near_a_million}}, {f32}},
      {family, {"dominant"}, many(1025, {2, 31, 32, 33})},
      {family, {"dominant"}, many(3, {1023, 1025}), other_pair},
      {family, recipes_of(family), {{4}, {512}, {1025}, {65, 33}}},
      {family, {"mixed_batch", "pressure"}, {{16, 1025}, {129, 250}, {1025, 31, 2}}},
      {family, {"mixed_batch", "pressure"}, {{9001, 35}, {64, 12289}}, other_pair},
      {family, {"mixed_batch", "pressure"}, {{64, 35}, {1025, 31}}, one_pair, periodic},
      // For an even n, no order of elimination avoids exchanges.
      {family, {"needs_pivoting"}, {{64, 35}, {2048}, {64, 1, 35}}},
      {family, {"needs_pivoting"}, {{8193}, {65537}, {129, 1, 33}}, one_pair},
      // A shared matrix that is too long for one pass.
      {family, {"dominant"}, {{20001, 1, 5}}},
      // Long systems invite a shortcut that holds only where the matrix is strongly dominant.
      {family, varying_dominance, {{9001, 35}, {70001}}},
      {family, varying_dominance, {{20001, 17}}, one_pair, periodic},
      // So many systems take a kernel of their own.
      {family,
       {"needs_pivoting", "near_overflow", "singular_middle"},
       {{14, 12289}},
       band_of(family).diagonals() > 3 ? every_type : other_pair},
      // In the shortest periodic systems, several diagonals meet in one entry.
      {family,
       {"dominant", "needs_pivoting"},
       in_every_shape({1, 2, 3, 4, 5, 6, 33, 1025}, 35),
       every_type,
       periodic},
      {family, {"dominant"}, around_powers(5, 13), one_pair, periodic},
      {family, {"dominant"}, {{65537}, {7, 65537}, {33, 3, 2}}, other_pair, periodic},
      {family, {"dominant"}, in_every_shape({33}, 3), one_pair, {{.gap = 3, .periodic = true}}},
      {family,
       {"compact_derivative", "near_underflow", "near_overflow"},
       {{512}, {65, 33}},
       every_type,
       periodic},
      // Enough lines with a shift that they do not count as a small batch.
      {family, {"dominant"}, {}, every_type, shifted({{257, 70, 29}})},
      {family, {"pressure", "needs_pivoting"}, {}, one_pair, shifted({{130, 62, 60}})},
      // Corners change which matrices are hard, and make some singular.
      {family, recipes_of(family), {{300}}, other_pair, periodic},
  };
}

Rows wide_band_rows(Family family) {
  std::vector<Shape> every_small_n;
  for (Index n = 1; n <= 35; ++n) every_small_n.push_back({n, 3});
  // Kernels change their method at some widths, so these lie on both sides of the likely ones.
  const std::vector<Options> widths = with_bands({{1, 1},
                                                  {4, 4},
                                                  {5, 5},
                                                  {6, 6},
                                                  {8, 8},
                                                  {9, 9},
                                                  {10, 10},
                                                  {16, 16},
                                                  {17, 17},
                                                  {18, 18},
                                                  {32, 32},
                                                  {1, 4},
                                                  {7, 2},
                                                  {32, 1},
                                                  {2, 32}});
  const std::vector<Options> triangles = with_bands({{0, 0}, {0, 3}, {3, 0}, {0, 32}, {32, 0}});
  const std::vector<Options> few_widths = with_bands({{5, 5}, {17, 17}, {32, 32}});
  const std::vector<Shape> shapes{{1}, {4, 2}, {13, 1, 3}, {67, 3, 2}, {130, 35}};
  return {
      {family, {"dominant"}, every_small_n, one_pair},
      {family, {"needs_pivoting"}, every_small_n, {f64}, with_bands({{3, 2}, {32, 32}})},
      {family, {"dominant"}, shapes, every_type, widths},
      {family, {"dominant"}, shapes, one_pair, triangles},
      {family, {"distant_pivots"}, shapes, one_pair, widths},
      {family, {"dominant", "distant_pivots"}, {{1025}, {70, 1, 35}}, {f64}, few_widths},
      {family, {"random_band", "singular_middle"}, {{67, 3}}, {f64, c128}, few_widths},
      {family,
       {"dominant"},
       in_every_shape({37}, 3),
       one_pair,
       with_bands({{9, 9}, {32, 17}}, {.gap = 3})},
      {family, {"mixed_batch"}, {{67, 250}}, every_type, few_widths},
      {family, {"block_tridiagonal"}, {{5}, {320, 9}}},
      {family, recipes_of(family), {{4}, {129, 3}}, every_type, with_bands({{4, 4}})},
  };
}

Rows triangular_rows(Family family) {
  std::vector<Options> unit_triangles = every_option(family);
  std::erase_if(unit_triangles, [](const Options& options) {
    return options.diagonal == Diagonal::stored || options.base == 1;
  });
  return {
      {family, {"random_sparse"}, around_powers(5, 10), one_pair},
      {family, {"random_sparse"}, around_powers(10, 13), other_pair, plain, other_blocks},
      {family, {"random_sparse"}, around_powers(16, 16), {f64}, plain, other_blocks},
      {family, {"random_sparse"}, {{prime_near_a_million}}, {f32}, plain, takes_blocks},
      {family, {"random_sparse"}, {{67}}, one_pair, every_option(family)},
      {family, {"random_sparse"}, {{1025, 1, 3}}, other_pair, every_option(family)},
      {family, {"strict_triangle"}, {{67}}, every_type, unit_triangles},
      {family, recipes_of(family), {{257}}, every_type, plain, other_blocks},
      {family, recipes_of(family), {{1025}}, {f64}, {{Triangle::upper}}, other_blocks},
  };
}

Rows general_rows(Family family) {
  return {
      {family, {"laplacian_2d"}, around_powers(5, 6), one_pair},
      {family, {"laplacian_2d"}, around_powers(7, 10), {f32}},
      {family, {"laplacian_2d"}, around_powers(11, 13), {f64}, plain, slow_on_long},
      {family, {"laplacian_2d"}, {{65537}}, {f64}, plain, slow_on_very_long},
      {family, recipes_of(family), {{65}}},
      {family, {"neumann_2d", "neumann_3d", "penalty"}, {{1000}}, {f32, f64}, plain, slow_on_long},
      {family, {"zero_b"}, {{36, 3, 2}, {36, 1, 3}}, one_pair},
      {family, {"zero_pivots"}, {{4}, {64}}},
      {family, {"random_sparse", "saddle_point", "arrow"}, {{1025}}, {c128}, plain, slow_on_long},
  };
}

Rows product_rows(Family family) {
  return {
      {family, {"random_sparse"}, around_powers(5, 10), one_pair},
      {family, {"random_sparse"}, around_powers(10, 13), {f32}, plain, takes_dense},
      {family, {"random_sparse"}, around_powers(16, 16), {c128}},
      {family, {"random_sparse"}, {{prime_near_a_million}}, {f32}, plain, takes_blocks},
      {family, {"random_sparse"}, {{67}}, every_type, every_option(family)},
      {family, recipes_of(family), {{257}}},
  };
}

Rows own_rows(Family family) {
  switch (facts_of(family).structure) {
    case Structure::band:
      return has_any_width(family) ? wide_band_rows(family) : banded_rows(family);
    case Structure::triangle:
      return triangular_rows(family);
    case Structure::general:
      break;
  }
  return is_product(family) ? product_rows(family) : general_rows(family);
}

}  // namespace

std::vector<SuiteRow> validation_rows() {
  Rows all;
  for (const Family family : every<Family>()) {
    for (const Rows& rows : {own_rows(family), common_rows(family, facts_of(family).default_recipe),
                             grid_rows(family)}) {
      all.insert(all.end(), rows.begin(), rows.end());
    }
  }
  return all;
}

std::vector<SuiteRow> large_rows() {
  // Arrays just past 4 GiB in f64, and just past 2³¹ elements in f32. No count passes 65535.
  const std::vector<Shape> past_4_gib = many(16385, {32800});
  const std::vector<Shape> past_int_max = many(40001, {53700});
  return {
      {gtsv, {"dominant"}, past_4_gib, {f64}},
      {gtsv, {"dominant"}, past_int_max, {f32}},
      {gpsv, {"dominant"}, past_4_gib, {f64}},
      {trsv, {"random_sparse"}, {past_4_gib.back()}, {f64}},
      {trsv, {"random_sparse"}, {past_int_max.back()}, {f32}},
  };
}

}  // namespace solverbench
