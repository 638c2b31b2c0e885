// The heat equation in a box that is periodic in x and y, and has cold walls below and above. Each
// implicit ADI step solves (1 − r·δx²)(1 − r·δy²)(1 − r·δz²)·u' = u, as three sweeps in place.
//
//   c++ adi.cpp $(pkg-config --cflags --libs solverbench) -I$CUDA/include -L$CUDA/lib64 -lcudart
#include <cuda_runtime_api.h>

#include <cmath>
#include <iostream>
#include <solverbench/kernels.hpp>

using namespace solverbench::kernels;

/// `room` more bytes follow the values.
std::shared_ptr<double> on_gpu(const std::vector<double>& values, size_t room = 0) {
  const size_t bytes = values.size() * sizeof(double);
  void* data = nullptr;
  require(cudaMalloc(&data, bytes + room));
  std::shared_ptr<double> array(static_cast<double*>(data), cudaFree);
  require(cudaMemcpy(data, values.data(), bytes, cudaMemcpyHostToDevice));
  return array;
}

int main() try {
  const HaloGrid grid{48, 40, 31, 1};
  constexpr double r = 0.5;  // The diffusivity times the step, over the square of the spacing.
  constexpr int steps = 10;

  // The scheme damps one wave by a known factor, which gives the exact solution.
  const double wave[3] = {2 * M_PI / 48, 2 * M_PI / 40, M_PI / 32};
  double damping = 1;
  for (const double angle : wave) damping /= 1 + 2 * r * (1 - std::cos(angle));
  std::vector<double> start(grid.size());
  for (int k = 0; k < grid.nz; ++k) {
    for (int j = 0; j < grid.ny; ++j) {
      for (int i = 0; i < grid.nx; ++i) {
        start[grid.offset(i, j, k)] =
            std::cos(wave[0] * i) * std::cos(wave[1] * j) * std::sin(wave[2] * (k + 1));
      }
    }
  }

  // Every line of an axis has the same matrix, so each axis is factored once.
  const auto beside = on_gpu(std::vector<double>(grid.nx, -r));
  const auto diagonal = on_gpu(std::vector<double>(grid.nx, 1 + 2 * r));
  std::vector<Banded<double>> sweeps;
  std::vector<std::shared_ptr<double>> factors;
  for (int axis = 0; axis < 3; ++axis) {
    Banded<double>& sweep =
        sweeps.emplace_back(grid.along(axis), beside.get(), diagonal.get(), beside.get());
    sweep.with_one_matrix();
    if (axis < 2) sweep.with_corners();
    factors.push_back(on_gpu({}, sweep.workspace_bytes()));
    sweep.factor(factors[axis].get(), sweep.workspace_bytes());
  }

  const auto u = on_gpu(start);
  double* const interior = u.get() + grid.offset();
  for (int step = 0; step < steps; ++step) {
    for (int axis = 0; axis < 3; ++axis) {
      sweeps[axis].solve_factored(interior, interior, factors[axis].get(),
                                  sweeps[axis].workspace_bytes());
    }
  }

  std::vector<double> end(start.size());
  require(cudaMemcpy(end.data(), u.get(), end.size() * sizeof(double), cudaMemcpyDeviceToHost));
  const double left = std::pow(damping, steps);
  for (size_t cell = 0; cell < end.size(); ++cell) {
    if (!(std::abs(end[cell] - left * start[cell]) < 1e-13)) throw std::runtime_error("wrong");
  }
  std::cout << "Every cell is within 1e-13 of the exact solution.\n";
} catch (const std::exception& error) {
  return std::cerr << error.what() << '\n', 1;
}
