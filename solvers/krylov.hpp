// Preconditioned CG and BiCGStab, on vectors that may live anywhere.
#pragma once

#include "core/solver.hpp"

namespace solverbench {

/// What the iterations do with vectors of n values.
class VectorSpace {
 public:
  virtual ~VectorSpace() = default;

  virtual void multiply(Address from, Address to) = 0;
  virtual void precondition(Address from, Address to) = 0;
  virtual void assign(Address from, Address to) = 0;
  virtual void clear(Address x) = 0;
  /// y ← y + factor·x
  virtual void add(Complex factor, Address x, Address y) = 0;
  virtual void scale(Complex factor, Address x) = 0;
  /// xᴴ·y
  virtual Complex dot(Address x, Address y) = 0;
  virtual double norm(Address x) = 0;
};

struct KrylovProblem {
  Address b, x;
  std::array<Address, 6> scratch;
  double tolerance;
};

/// Both start from zero, and claim convergence only for the true residual.
Outcome conjugate_gradients(VectorSpace& space, const KrylovProblem& problem);
/// It starts again from where it is if its recurrence breaks down.
Outcome bicgstab(VectorSpace& space, const KrylovProblem& problem);

}  // namespace solverbench
