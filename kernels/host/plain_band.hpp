#pragma once

#include "kernels/systems/arguments.hpp"

namespace solverbench::kernels::host {

/// An order of the rows and unknowns in which the matrix has no corners. A periodic system is
/// folded, as 0, n − 1, 1, n − 2 and so on, which doubles its width.
class PlainBand {
 public:
  explicit PlainBand(const solverbench_systems& in)
      : n(in.n),
        lower(in.lower << (is_periodic(in) ? 1 : 0)),
        upper(in.upper << (is_periodic(in) ? 1 : 0)),
        given_lower_(in.lower),
        given_upper_(in.upper),
        is_folded_(is_periodic(in)) {}

  Index row_at(Index place) const {
    return !is_folded_ ? place : place % 2 == 0 ? place / 2 : n - 1 - place / 2;
  }

  /// Calls `visit(k, slot)` for each given diagonal k that has an entry in the row at that place.
  /// The main diagonal has the slot `lower`. In a tiny periodic system, several share one slot.
  void for_each_entry(Index place, const auto& visit) const {
    const Index row = row_at(place);
    for (Index k = 0; k <= given_lower_ + given_upper_; ++k) {
      Index column = row + k - given_lower_;
      if (column < 0 || column >= n) {
        if (!is_folded_) continue;
        column = (column + 2 * n) % n;
      }
      visit(k, is_folded_ ? lower - place + std::min(2 * column, 2 * (n - column) - 1) : k);
    }
  }

  Index width() const { return lower + 1 + upper; }

  Index n, lower, upper;

 private:
  Index given_lower_, given_upper_;
  bool is_folded_;
};

}  // namespace solverbench::kernels::host
