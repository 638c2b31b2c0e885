// kernels.h with types and exceptions. That file explains each argument.
#pragma once

#include <solverbench/kernels.h>

#include <algorithm>
#include <complex>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace solverbench::kernels {

struct Error : std::runtime_error {
  explicit Error(int status)
      : std::runtime_error(std::string("solverbench: ") + solverbench_error_message(status)),
        status(status) {}
  int status;
};

inline void require(int status) {
  if (status != 0) throw Error(status);
}

/// The type of the parts of std::complex, thrust::complex or cuda::std::complex.
template <class T>
auto part_of(const T& value) -> std::decay_t<decltype(value.imag())>;
/// The same for cuComplex and cuDoubleComplex.
template <class T>
auto part_of(const T& value) -> std::decay_t<decltype(value.y)>;
float part_of(float value);
double part_of(double value);

template <class T>
constexpr int32_t type_code() {
  using Part = decltype(part_of(T{}));
  constexpr bool is_single = std::is_same_v<Part, float>;
  static_assert(is_single || std::is_same_v<Part, double>);
  if constexpr (std::is_same_v<T, Part>) {
    return is_single ? SOLVERBENCH_FLOAT : SOLVERBENCH_DOUBLE;
  } else {
    static_assert(sizeof(T) == 2 * sizeof(Part));
    return is_single ? SOLVERBENCH_COMPLEX_FLOAT : SOLVERBENCH_COMPLEX_DOUBLE;
  }
}

struct Layout {
  int64_t n, inner, outer;
  solverbench_strides strides;

  static Layout strided(int64_t n, int64_t batch) { return {n, batch, 1, {1, n, 0}}; }
  static Layout interleaved(int64_t n, int64_t batch) { return {n, batch, 1, {batch, 1, 0}}; }
  /// The lines of a grid whose x varies fastest: one sweep of an ADI step.
  static Layout along_x(int64_t nx, int64_t ny, int64_t nz) { return strided(nx, ny * nz); }
  static Layout along_y(int64_t nx, int64_t ny, int64_t nz) {
    return {ny, nx, nz, {nx, 1, nx * ny}};
  }
  static Layout along_z(int64_t nx, int64_t ny, int64_t nz) { return interleaved(nz, nx * ny); }
};

/// An array whose x varies fastest, with `halo` more cells on each of its six sides.
struct HaloGrid {
  int64_t nx, ny, nz, halo = 0;

  int64_t size() const { return (nx + 2 * halo) * (ny + 2 * halo) * (nz + 2 * halo); }
  /// Of an interior cell. A solve takes the address of cell (0, 0, 0).
  int64_t offset(int64_t i = 0, int64_t j = 0, int64_t k = 0) const {
    return i + halo + (nx + 2 * halo) * (j + halo + (ny + 2 * halo) * (k + halo));
  }
  /// The lines along axis 0, 1 or 2.
  Layout along(int axis) const {
    const int64_t row = nx + 2 * halo;
    const int64_t plane = row * (ny + 2 * halo);
    if (axis == 0) return {nx, ny, nz, {1, row, plane}};
    return axis == 1 ? Layout{ny, nx, nz, {row, 1, plane}} : Layout{nz, nx, ny, {plane, 1, row}};
  }
};

/// `Entry` is the type of the matrix. It is T, or the real type of a complex T.
template <class T, class Entry = T>
class Banded {
  static_assert(std::is_same_v<Entry, T> || std::is_same_v<Entry, decltype(part_of(T{}))>);

 public:
  /// Three or five diagonals, from the lowest up, each laid out like b.
  template <class... Diagonals>
  explicit Banded(const Layout& layout, const Diagonals*... diagonals)
      : Banded(layout, sizeof...(diagonals) / 2, {static_cast<const Entry*>(diagonals)...}) {
    static_assert(sizeof...(diagonals) == 3 || sizeof...(diagonals) == 5);
  }

  /// Any band, with `lower` of its diagonals below the main one.
  Banded(const Layout& layout, int lower, const std::vector<const Entry*>& diagonals)
      : systems_{type_code<T>(),
                 lower,
                 static_cast<int32_t>(diagonals.size()) - 1 - lower,
                 std::is_same_v<Entry, T> ? 0 : SOLVERBENCH_REAL_MATRIX,
                 layout.n,
                 layout.inner,
                 layout.outer,
                 {},
                 layout.strides,
                 nullptr,
                 nullptr,
                 layout.strides,
                 nullptr,
                 nullptr} {
    // The library refuses a band that is wider than this.
    std::copy_n(diagonals.begin(), std::min(diagonals.size(), std::size(systems_.diagonals)),
                systems_.diagonals);
  }

  Banded& with_pivoting() { return choosing(SOLVERBENCH_WITH_PIVOTING); }
  /// Faster, but only for matrices that are diagonally dominant or positive definite.
  Banded& without_pivoting() { return choosing(SOLVERBENCH_WITHOUT_PIVOTING); }
  Banded& with_corners() { return systems_.options |= SOLVERBENCH_WITH_CORNERS, *this; }
  /// Each diagonal is n neighbouring values, the same for every system.
  Banded& with_one_matrix() { return systems_.matrix = {1, 0, 0}, *this; }
  /// One number for each system, which is added to its main diagonal.
  Banded& with_shift(const Entry* shift) { return systems_.shift = shift, *this; }
  Banded& reporting_to(int32_t* zero_pivot) { return systems_.zero_pivot = zero_pivot, *this; }

  size_t workspace_bytes() const {
    size_t bytes = 0;
    require(solverbench_systems_workspace(&systems_, &bytes));
    return bytes;
  }

  void solve(const T* b, T* x, void* workspace, size_t bytes, void* stream = nullptr) const {
    const solverbench_systems systems = with_vectors(b, x);
    require(solverbench_systems_solve(&systems, workspace, bytes, stream));
  }

  void factor(void* workspace, size_t bytes, void* stream = nullptr) const {
    require(solverbench_systems_factor(&systems_, workspace, bytes, stream));
  }

  void solve_factored(const T* b, T* x, void* workspace, size_t bytes,
                      void* stream = nullptr) const {
    const solverbench_systems systems = with_vectors(b, x);
    require(solverbench_systems_solve_factored(&systems, workspace, bytes, stream));
  }

 private:
  Banded& choosing(solverbench_option pivoting) {
    systems_.options &= ~(SOLVERBENCH_WITH_PIVOTING | SOLVERBENCH_WITHOUT_PIVOTING);
    systems_.options |= pivoting;
    return *this;
  }

  solverbench_systems with_vectors(const T* b, T* x) const {
    solverbench_systems systems = systems_;
    systems.b = b;
    systems.x = x;
    return systems;
  }

  solverbench_systems systems_;
};

template <class T>
class Triangular {
 public:
  /// Analyses the pattern. Its `type` is set from T.
  explicit Triangular(solverbench_triangle triangle, void* stream = nullptr) : n_(triangle.n) {
    triangle.type = type_code<T>();
    solverbench_analysis* analysis = nullptr;
    require(solverbench_triangle_analyze(&triangle, &analysis, stream));
    analysis_.reset(analysis);
  }

  void update(const T* values, void* stream = nullptr) {
    require(solverbench_triangle_update(analysis_.get(), values, stream));
  }

  size_t workspace_bytes(int64_t columns = 1) const {
    size_t bytes = 0;
    require(solverbench_triangle_workspace(analysis_.get(), columns, &bytes));
    return bytes;
  }

  /// A `stride` of 0 stands for n.
  void solve(const T* b, T* x, void* workspace, size_t bytes, void* stream = nullptr,
             int64_t columns = 1, int64_t stride = 0) const {
    require(solverbench_triangle_solve(analysis_.get(), b, x, columns, stride == 0 ? n_ : stride,
                                       workspace, bytes, stream));
  }

  solverbench_triangle_facts facts(void* stream = nullptr) const {
    solverbench_triangle_facts found{};
    require(solverbench_triangle_inspect(analysis_.get(), &found, stream));
    return found;
  }

 private:
  int64_t n_;
  std::unique_ptr<solverbench_analysis, void (*)(solverbench_analysis*)> analysis_{
      nullptr, solverbench_triangle_free};
};

}  // namespace solverbench::kernels
