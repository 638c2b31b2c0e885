// The vector operations of an iteration, in cuBLAS.
#pragma once

#include "solvers/cublas/library.hpp"
#include "solvers/krylov.hpp"

namespace solverbench {

template <class T>
class CublasSpace : public VectorSpace {
 public:
  explicit CublasSpace(const Operands& in)
      : stream_(static_cast<cudaStream_t>(in.stream)), n_(to_int(in.n)) {}

  void assign(void* from, void* to) override {
    check(NVIDIA_ROUTINE(T, cublas, copy_v2)(handle_, n_, at(from), 1, at(to), 1), "cublas<t>copy");
  }

  void clear(void* x) override {
    check(cudaMemsetAsync(x, 0, n_ * sizeof(T), stream_), "cudaMemsetAsync");
  }

  void add(Complex factor, void* x, void* y) override {
    const CudaValue<T> value = cuda_value<T>(factor);
    check(NVIDIA_ROUTINE(T, cublas, axpy_v2)(handle_, n_, &value, at(x), 1, at(y), 1),
          "cublas<t>axpy");
  }

  void scale(Complex factor, void* x) override {
    const CudaValue<T> value = cuda_value<T>(factor);
    check(NVIDIA_ROUTINE(T, cublas, scal_v2)(handle_, n_, &value, at(x), 1), "cublas<t>scal");
  }

  Complex dot(void* x, void* y) override {
    CudaValue<T> value{};
    const auto routine = for_type<T>(cublasSdot, cublasDdot, cublasCdotc, cublasZdotc);
    check(routine(handle_, n_, at(x), 1, at(y), 1, &value), "cublas<t>dot");
    return std::bit_cast<T>(value);
  }

  double norm(void* x) override {
    Real<T> value = 0;
    const auto routine = for_type<T>(cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2);
    check(routine(handle_, n_, at(x), 1, &value), "cublas<t>nrm2");
    return value;
  }

 private:
  static CudaValue<T>* at(void* vector) { return static_cast<CudaValue<T>*>(vector); }

  cudaStream_t stream_;
  int n_;
  CublasHandle handle_{stream_};
};

}  // namespace solverbench
