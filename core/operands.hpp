// The buffers of one case, in the memory of the solver's processor.
#pragma once

#include <functional>

#include "core/problem.hpp"

namespace solverbench {

/// How a matrix is stored. Indices have 32 bits, and a batch shares one pattern.
enum class Format {
  band,         ///< One array for each diagonal, laid out like b.
  lapack_band,  ///< values: by columns, with room above each for the fill-in of pivoting.
  csr,          ///< row_start, column, values.
  coo,          ///< row, column, values: sorted by row.
  sliced_ell,   ///< row_start (of each slice), column, values.
  bsr,          ///< row_start, column, values: of square blocks, with n padded to whole blocks.
  dense         ///< values: by columns.
};
constexpr auto names(Format) {
  return std::array{"band", "lapack_band", "csr", "coo", "sliced_ell", "bsr", "dense"};
}

/// The blocks of `bsr`, or the slices of `sliced_ell`.
struct Block {
  Index size = 1;
  bool by_columns = false;

  bool operator==(const Block&) const = default;
};

/// A matrix in any format but `band`.
struct StoredMatrix {
  Format format = Format::band;
  Block block;
  Index entries = 0;  ///< Of one matrix without its padding; for `bsr`, its blocks.
  Index stored = 0;   ///< The values of system s begin at s·stored.
  CsrIndex *row_start = nullptr, *row = nullptr, *column = nullptr;
  void* values = nullptr;
};

/// x ← alpha·op(A)·b + beta·x
struct Product {
  Complex alpha = 1, beta = 0;
};

struct Operands {
  Family family{};
  ValueType type = ValueType::f64;
  Options options;
  Index n = 0, batch = 0, rhs = 0;
  /// Of b and x. On a grid, they and the diagonals point at the first interior cell.
  ArrayLayout layout{};
  ArrayLayout b_layout{};  ///< The same, unless the description takes `b_strides`.
  /// The same, but for matrices with several b each, which are `column_stride` apart.
  ArrayLayout diagonal_layout{};
  Band band;
  std::vector<void*> diagonals;  ///< From the lowest up, for the format `band`.
  /// Null, or a number for each column that is added to the diagonal. It and the diagonals are then
  /// real, whatever the type, and there is one matrix.
  void* shift = nullptr;
  StoredMatrix matrix;
  void *b = nullptr, *x = nullptr;  ///< The same where the description says that b is overwritten.
  Product product;
  bool is_definite = false;  ///< Known only to a solver that needs it, or `asks_if_definite`.
  void* stream = nullptr;
  /// Workspace that lasts as long as the solver, full of NaN and aligned to 256 bytes.
  std::function<void*(Index bytes)> allocate;
};

/// The arrays of values with their element type, so that a routine for another does not compile.
template <class Element>
class Arrays {
 public:
  explicit Arrays(const Operands& operands) : in_(operands) {}

  Element* diagonal(Index offset) const { return typed(in_.diagonals.at(in_.band.lower + offset)); }
  Element* values() const { return typed(in_.matrix.values); }
  Element* b() const { return typed(in_.b); }
  Element* x() const { return typed(in_.x); }

 private:
  static Element* typed(void* array) { return static_cast<Element*>(array); }

  const Operands& in_;
};

}  // namespace solverbench
