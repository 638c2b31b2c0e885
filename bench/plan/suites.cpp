#include "bench/plan/suites.hpp"

namespace solverbench {
namespace {

using enum Family;
using Rows = std::vector<SuiteRow>;

const std::vector<ValueType> only_f64{ValueType::f64};
const std::vector<ValueType> only_c64{ValueType::c64};
const std::vector<ValueType> real_types{ValueType::f32, ValueType::f64};
const std::vector<Shape> around_1024{{1023}, {1025}};

bool is_eigen(const Description& solver) { return solver.library == Library::eigen; }

/// On a large definite matrix, it would take longer than its sibling that makes use of that.
bool ignores_definiteness(const Description& solver) { return !solver.needs.positive_definite; }

Rows quick_rows() {
  const std::vector<Options> triangles{{Triangle::upper, Diagonal::unit, Operation::n, 1},
                                       {Triangle::lower, Diagonal::stored, Operation::t},
                                       {Triangle::upper, Diagonal::stored, Operation::c}};
  return {
      {gtsv, {"dominant"}, in_every_shape({5, 32, 1023, 1024, 1025}, 48)},
      {gtsv, {"poisson", "identity", "needs_pivoting"}, {{1025}}},
      {gtsv,
       {"dominant"},
       {{65536}, {1025, 1, 16384}, {64, 262144}, {1025, 16384}, {4096, 4096}},
       real_types},
      {gtsv,
       {"compact_derivative", "crank_nicolson"},
       in_every_shape({1025}, 48),
       only_f64,
       periodic},
      {gtsv, {"dominant"}, {}, only_f64, {along({{33, 20, 12}, 1})}},
      {gpsv, {"dominant"}, in_every_shape({5, 1023, 1025}, 48)},
      {gpsv, {"hyperdiffusion", "beam", "needs_pivoting"}, {{33}, {1025}}, only_f64},
      {gpsv, {"dominant"}, {{1025, 4096}}, only_f64},
      {gpsv, {"compact_derivative"}, in_every_shape({1025}, 48), only_f64, periodic},
      {gbsv, {"dominant"}, {{5}, {1025}, {65, 48}, {65, 1, 48}}},
      {gbsv, {"block_tridiagonal", "distant_pivots"}, {{65, 48}}, only_f64},
      {gbsv, {"dominant"}, {{1025, 1024}}, only_f64, with_bands({{4, 4}}), is_eigen},
      {trsv, {"random_sparse"}, {{1023}, {1025}, {1025, 1, 48}}},
      {trsv, {"random_sparse"}, {{1025}}, only_c64, triangles},
      {trsv, {"laplacian_2d", "levels_100"}, {{65536}}, only_f64},
      {general, {"laplacian_2d"}, {{1025}}},
      {general, {"laplacian_2d"}, {{1023}, {33, 48}, {1025, 1, 48}}, only_f64},
      {general, {"convection_2d", "saddle_point"}, {{1025}}, only_f64},
      {general, {"laplacian_3d"}, {{63 * 63 * 63}}, only_f64, plain, ignores_definiteness},
      {spmv, {"random_sparse"}, around_1024},
      {spmv,
       {"random_sparse"},
       {{1025}},
       only_c64,
       {{.operation = Operation::t}, {.operation = Operation::c, .base = 1}}},
      {spmv, {"laplacian_2d"}, {{1 << 20}}, only_f64},
  };
}

/// One of the block variants stands for them all.
bool most_blocks(const Description& solver) {
  return solver.takes.format == Format::bsr &&
         !(solver.takes.block == Block{2} && solver.algorithm.schedules_levels);
}

bool is_single_qr_with_weak_ordering(const Description& solver) {
  return solver.algorithm.factorization == Factorization::qr && !solver.takes.layout &&
         solver.algorithm.ordering != Ordering::nested_dissection;
}

bool is_cusolver_sparse_but_its_best(const Description& solver) {
  const bool is_best = solver.algorithm.factorization == Factorization::cholesky &&
                       solver.algorithm.ordering == Ordering::nested_dissection;
  return solver.library == Library::cusolver && solver.takes.format == Format::csr &&
         !solver.takes.layout && !is_best;
}

bool is_cusolver(const Description& solver) { return solver.library == Library::cusolver; }

/// cuBLAS stays, to be listed as unsupported.
bool is_beaten_when_large_and_definite(const Description& solver) {
  return solver.library != Library::cublas && (ignores_definiteness(solver) || is_cusolver(solver));
}

bool takes_any_blocks(const Description& solver) { return solver.takes.format == Format::bsr; }

/// One and many right-hand sides. docs/performance.md says which of them tuned native_trsv.
Rows large_triangles() {
  constexpr Triangle lower = Triangle::lower, upper = Triangle::upper;
  const std::vector<std::tuple<std::string, Index, Triangle>> triangles{
      {"factor_2d", 420 * 420, upper},
      {"factor_3d", 30 * 30 * 30, lower},
      {"filled_ilu_3d", 76 * 76 * 76, lower},
      {"three_unknowns", 3 * 45 * 45 * 45, lower},
      {"red_black", 104 * 104 * 104, upper},
      {"full_band", 24'000, upper},
      {"nearly_diagonal", 1'700'000, lower},
      {"power_law", 400'000, lower},
      {"eight_colours", 66 * 66 * 66, upper},
      {"cuthill_mckee", 58 * 58 * 58, upper},
      {"bordered", 420'000, upper},
      {"factor_2d", 330 * 330, lower},
      {"factor_3d", 36 * 36 * 36, upper},
      {"filled_ilu_2d", 700 * 700, lower},
      {"full_stencil", 80 * 80 * 80, lower},
      {"eight_colours", 80 * 80 * 80, lower},
      {"cuthill_mckee", 100 * 100 * 100, lower},
      {"red_black", 125 * 125 * 125, lower},
      {"dense_blocks", 400'000, lower},
      {"bordered", 100'000, lower}};
  Rows rows;
  for (const auto& [recipe, n, triangle] : triangles)
    rows.push_back({trsv, {recipe}, {{n}, {n, 1, 16}}, only_f64, {{triangle}}, takes_any_blocks});
  // Other rows have these with one right-hand side.
  for (const auto& [recipe, n] : {std::pair("levels_100", 65536), {"random_sparse", 1 << 21}})
    rows.push_back({trsv, {recipe}, {{n, 1, 16}}, only_f64, {{lower}}, takes_any_blocks});
  return rows;
}

Rows rows_added_by_full() {
  const std::vector<Shape> batches{{64, 262144},  {256, 65536}, {1024, 16384},
                                   {1025, 16384}, {4096, 4096}, {65536, 256}};
  const std::vector<Shape> one_matrix{
      {1 << 20}, {1 << 24}, {1024, 1, 16384}, {4096, 1, 4096}, {65536, 1, 256}};
  const std::vector<Shape> some_batches{{256, 65536}, {1025, 16384}};
  const Extents cube{256, 256, 256};
  const std::vector<Options> cubes{{.grid = cube}, {.periodic = true, .grid = cube}};
  const std::vector<Options> with_halos{
      {.periodic = true, .grid = cube, .halo = 1},
      {.grid = cube, .halo = 3},
      {.periodic = true, .grid = Extents{170, 390, 233}, .halo = 2}};
  const std::vector<Shape> in_every_type{{1025, 1, 4096}, {256, 16384}, {1025, 4096}};
  return {
      {gtsv, {"dominant"}, one_matrix, real_types},
      {gtsv, {"dominant"}, batches, real_types},
      {gtsv, {"dominant"}, in_every_type},
      {gpsv, {"dominant"}, batches, real_types},
      {gpsv, {"dominant"}, {{1 << 21}, {1024, 1, 16384}}, real_types},
      {gpsv, {"dominant"}, {{256, 16384}}},
      {gtsv, {"dominant"}, some_batches, real_types, periodic, is_eigen},
      {gpsv, {"dominant"}, some_batches, real_types, periodic, is_eigen},
      {gtsv, {"dominant"}, {}, real_types, cubes, is_eigen},
      {gtsv, {"dominant"}, {}, real_types, with_halos, is_eigen},
      {gpsv, {"dominant"}, {}, real_types, cubes, is_eigen},
      // The smaller batch is the largest that the dense rival is given.
      {gbsv,
       {"dominant"},
       {{256, 1024}, {256, 16384}},
       real_types,
       with_bands({{4, 4}, {8, 8}}),
       is_eigen},
      {gbsv,
       {"dominant", "block_tridiagonal"},
       {{320, 16384}},
       real_types,
       with_bands({{9, 9}}),
       is_eigen},
      {gbsv, {"dominant"}, {{512, 4096}}, real_types, with_bands({{16, 16}}), is_eigen},
      {gbsv, {"dominant"}, {{1024, 1024}}, real_types, with_bands({{32, 32}}), is_eigen},
      {trsv,
       {"laplacian_2d", "laplacian_3d", "convection_2d", "incomplete_factor", "arrow", "power_law",
        "chain", "dense_triangle", "levels_100"},
       around_1024,
       only_f64,
       plain,
       most_blocks},
      {trsv, {"chain", "incomplete_factor", "power_law"}, {{65536}}, only_f64, plain, most_blocks},
      {trsv, {"laplacian_2d"}, {{1 << 20}, {65536, 1, 32}}, only_f64, plain, most_blocks},
      {trsv, {"laplacian_3d", "random_sparse"}, {{1 << 21}}, only_f64, plain, most_blocks},
      {general,
       {"laplacian_3d", "random_sparse", "arrow", "power_law", "weak_diagonal"},
       around_1024,
       only_f64},
      {general, {"convection_2d", "saddle_point"}, {{1023}}, only_f64},
      {general,
       {"laplacian_2d"},
       {{16384}, {32, 4096}},
       only_f64,
       plain,
       is_single_qr_with_weak_ordering},
      {general, {"laplacian_2d"}, {{65536}}, only_f64, plain, is_cusolver_sparse_but_its_best},
      {general,
       {"laplacian_2d", "anisotropic_2d"},
       {{1 << 20}, {1 << 22}},
       only_f64,
       plain,
       is_beaten_when_large_and_definite},
      {general,
       {"laplacian_3d"},
       {{1'000'000}, {160 * 160 * 160}},
       only_f64,
       plain,
       is_beaten_when_large_and_definite},
      {general,
       {"elasticity_3d"},
       {{3 * 44 * 44 * 44}, {3'000'000}},
       only_f64,
       plain,
       is_beaten_when_large_and_definite},
      {general, {"convection_2d"}, {{1 << 20}}, only_f64, plain, is_cusolver},
      {general,
       {"convection_3d"},
       {{63 * 63 * 63}, {160 * 160 * 160}},
       only_f64,
       plain,
       is_cusolver},
      {spmv,
       {"laplacian_2d", "laplacian_3d", "convection_2d", "arrow", "power_law", "saddle_point"},
       around_1024,
       only_f64},
      {spmv, {"random_sparse", "laplacian_3d", "power_law"}, {{1 << 21}}, real_types},
  };
}

}  // namespace

std::vector<Shape> in_every_shape(std::initializer_list<Index> sizes, Index count) {
  std::vector<Shape> shapes;
  for (const Shape form : {Shape{}, Shape{.batch = count}, Shape{.rhs = count}}) {
    for (const Index n : sizes) shapes.push_back({n, form.batch, form.rhs});
  }
  return shapes;
}

std::vector<Options> with_bands(const std::vector<Band>& bands, Options options) {
  std::vector<Options> all;
  for (const Band& band : bands) {
    options.kl = band.lower;
    options.ku = band.upper;
    all.push_back(options);
  }
  return all;
}

std::vector<SuiteRow> rows_of(Suite suite) {
  if (suite == Suite::validate) return validation_rows();
  if (suite == Suite::large) return large_rows();
  Rows rows = quick_rows();
  if (suite == Suite::full) {
    for (SuiteRow& row : rows_added_by_full()) rows.push_back(std::move(row));
    for (SuiteRow& row : large_triangles()) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace solverbench
