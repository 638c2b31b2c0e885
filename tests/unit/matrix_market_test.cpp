#include "files/matrix_market.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "core/errors.hpp"
#include "generators/random.hpp"

namespace solverbench {
namespace {

class MatrixMarket : public testing::Test {
 protected:
  ~MatrixMarket() override { std::filesystem::remove_all(folder); }

  SparseMatrix read(const std::string& text) const {
    std::ofstream(path, std::ios::binary) << text;
    return read_matrix_market(path).matrix;
  }

  std::string error_of(const std::string& text) const {
    try {
      read(text);
    } catch (const InputError& error) {
      return std::string(error.what()).substr(path.size());
    }
    return "no error";
  }

  std::string folder = fmt::format("{}solverbench-{}", testing::TempDir(), getpid());
  bool created = std::filesystem::create_directories(folder);
  std::string path = folder + "/A.mtx";
};

const std::string real_general = "%%MatrixMarket matrix coordinate real general\n";

void expect_equal(const SparseMatrix& found, const SparseMatrix& expected) {
  ASSERT_EQ(found.rows, expected.rows);
  ASSERT_EQ(found.cols, expected.cols);
  for (Index row = 0; row < found.rows; ++row) {
    for (Index column = 0; column < found.cols; ++column) {
      ASSERT_EQ(found.at(row, column), expected.at(row, column)) << row << ", " << column;
    }
  }
}

TEST_F(MatrixMarket, ReadsEverySpellingAlike) {
  const SparseMatrix clean = read(real_general + "2 3 2\n1 1 1.5\n2 3 -2e-100\n");
  EXPECT_EQ(clean.at(0, 0), 1.5);
  EXPECT_EQ(clean.at(1, 2), -2e-100);
  for (const std::string& text : std::vector<std::string>{
           "\xEF\xBB\xBF%%MATRIXMARKET Matrix\tCoordinate REAL General \r\n% a\r\n\r\n2 3 2\r\n" +
               std::string("1\t1\t+1.5\r\n\r\n+2 +3 -2E-100"),
           "%%MatrixMarket matrix coordinate real general\r2 3 2\r1 1 1.5\r2 3 -2e-100\r",
           real_general + "2\n3\n2 2 3\n-0.2D-99 1\n% between\n1 .15d+01\n\n",
           real_general + "2 3 2\n1 1 15.e-1\n2 3 -2.0-100\n",
           real_general + "2 3 4\n1 1 1\n2 3 -2e-100\n1 1 0.5\n1 2 1e-999\n"}) {
    SCOPED_TRACE(text);
    expect_equal(read(text), clean);
  }
}

TEST_F(MatrixMarket, MirrorsEachSymmetry) {
  for (const auto& [symmetry, mirror] : std::map<std::string, Complex>{
           {"symmetric", {1, 2}}, {"skew-symmetric", {-1, -2}}, {"hermitian", {1, -2}}}) {
    const SparseMatrix matrix =
        read("%%MatrixMarket matrix coordinate complex " + symmetry + "\n2 2 1\n2 1 1 2\n");
    EXPECT_EQ(matrix.at(1, 0), Complex(1, 2));
    EXPECT_EQ(matrix.at(0, 1), mirror);
  }
}

TEST_F(MatrixMarket, NamesTheLineAndTheCause) {
  const std::string symmetric = "%%MatrixMarket matrix coordinate real symmetric\n";
  for (const auto& [text, error] : std::map<std::string, std::string>{
           {"", ":1: not a Matrix Market file"},
           {"%%MatrixMarket matrix coordinate float general\n", ":1: the field 'float'"},
           {real_general + "2 2 1\r\n\r\n3 1 1\r\n", ":4: the row '3' is not between 1 and 2"},
           {real_general + "2 2 1\n1 0 1\n", ":3: the column '0'"},
           {real_general + "2 2 1\n1 1 1,5\n", ":3: '1,5' is not a number"},
           {real_general + "2 2 1\n1 1 +-1\n", ":3: '+-1' is not a number"},
           {real_general + "2 2 2\n1 1 1\n", ":3: the file ends after 1 of its 2 entries"},
           {real_general + "2 2 1\n1 1 1\n2 2 1\n", ":4: there is more than the 1 entries"},
           {real_general + "9 9 1000000000000\n", ":2: the entry count"},
           {real_general + "1000000000000 9 1\n", ":2: the row count"},
           {real_general + "%" + std::string(3 << 20, 'a'), ":2: the line is longer"},
           {symmetric + "2 3 0\n", ":2: a symmetric matrix must be square"},
           {symmetric + "2 2 2\n2 1 5\n1 2 5\n", ":4: (1, 2) and (2, 1) are both listed"}}) {
    EXPECT_EQ(error_of(text).substr(0, error.size()), error);
  }
}

TEST_F(MatrixMarket, RefusesAGzipFileThatIsCutShort) {
  write_matrix_market(path + ".gz", read(real_general + "1 1 1\n1 1 7\n"), {});
  for (auto size = std::filesystem::file_size(path + ".gz"); size-- > 0;) {
    std::filesystem::resize_file(path + ".gz", size);
    EXPECT_THROW(read_matrix_market(path + ".gz"), InputError) << size << " bytes";
  }
}

SparseMatrix random_matrix(const Banner& banner, Random random) {
  constexpr CsrIndex n = 9;
  std::vector<Triplet<Complex>> entries;
  for (CsrIndex row = 0; row < n; ++row) {
    for (CsrIndex column = 0; column <= row; ++column) {
      Complex value = random.value(banner.field == Field::complex);
      if (is_integer(banner.field)) value = static_cast<double>(random.below(1LL << 50));
      if (banner.field == Field::pattern) value = 1;
      Complex mirror = banner.symmetry == Symmetry::hermitian ? std::conj(value) : value;
      if (banner.symmetry == Symmetry::skew_symmetric) mirror = -value;
      if (random.below(3) == 0 || (row == column && mirror != value)) continue;
      entries.push_back({row, column, value});
      if (row != column && banner.symmetry != Symmetry::general) {
        entries.push_back({column, row, mirror});
      }
    }
  }
  return assemble(n, n, entries);
}

TEST_F(MatrixMarket, ReadsBackExactlyWhatItWrote) {
  for (int kind = 0; kind < 64; ++kind) {
    const Banner banner{Storage(kind % 2), Field(kind / 2 % 4), Symmetry(kind / 8 % 4)};
    if (banner.field == Field::pattern &&
        (banner.storage == Storage::array || banner.symmetry == Symmetry::skew_symmetric)) {
      continue;
    }
    SCOPED_TRACE(kind);
    const std::string file = kind < 32 ? path : path + ".gz";
    const SparseMatrix matrix = random_matrix(banner, Random(kind));
    write_matrix_market(file, matrix, banner);
    expect_equal(read_matrix_market(file).matrix, matrix);
  }
}

TEST_F(MatrixMarket, ReadsNumbersThatStraddleItsBuffer) {
  constexpr int n = 150'000;
  std::string text = fmt::format("%%MatrixMarket matrix array real general\n{} 1\n", n);
  for (int row = 0; row < n; ++row) text += fmt::format("{:.17e}\r\n", row / 7.0);
  const SparseMatrix matrix = read(text);
  for (int row = 0; row < n; ++row) ASSERT_EQ(matrix.at(row, 0), row / 7.0);
  EXPECT_TRUE(error_of(text + "1").starts_with(fmt::format(":{}:", n + 3)));
}

}  // namespace
}  // namespace solverbench
