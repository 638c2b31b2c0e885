#include "bench/measure/variation.hpp"

#include <cfloat>

#include "core/parallel.hpp"
#include "generators/random.hpp"

namespace solverbench {
namespace {

/// Enough powers of two for a phase's samples and its pilots.
constexpr int most_octaves = 28;

template <class T>
double largest_in(std::span<const T> values) {
  Real<T> largest = 0;
  for (const T value : values)
    largest = std::max({largest, std::abs(std::real(value)), std::abs(std::imag(value))});
  return largest;
}

int exponent_of(double size) { return std::ilogb(std::max(size, DBL_MIN)); }

int exponent_of(const Values& values) {
  return std::visit(
      []<class T>(const std::vector<T>& all) {
        std::vector<double> largest(pieces_per_column(std::ssize(all)) + 1);
        for_each_piece(1, std::ssize(all), [&](Piece piece) {
          largest[piece.number] =
              largest_in(std::span(all).subspan(piece.first, piece.last - piece.first));
        });
        return exponent_of(std::ranges::max(largest));
      },
      values);
}

/// Upwards, away from any solver's absolute thresholds, unless squares would then overflow.
float power_of_two(int octaves, int largest_exponent, ValueType type) {
  const bool has_room = largest_exponent < (is_single(type) ? 24 : 400);
  return std::ldexp(1.0F, has_room ? octaves : -octaves);
}

/// Multigrid counts on smooth errors, which random signs would take from it.
bool takes_signs(const Description& solver) { return !solver.iterative; }

/// A narrow type has too little range to be scaled exactly.
bool takes_scale(const Description& solver, const Problem& problem) {
  return !solver.takes.narrowing && problem.key.options.diagonal != Diagonal::unit;
}

}  // namespace

Variations::Variations(const Description& solver, const Problem& problem, const Values& x)
    : solver_(solver),
      problem_(problem),
      b_exponent_(exponent_of(problem.b)),
      largest_exponent_(std::max(b_exponent_, exponent_of(x))) {}

Variation Variations::renewed(const Description& solver, const Problem& problem) {
  // Towards 1, so that no entry overflows and none loses a bit as a subnormal number.
  const float scale = problem.traits.largest_entry < 1 ? 2 : 0.5;
  return {takes_signs(solver) ? std::uint8_t{0x80} : std::uint8_t{0},
          takes_scale(solver, problem) ? scale : 1};
}

Variation Variations::next_sample(Phase phase, const Variation& current) {
  const ProblemKey& key = problem_.key;
  if (phase == Phase::solve && solver_.phases.contains(Phase::factor)) {
    constexpr int largest_half_exponent = 15;
    const int octaves = solver_.takes.narrowing
                            ? std::clamp(largest_half_exponent - b_exponent_, 1, most_octaves)
                            : most_octaves;
    const int number = ++sides_;
    const float size = power_of_two(number / 2 % octaves, largest_exponent_, key.type);
    return {current.signs, current.of_matrix, number % 2 == 0 ? size : -size};
  }
  const int number = ++matrices_;
  const auto signs = static_cast<std::uint8_t>(takes_signs(solver_) ? number : 0);
  // Signs make few different matrices out of a small one, and none out of a diagonal one.
  const bool needs_scale = !takes_signs(solver_) || key.shape.n < 32 || problem_.traits.diagonal;
  if (!needs_scale || !takes_scale(solver_, problem_)) return {signs};
  const int largest = std::max(largest_exponent_, exponent_of(problem_.traits.largest_entry));
  const float scale = power_of_two(1 + number % most_octaves, largest, key.type);
  return {signs, scale, is_product(key.family) ? scale : 1};
}

std::vector<Spot> choose_spots(const ProblemKey& key, bool ends) {
  const auto& [n, batch, rhs] = key.shape;
  Random random = Random(key.seed).at(n).at(batch).at(rhs).at(static_cast<Index>(key.type));
  const Index kind = ends ? random.below(3) : 0;
  const Index count = std::min<Index>(3, (batch + 1) / 2);
  std::vector<Spot> spots;
  for (Index k = 0; k < count; ++k) {
    const Index system = k * batch / count + random.below(batch / count);
    spots.push_back({system, kind == 0 ? random.below(n) : kind == 1 ? 0 : n - 1});
  }
  return spots;
}

std::vector<Spot> telling_in_b(std::vector<Spot> spots, const Description& solver,
                               const Problem& problem, const Values& x) {
  const ProblemKey& key = problem.key;
  const double accuracy =
      solver.iterative ? tolerance_for(key.type, key.options) : unit_roundoff(key.type);
  const auto is_telling = [&]<class T>(T, const Spot& spot) {
    const Index column = spot.system * key.shape.rhs;
    double diagonal = 0;
    double row_size = 0;
    for_each_entry<T>(problem, spot.system, spot.row, [&](Index at, T value) {
      row_size += std::abs(value);
      if (at == spot.row) diagonal = std::abs(value);
    });
    const double b = std::abs(column_of<T>(problem.b, key.shape.n, column)[spot.row]);
    const double change_in_x = is_product(key.family) ? diagonal * b : b / row_size;
    return change_in_x > 8 * std::sqrt(accuracy) * largest_in(column_of<T>(x, key.shape.n, column));
  };
  std::erase_if(spots, [&](const Spot& spot) {
    return !with_type(key.type, [&](auto zero) { return is_telling(zero, spot); });
  });
  return spots;
}

void vary(Values& vectors, Index n, std::uint8_t signs, float scale) {
  if (signs == 0 && scale == 1) return;
  std::visit(
      [&]<class T>(std::vector<T>& all) {
        for_each_piece(std::ssize(all) / n, n, [&](Piece piece) {
          for (Index row = piece.first; row < piece.last; ++row) {
            T& value = all[piece.column * n + row];
            // A product would turn the poison quiet, and a negation does not.
            if (Variation::negates(Variation::mask_of(row), signs) != (scale < 0)) value = -value;
            if (std::abs(scale) != 1 && !std::isnan(std::real(value)))
              value *= Real<T>{std::abs(scale)};
          }
        });
      },
      vectors);
}

void negate(Values& vectors, const Shape& shape, const std::vector<Spot>& spots) {
  std::visit(
      [&](auto& all) {
        for (const auto& [system, row] : spots) {
          for (Index column = system * shape.rhs; column < (system + 1) * shape.rhs; ++column)
            all[column * shape.n + row] = -all[column * shape.n + row];
        }
      },
      vectors);
}

}  // namespace solverbench
