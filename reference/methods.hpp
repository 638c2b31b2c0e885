// Eigen's solvers, each compiled once for both the judge and the CPU adapters.
#pragma once

#include <memory>
#include <optional>
#include <stdexcept>

#include "core/outcome.hpp"
#include "reference/csr_view.hpp"

namespace solverbench {

/// The matrix must outlive the solves.
template <class T>
class Method {
 public:
  virtual ~Method() = default;

  virtual void analyze(CsrView<T> /*a*/) {}
  /// Returns the place of a zero pivot, after which nothing may be solved.
  virtual std::optional<Index> factor(CsrView<T> a) = 0;
  /// b and x hold `count` columns, `stride` apart.
  virtual Outcome solve(const T* b, T* x, Index count, Index stride) const = 0;
  /// Overwrites x with A⁻ᴴx, for a condition estimate.
  virtual void solve_adjoint(T* /*x*/) const { throw std::logic_error("no adjoint solve"); }
};

template <class T>
using MethodPointer = std::unique_ptr<Method<T>>;

/// With the adjoint solve in double precision.
template <class T>
MethodPointer<T> make_sparse_lu();

/// LU with partial pivoting, for a matrix whose nonzero entries lie in a narrow band.
template <class T>
MethodPointer<T> make_band_lu(bool periodic);

/// Needs every diagonal entry stored. With the adjoint solve for the operation n.
template <class T>
MethodPointer<T> make_substitution(const Options& options);

template <class T>
MethodPointer<T> make_ldlt();

/// Both with Jacobi's preconditioner, and for one column.
template <class T>
MethodPointer<T> make_cg(double tolerance, Index max_iterations);
template <class T>
MethodPointer<T> make_bicgstab(double tolerance, Index max_iterations);

/// y ← alpha·op(A)·x + beta·y
template <class T>
void multiply(CsrView<T> a, Operation operation, T alpha, const T* x, T beta, T* y);

/// Whether every Cholesky pivot of a Hermitian matrix is positive. T is double or Complex.
template <class T>
bool is_positive_definite(CsrView<T> a);

/// Expands `INSTANTIATE(T)` for each value type.
#define FOR_EACH_VALUE_TYPE(INSTANTIATE) \
  INSTANTIATE(float) INSTANTIATE(double) INSTANTIATE(std::complex<float>) INSTANTIATE(Complex)

}  // namespace solverbench
