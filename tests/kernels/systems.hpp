// Banded systems with a known x, and a solve of them.
#pragma once

#include <random>

#include "tests/kernels/device.hpp"

namespace solverbench::kernels {

using Vector = std::vector<double>;

struct Band {
  int lower, upper;
  bool periodic = false;
  bool is_weak = false;  ///< Each diagonal entry is only a tenth larger than the rest of its row.
};

inline constexpr double outside = 777;

/// Dominant systems with a known x. The ends outside the matrix are NaN, and the cells of b and x
/// between the systems hold `outside`.
struct Systems {
  std::vector<Vector> diagonals;
  Vector x, b;

  Systems(const Layout& layout, const Band& band, bool one_matrix) {
    const auto& [n, inner, outer, strides] = layout;
    const auto place = [&layout](int64_t row, int64_t system) {
      return row * layout.strides.row + system % layout.inner * layout.strides.inner +
             system / layout.inner * layout.strides.outer;
    };
    const int64_t size = place(n - 1, inner * outer - 1) + 1;
    std::mt19937 random(1);
    const auto draw = [&](double middle) {
      Vector values(size);
      for (double& value : values) value = middle + std::uniform_real_distribution(-1., 1.)(random);
      return values;
    };
    for (int k = -band.lower; k <= band.upper; ++k)
      diagonals.push_back(draw(k == 0 ? band.lower + band.upper + 2 : 0));
    if (band.is_weak) weaken(diagonals[band.lower]);
    const Vector drawn = draw(0);
    x = b = Vector(size, outside);
    for (int64_t item = 0; item < n * inner * outer; ++item) {
      const int64_t row = item % n;
      const int64_t at = place(row, item / n);
      x[at] = drawn[at];
      b[at] = 0;
      for (int k = -band.lower; k <= band.upper; ++k) {
        double& entry = diagonals[band.lower + k][one_matrix ? row : at];
        if (band.periodic || (row + k >= 0 && row + k < n)) {
          b[at] += entry * drawn[place((row + k + 2 * n) % n, item / n)];
        } else {
          entry = NAN;
        }
      }
    }
  }

  void weaken(Vector& main) const {
    for (size_t at = 0; at < main.size(); ++at) {
      double others = 0;
      for (const Vector& diagonal : diagonals)
        others += &diagonal == &main ? 0 : std::abs(diagonal[at]);
      main[at] = 1.1 * others;
    }
  }
};

/// In place, and through a graph.
inline Vector solved(const Banded<double>& solver, const Vector& b, bool factors_first = false) {
  const DeviceArray x(b);
  const size_t bytes = solver.workspace_bytes();
  const auto workspace = device_bytes(bytes);
  run_captured([&](void* stream) {
    if (!factors_first) return solver.solve(x.data(), x.data(), workspace.get(), bytes, stream);
    solver.factor(workspace.get(), bytes, stream);
    solver.solve_factored(x.data(), x.data(), workspace.get(), bytes, stream);
  });
  return x.values();
}

}  // namespace solverbench::kernels
