// Division on the GPU.
#pragma once

#include "kernels/arithmetic.hpp"
#include "kernels/hardware.cuh"

namespace solverbench::kernels {

/// A division's branch for rare values would cost every kernel registers and order.
__device__ inline float reciprocal(float value) { return rough_reciprocal(value); }

/// NaN below 2⁻¹⁰²⁰. The quarter keeps the largest values from a silent zero.
__device__ inline double reciprocal(double value) {
  const double guess = rough_reciprocal(value / 4) / 4;
  const double error = fma(-value, guess, 1.0);
  return fma(fma(error, error, error), guess, guess);
}

template <class Real>
__device__ Complex<Real> reciprocal(Complex<Real> value) {
  const Real scale = unit_scale(magnitude(value));  // Or the squares could leave the range.
  const Complex<Real> near_one = value * scale;
  return conjugate(near_one) *
         (reciprocal(near_one.re * near_one.re + near_one.im * near_one.im) * scale);
}

}  // namespace solverbench::kernels
