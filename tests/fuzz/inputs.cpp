// Gives the same bytes to each parser of matrices, numbers and flags.
#include "bench/plan/filter.hpp"
#include "bench/plan/lists.hpp"
#include "bench/plan/shard.hpp"
#include "bench/run/expected_faults.hpp"
#include "files/batch_answer.hpp"
#include "files/diagonals_read.hpp"
#include "files/matrix_facts.hpp"
#include "files/system_files.hpp"
#include "tests/fuzz/scratch_file.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace solverbench;
  const std::string_view text(data, size);
  const std::string path = file_of(text);
  may_refuse([&] {
    const SparseMatrix matrix = read_matrix({path}).matrix;
    facts_of(matrix);
    if (matrix.rows == matrix.cols) structure_of(matrix);
  });
  may_refuse([&] { read_vectors({path}, {VectorsWanted::b, 3}); });
  may_refuse([&] { read_vectors({path}, {VectorsWanted::x, 3, 1, true, ValueType::f32}); });
  may_refuse([&] { read_diagonals({path}, {}); });
  may_refuse([&] {
    DiagonalsFile file = read_diagonals({path}, {.n = 3, .layout = Layout::interleaved});
    find_misplaced_padding(file);
    find_non_finite(take_numbers(file), file.shape);
  });
  may_refuse([&] { read_batch_answer({path}, {Family::gtsv, {2, 2}}, ValueType::c64); });
  may_refuse([&] { const ExpectedFaults expected(path, {}); });
  may_refuse([&] { Filter(std::string(text)).matches("gtsv/lapack_gtsv/f64/dominant/n:8"); });
  may_refuse([&] { parse_sizes("--n", text); });
  may_refuse([&] { parse_grid("--grid", text); });
  may_refuse([&] { parse_halo("--halo", text); });
  may_refuse([&] { parse_axes("--periodic", text); });
  may_refuse([&] { parse_bands("--bands", text); });
  may_refuse([&] { parse_types("--type", text); });
  may_refuse([&] { parse_percent("--threshold", text); });
  may_refuse([&] { parse_shard("--shard", text); });
  return 0;
}
