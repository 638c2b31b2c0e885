// A dense matrix times a sparse vector, which here lists every entry.
#include <numeric>

#include "solvers/cusparse/library.hpp"

namespace solverbench {
namespace {

template <class T>
class Gemvi;

#if SOLVERBENCH_HAS_GEMVI
template <class T>
class Gemvi final : public CusparseSolver {
 public:
  explicit Gemvi(const Operands& operands) : CusparseSolver(operands) {
    std::vector<int> every_row(n_);
    std::iota(every_row.begin(), every_row.end(), to_int(in.options.base));
    rows_ = on_device(every_row);
    int bytes = 0;
    check(
        NVIDIA_ROUTINE(T, cusparse, gemvi_bufferSize)(handle, operation_of(in), n_, n_, n_, &bytes),
        "gemvi_bufferSize");
    workspace(bytes);
  }

  void solve() override {
    check(NVIDIA_ROUTINE(T, cusparse, gemvi)(handle, operation_of(in), n_, n_, &alpha_,
                                             arrays_.values(), n_, n_, arrays_.b(), rows_, &beta_,
                                             arrays_.x(), base_of(in.options), workspace()),
          "gemvi");
  }

 private:
  CudaArrays<T> arrays_{in};
  CudaValue<T> alpha_ = cuda_value<T>(in.product.alpha), beta_ = cuda_value<T>(in.product.beta);
  int n_ = to_int(in.n);
  int* rows_ = nullptr;
};
#endif

}  // namespace

Catalog cusparse_gemvi() {
  return {{.name = "cusparse_gemvi",
           .routine = "cusparse<t>gemvi",
           .example = "solvers/cusparse/gemvi.cpp",
           .library = Library::cusparse,
           .family = Family::spmv,
           .takes = {.format = Format::dense},
           .pivots = true,
           .limits = {.operations = {Operation::n, Operation::t}, .max_n = most_dense_rows},
           .make = factory<Gemvi, SOLVERBENCH_HAS_GEMVI>()}};
}

}  // namespace solverbench
