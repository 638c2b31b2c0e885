// Solves the pressure equation −∇²p = f in a channel that is periodic in x and y, with Neumann
// walls in z. After Fourier transforms along x and y, each mode is a tridiagonal system along z.
// They all have one real matrix, to which each adds its eigenvalue as a shift. The mode (0, 0) is
// singular.
//
//   nvcc -std=c++17 pressure.cu $(pkg-config --cflags --libs solverbench) -lcufft
#include <cufft.h>
#include <thrust/device_vector.h>

#include <cmath>
#include <iostream>
#include <solverbench/kernels.hpp>
#include <vector>

namespace {

constexpr int nx = 192, ny = 160, nz = 128, plane = nx * ny, modes_x = nx / 2 + 1;
constexpr int modes = modes_x * ny;

/// Of the second difference, on cells of unit size, for a wave that turns by that angle in each.
double eigenvalue(double angle) { return 2 - 2 * std::cos(angle); }

/// Transforms each plane of constant z.
class Transform {
 public:
  explicit Transform(cufftType type) {
    int sizes[] = {ny, nx};
    check(cufftPlanMany(&plan_, 2, sizes, nullptr, 1, 0, nullptr, 1, 0, type, nz));
  }
  Transform(const Transform&) = delete;
  Transform& operator=(const Transform&) = delete;
  ~Transform() { cufftDestroy(plan_); }

  void operator()(double* from, cuDoubleComplex* to) const { check(cufftExecD2Z(plan_, from, to)); }
  void operator()(cuDoubleComplex* from, double* to) const { check(cufftExecZ2D(plan_, from, to)); }

 private:
  static void check(cufftResult status) {
    if (status != CUFFT_SUCCESS)
      throw std::runtime_error("cuFFT failed: " + std::to_string(status));
  }

  cufftHandle plan_ = 0;
};

/// Returns p, but for a constant that the walls leave free.
std::vector<double> pressure_for(const std::vector<double>& f) {
  // A transform there and back multiplies by the cells of a plane, so the matrix does too.
  std::vector<double> main(nz, 2.0 * plane), eigenvalues(modes);
  main.front() = main.back() = plane;
  for (int mode = 0; mode < modes; ++mode) {
    const int kx = mode % modes_x, ky = mode / modes_x;
    eigenvalues[mode] = plane * (eigenvalue(2 * M_PI * kx / nx) + eigenvalue(2 * M_PI * ky / ny));
  }
  thrust::device_vector<double> beside(nz, -plane), diagonal = main, shift = eigenvalues, field = f;
  thrust::device_vector<cuDoubleComplex> spectrum(size_t{modes} * nz);

  using namespace solverbench::kernels;
  Banded<cuDoubleComplex, double> lines(Layout::interleaved(nz, modes), beside.data().get(),
                                        diagonal.data().get(), beside.data().get());
  lines.with_one_matrix().with_shift(shift.data().get());
  thrust::device_vector<char> workspace(lines.workspace_bytes());
  const Transform forward(CUFFT_D2Z), backward(CUFFT_Z2D);

  // A simulation repeats only these three calls.
  cuDoubleComplex* const waves = spectrum.data().get();
  forward(field.data().get(), waves);
  lines.solve(waves, waves, workspace.data().get(), workspace.size());
  backward(waves, field.data().get());

  std::vector<double> p(f.size());
  thrust::copy(field.begin(), field.end(), p.begin());
  return p;
}

}  // namespace

int main() try {
  // Each of these waves is an eigenvector. The first lies in the singular mode.
  constexpr int waves[][3] = {{0, 0, 1}, {1, 0, 0}, {3, 2, 5}, {40, 70, 100}};
  std::vector<double> exact(size_t{plane} * nz), f(exact.size());
  for (const auto& [kx, ky, kz] : waves) {
    const double along_x = 2 * M_PI * kx / nx, along_y = 2 * M_PI * ky / ny,
                 along_z = M_PI * kz / nz;
    const double factor = eigenvalue(along_x) + eigenvalue(along_y) + eigenvalue(along_z);
    for (int cell = 0; cell < plane * nz; ++cell) {
      const int x = cell % nx, y = cell / nx % ny, z = cell / plane;
      const double value = std::cos(along_x * x + along_y * y + 1) * std::cos(along_z * (z + 0.5));
      exact[cell] += value;
      f[cell] += factor * value;
    }
  }
  const std::vector<double> p = pressure_for(f);
  const double constant = p[0] - exact[0];
  int wrong = 0;
  for (size_t cell = 0; cell < p.size(); ++cell)
    wrong += std::abs(p[cell] - constant - exact[cell]) < 1e-10 ? 0 : 1;
  std::cout << wrong << " cells differ from the exact solution by more than 1e-10.\n";
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  return std::cerr << error.what() << '\n', 1;
}
