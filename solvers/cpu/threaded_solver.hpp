#pragma once

#include <algorithm>
#include <atomic>

#include "core/description.hpp"
#include "core/parallel.hpp"

namespace solverbench {

/// Some neighbouring right-hand sides of one system.
struct Tile {
  Index system;
  Index offset;  ///< Of its first element in b and x.
  Index count;
};

/// A CPU solver that uses every core, as a user who compares with a GPU would.
class ThreadedSolver : public Solver {
 public:
  using Solver::Solver;

  Outcome outcome() override {
    if (is_singular()) return {.singular_row = singular_row_};
    return {};
  }

 protected:
  static constexpr Index tile_width = columns_per_thread;

  /// `cost_per_row` is in units of one row of a tridiagonal solve.
  void for_each_tile(Index cost_per_row, const auto& body) const {
    const Index tiles = (in.rhs + tile_width - 1) / tile_width;
    parallel_for(in.batch * tiles, cost_per_row * in.n * std::min(in.rhs, tile_width),
                 [&](Index k) {
                   const Index system = k / tiles;
                   const Index first = k % tiles * tile_width;
                   body(Tile{system, (system * in.rhs + first) * in.layout.column_stride,
                             std::min(tile_width, in.rhs - first)});
                 });
  }

  void report_zero_pivot(Index row) { singular_row_ = row; }
  bool is_singular() const { return singular_row_ >= 0; }

 private:
  std::atomic<Index> singular_row_ = -1;
};

}  // namespace solverbench
