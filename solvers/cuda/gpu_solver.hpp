// What the adapters of every NVIDIA library share.
#pragma once

#include <cuComplex.h>
#include <library_types.h>

#include <bit>
#include <span>
#include <vector>

#include "core/solver.hpp"
#include "solvers/cuda/runtime.hpp"
#include "solvers/typed.hpp"

namespace solverbench {

inline cudaDataType data_type(ValueType type) {
  constexpr std::array types{CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
  return types.at(static_cast<std::size_t>(type));
}

/// T as NVIDIA's libraries spell it.
template <class T>
using CudaValue = decltype(for_type<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));
template <class T>
using CudaArrays = Arrays<CudaValue<T>>;

template <class T>
CudaValue<T> cuda_value(Complex value) {
  return std::bit_cast<CudaValue<T>>(round_to<T>(value));
}

/// A host value in the operands' type, for the generic routines, which take its address as void*.
class Scalar {
 public:
  Scalar(ValueType type, Complex value) {
    with_type(type, [&]<class T>(T) { new (bytes_.data()) T(round_to<T>(value)); });
  }

  const void* address() const { return bytes_.data(); }

 private:
  alignas(sizeof(Complex)) std::array<std::byte, sizeof(Complex)> bytes_{};
};

class GpuSolver : public Solver {
 public:
  using Solver::Solver;

 protected:
  cudaStream_t stream = static_cast<cudaStream_t>(in.stream);

  void copy(void* to, const void* from, Index bytes) const {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "cudaMemcpyAsync");
  }

  /// These two wait for the stream.
  template <class Element>
  std::vector<Element> download(const void* from, Index count) const {
    std::vector<Element> values(count);
    copy(values.data(), from, count * Index{sizeof(Element)});
    check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
    return values;
  }

  template <class Element>
  void upload(void* to, const std::vector<Element>& values) const {
    copy(to, values.data(), static_cast<Index>(std::span(values).size_bytes()));
    check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
  }

  template <class Element>
  Element* on_device(const std::vector<Element>& values) const {
    Element* array = allocate<Element>(values.size());
    upload(array, values);
    return array;
  }

  /// For a routine that gives its size only in a phase that runs many times.
  void* workspace(auto bytes) {
    if (static_cast<Index>(bytes) > workspace_bytes_) {
      workspace_bytes_ = static_cast<Index>(bytes);
      workspace_ = allocate(bytes);
    }
    return workspace_;
  }
  void* workspace() const { return workspace_; }

 private:
  void* workspace_ = nullptr;
  Index workspace_bytes_ = -1;
};

}  // namespace solverbench
