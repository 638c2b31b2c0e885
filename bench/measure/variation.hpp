// Each solve of a case gets another system, so that nothing remembered from an earlier one is
// right. All are made from the problem by exact changes of sign and scale, so one reference serves
// them.
#pragma once

#include <bit>

#include "core/description.hpp"

namespace solverbench {

/// The matrix becomes `of_matrix`·D·A·D, and the solution `of_x`·D·x. D is a diagonal of signs.
struct Variation {
  std::uint8_t signs = 0;  ///< Chooses one of 256 such diagonals; 0 is the identity.
  float of_matrix = 1, of_x = 1;

  /// In a product, y varies as x does.
  float of_b(Family family) const {
    return is_product(family) ? of_x / of_matrix : of_x * of_matrix;
  }
  /// Eight patterns of signs, one in each bit. That of an entry is its row's xor its column's.
  static std::uint8_t mask_of(Index row) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    return static_cast<std::uint8_t>(row * golden_ratio >> 56);
  }
  static bool negates(std::uint8_t mask, std::uint8_t signs) {
    return std::popcount(static_cast<unsigned>(mask & signs)) % 2 != 0;
  }
};

/// The variations that suit a solver and a problem.
class Variations {
 public:
  /// `x` is an answer that has passed.
  Variations(const Description& solver, const Problem& problem, const Values& x);

  /// With new values in the matrix, on the same pattern.
  static Variation renewed(const Description& solver, const Problem& problem);
  /// For a timed sample of that phase. It differs from `current` in all that the phase reads.
  Variation next_sample(Phase phase, const Variation& current);

 private:
  const Description& solver_;
  const Problem& problem_;
  int b_exponent_, largest_exponent_;  ///< Of b, and the larger of that and x's.
  int matrices_ = 0, sides_ = 0;       ///< How many of each it has given.
};

/// Row `row` of system `system`.
struct Spot {
  Index system, row;
};

/// A row in each of a few systems, by the problem's seed. With `ends`, a third of all problems get
/// first rows, and a third last rows.
std::vector<Spot> choose_spots(const ProblemKey& key, bool ends);

/// Those spots at which no solver could overlook a change of sign in b, and still give `x`.
std::vector<Spot> telling_in_b(std::vector<Spot> spots, const Description& solver,
                               const Problem& problem, const Values& x);

/// These two work on vectors in the problem's layout. Each row gets `scale` and its sign in D.
void vary(Values& vectors, Index n, std::uint8_t signs, float scale);
void negate(Values& vectors, const Shape& shape, const std::vector<Spot>& spots);

}  // namespace solverbench
