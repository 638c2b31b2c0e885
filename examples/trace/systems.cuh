// The systems of the programs in this folder.
#pragma once

#include <cusparse.h>

#include "../calls/gpu_array.hpp"

/// One implicit step of diffusion, whose strength differs a little from element to element.
__global__ void fill(double* dl, double* d, double* du, double* b, int n, int elements) {
  const int k = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (k >= elements) return;
  const double r = 1 + 0.01 * (k % 97);
  dl[k] = k % n == 0 ? 0 : -r;
  du[k] = k % n == n - 1 ? 0 : -r;
  d[k] = 1 + 2 * r;
  b[k] = 1 + k % 5;
}

struct Batch {
  Batch(int n, int count) : n(n), count(count) {
    for (double* array : std::initializer_list<double*>{dl, d, du, b})
      check(cudaMemset(array, 0, size * sizeof(double)));
  }

  void fill_all() const {
    fill<<<(n * count + 255) / 256, 256>>>(dl, d, du, b, n, n * count);
    check(cudaGetLastError());
  }

  int n, count;
  std::size_t size = static_cast<std::size_t>(n) * count;
  GpuArray<double> dl = GpuArray<double>(size), d = GpuArray<double>(size),
                   du = GpuArray<double>(size), b = GpuArray<double>(size);
};

/// SpSV with the lower triangle of a CSR matrix of four rows.
class Triangle {
 public:
  explicit Triangle(std::initializer_list<double> by_rows) : values_(by_rows) {
    check(cusparseCreate(&handle_));
    check(cusparseCreateCsr(&a_, 4, 4, 16, row_start_, column_, values_, CUSPARSE_INDEX_32I,
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    cusparseFillMode_t lower = CUSPARSE_FILL_MODE_LOWER;
    check(cusparseSpMatSetAttribute(a_, CUSPARSE_SPMAT_FILL_MODE, &lower, sizeof lower));
    check(cusparseCreateDnVec(&in_, 4, b_, CUDA_R_64F));
    check(cusparseCreateDnVec(&out_, 4, x_, CUDA_R_64F));
  }
  Triangle(const Triangle&) = delete;
  Triangle& operator=(const Triangle&) = delete;
  ~Triangle() {
    cusparseDestroyDnVec(in_);
    cusparseDestroyDnVec(out_);
    cusparseDestroySpMat(a_);
    cusparseDestroy(handle_);
  }

  std::vector<double> analyse_and_solve() const {
    constexpr auto as_it_is = CUSPARSE_OPERATION_NON_TRANSPOSE;
    constexpr auto method = CUSPARSE_SPSV_ALG_DEFAULT;
    const double one = 1;
    cusparseSpSVDescr_t analysis = nullptr;
    check(cusparseSpSV_createDescr(&analysis));
    std::size_t bytes = 0;
    check(cusparseSpSV_bufferSize(handle_, as_it_is, &one, a_, in_, out_, CUDA_R_64F, method,
                                  analysis, &bytes));
    const GpuArray<char> workspace(bytes);
    check(cusparseSpSV_analysis(handle_, as_it_is, &one, a_, in_, out_, CUDA_R_64F, method,
                                analysis, workspace));
    check(cusparseSpSV_solve(handle_, as_it_is, &one, a_, in_, out_, CUDA_R_64F, method, analysis));
    std::vector<double> x = x_.to_host();
    check(cusparseSpSV_destroyDescr(analysis));
    return x;
  }

 private:
  GpuArray<int> row_start_{0, 4, 8, 12, 16},
      column_{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
  GpuArray<double> values_, b_{1, 8, 23, 52}, x_{0, 0, 0, 0};
  cusparseHandle_t handle_ = nullptr;
  cusparseSpMatDescr_t a_ = nullptr;
  cusparseDnVecDescr_t in_ = nullptr, out_ = nullptr;
};
