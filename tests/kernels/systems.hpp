// Banded systems with a known x, and a solve of them.
#pragma once

#include <algorithm>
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
  Layout layout;
  Band band;
  bool one_matrix;
  std::vector<Vector> diagonals;
  Vector x, b;

  Systems(const Layout& layout, const Band& band, bool one_matrix)
      : layout(layout), band(band), one_matrix(one_matrix) {
    const int64_t size = place(layout.n - 1, layout.inner * layout.outer - 1) + 1;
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
    for_each_row(
        [&](int64_t row, int64_t system) { x[place(row, system)] = drawn[place(row, system)]; });
    multiply();
  }

  int64_t place(int64_t row, int64_t system) const {
    return row * layout.strides.row + system % layout.inner * layout.strides.inner +
           system / layout.inner * layout.strides.outer;
  }

  /// The one that lies `k` places right of the diagonal.
  double& entry(int64_t system, int64_t row, int k) {
    return diagonals[band.lower + k][one_matrix ? row : place(row, system)];
  }

  void for_each_row(const auto& visit) const {
    for (int64_t item = 0; item < layout.n * layout.inner * layout.outer; ++item)
      visit(item % layout.n, item / layout.n);
  }

  /// Sets b to A·x.
  void multiply() {
    for_each_row([&](int64_t row, int64_t system) {
      double& sum = b[place(row, system)] = 0;
      for (int k = -band.lower; k <= band.upper; ++k) {
        if (band.periodic || (row + k >= 0 && row + k < layout.n))
          sum += entry(system, row, k) * x[place((row + k + 2 * layout.n) % layout.n, system)];
        else
          entry(system, row, k) = NAN;
      }
    });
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

template <class T>
class DeviceDiagonals {
 public:
  explicit DeviceDiagonals(const std::vector<std::vector<T>>& diagonals)
      : arrays_(diagonals.begin(), diagonals.end()) {}

  /// With the default pivoting.
  Banded<T> solver(const Layout& layout, const Band& band) const {
    std::vector<const T*> diagonals(arrays_.size());
    std::ranges::transform(arrays_, diagonals.begin(), &DeviceArray<T>::data);
    Banded<T> solver(layout, band.lower, diagonals);
    return band.periodic ? solver.with_corners() : solver;
  }

 private:
  std::vector<DeviceArray<T>> arrays_;
};

/// In place, and through a graph.
template <class T>
std::vector<T> solved(const Banded<T>& solver, const std::vector<T>& b,
                      bool factors_first = false) {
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
