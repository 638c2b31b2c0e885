#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>

#include "example.hpp"

/// An array in GPU memory, which converts to its address.
template <class T>
class GpuArray {
 public:
  explicit GpuArray(std::size_t count) : count_(count) {
    check(cudaMalloc(&data_, std::max<std::size_t>(1, count) * sizeof(T)));
  }
  GpuArray(std::initializer_list<T> values) : GpuArray(values.size()) {
    check(cudaMemcpy(data_, values.begin(), count_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  GpuArray(const GpuArray&) = delete;
  GpuArray& operator=(const GpuArray&) = delete;
  ~GpuArray() { check(cudaFree(data_)); }

  operator T*() const { return static_cast<T*>(data_); }

  std::vector<T> to_host() const {
    std::vector<T> values(count_);
    check(cudaMemcpy(values.data(), data_, count_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  std::size_t count_;
  void* data_ = nullptr;
};
