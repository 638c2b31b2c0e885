// A solver at work: up to three phases, on the harness's buffers.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/outcome.hpp"
#include "core/record.hpp"

namespace solverbench {

/// An address that converts to whichever pointer type a routine takes.
struct Address {
  void* raw = nullptr;

  template <class T>
  operator T*() const {
    return static_cast<T*>(raw);
  }
};

/// How a matrix is stored. Indices have 32 bits, and a batch shares one pattern.
enum class Format {
  band,         ///< ds, dl, d, du, dw: one array for each diagonal, laid out like b.
  lapack_band,  ///< values: by columns, with room above each for the fill of pivoting.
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

/// The buffers of one case, in the memory of the solver's processor.
struct Operands {
  Family family = Family::gtsv;
  ValueType type = ValueType::f64;
  Format format = Format::band;
  Block block;
  Options options;
  Index n = 0, batch = 0, rhs = 0;
  /// Row i of system s of a diagonal, or of column s of b and x, is at i·row_stride + s·stride.
  /// Only the `middle` layout has more than one group of columns; see `offset`.
  Index row_stride = 0, stride = 0, group = 1, group_stride = 0;
  Address ds, dl, d, du, dw;
  Index entries = 0;  ///< Of one matrix without its padding; for `bsr`, its blocks.
  Index stored = 0;   ///< The values of system s begin at s·stored.
  Address row_start, row, column, values;
  /// The same buffer where the description says that b is overwritten. A product is
  /// x ← alpha·op(A)·b + beta·x.
  Address b, x;
  Complex alpha = 1, beta = 0;
  Address stream;
  /// Workspace that lasts as long as the solver, full of NaN and aligned to 256 bytes.
  std::function<Address(Index bytes)> allocate;

  Index offset(Index column, Index row) const {
    return row * row_stride + column % group * stride + column / group * group_stride;
  }
};

/// The matrix is in place when the constructor runs, and the constructor is never timed. Each phase
/// may be called many times, but only after those before it have been called.
class Solver {
 public:
  explicit Solver(const Operands& operands) : in(operands) {}
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  virtual ~Solver() = default;

  virtual void analyze() {}  ///< For a new pattern.
  virtual void factor() {}   ///< For new values.
  virtual void solve() = 0;  ///< For a new right-hand side.
  /// Asked after a judged solve has finished, and never timed, so it may wait for the device.
  virtual Outcome outcome() { return {}; }

 protected:
  template <class Element = std::byte>
  Address allocate(auto count) const {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers is meant.
    return in.allocate(static_cast<Index>(count * sizeof(Element)));
  }

  const Operands& in;
};

}  // namespace solverbench
