// LAPACK's L·D·Lᴴ factorisation of a positive definite tridiagonal matrix.
#include "solvers/cpu/lapack.hpp"

namespace solverbench {
namespace {

template <class T>
class LapackPttrf final : public ThreadedSolver {
 public:
  using ThreadedSolver::ThreadedSolver;

  void factor() override {
    parallel_for(in.batch, in.n, [&](Index system) {
      if constexpr (is_complex<T>) {
        const T* given = arrays_.diagonal(0) + system * stride_;
        std::transform(given, given + in.n, d(system), [](T value) { return value.real(); });
      }
      const lapack_int info = LAPACK_ROUTINE(T, pttrf)(n_, d(system), e(system));
      if (checked_info(info) > 0) report_zero_pivot(info - 1);
    });
  }

  void solve() override {
    if (is_singular()) return;
    for_each_tile(1, [&](Tile tile) {
      const auto call = [&](auto... triangle) {
        return LAPACK_ROUTINE(T, pttrs)(LAPACK_COL_MAJOR, triangle..., n_, to_int(tile.count),
                                        d(tile.system), e(tile.system), arrays_.b() + tile.offset,
                                        to_int(stride_));
      };
      if constexpr (is_complex<T>) {
        checked_info(call('L'));
      } else {
        checked_info(call());
      }
    });
  }

 private:
  /// The routine takes a real diagonal, even of a complex matrix.
  Real<T>* real_diagonals() const {
    if constexpr (is_complex<T>) {
      return allocate<Real<T>>(in.batch * stride_);
    } else {
      return arrays_.diagonal(0);
    }
  }
  Real<T>* d(Index system) const { return d_ + system * stride_; }
  T* e(Index system) const { return arrays_.diagonal(-1) + system * stride_ + 1; }

  Arrays<T> arrays_{in};
  int n_ = to_int(in.n);
  Index stride_ = in.layout.column_stride;
  Real<T>* d_ = real_diagonals();
};

}  // namespace

Catalog cpu_lapack_pttrf() {
  return {{.name = "lapack_pttrf",
           .routine = "<t>pttrf, <t>pttrs",
           .example = "examples/calls/lapack.cpp",
           .library = Library::lapack,
           .family = Family::gtsv,
           .device = Processor::cpu,
           .takes = {.layout = Layout::strided, .many_rhs = true},
           .pivots = true,
           .needs = {.positive_definite = true},
           .phases = {Phase::factor, Phase::solve},
           .overwrites = {Input::dl, Input::d, Input::b},
           .make = factory<LapackPttrf>()}};
}

}  // namespace solverbench
